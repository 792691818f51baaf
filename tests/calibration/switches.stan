// A correct model with faults that its data switch on, so that the tests compile one program.
data {
  int N;
  vector[N] y;
  real<lower=0> prior_sd;
  int use_jacobian;
  int use_data;
  int crash;
  int hang;
  int undefined;
  int hold_out;
}
transformed data {
  if (crash) reject("told to crash");
  real spin = 1;
  while (hang && spin > 0) spin = uniform_rng(1, 2);
  array[hold_out ? 1 : N] int used = hold_out ? {discrete_range_rng(1, N)} : linspaced_int_array(N, 1, N);
}
parameters {
  real mu;
  real log_sigma;
  matrix[2, 3] offsets;
}
transformed parameters {
  real sigma = exp(log_sigma);
}
model {
  mu ~ normal(0, prior_sd);
  target += lognormal_lpdf(sigma | 0, 0.7) + use_jacobian * log_sigma;
  // Each element has its own mean, so a mix-up of rows and columns shows.
  to_vector(offsets) ~ normal([0, 30, 10, 40, 20, 50]', 1);
  profile("likelihood") {
    if (use_data) y[used] ~ normal(mu, sigma);
  }
}
generated quantities {
  vector[size(used)] log_lik;
  for (n in 1:size(used)) log_lik[n] = undefined ? not_a_number() : normal_lpdf(y[used[n]] | mu, sigma);
  int is_positive = mu > 0;
  real third = 1.0 / 3;
  real residual = mean(y) - mu;
}
