// A stationary first-order autoregression, with bugs for `pyanalysis faults`. Do not copy from this file.
data {
  int N;
  vector[N] y;

  int intercept_for_mean, replicates_too_wide, replicates_without_memory;
}
parameters {
  real mu;
  real<lower=-1, upper=1> rho;
  real<lower=0> sigma;
}
model {
  mu ~ normal(0, 1);
  (rho + 1) / 2 ~ beta(6, 1.5);
  sigma ~ lognormal(0, 0.3);
  y[1] ~ normal(mu, sigma / sqrt(1 - square(rho)));
  y[2:N] ~ normal(mu + rho * (y[1:N - 1] - (intercept_for_mean ? 0 : mu)), sigma);
}
generated quantities {
  vector[N] y_rep;
  y_rep[1] = normal_rng(mu, sigma / sqrt(1 - square(rho)));
  for (n in 2:N) {
    real memory = replicates_without_memory ? 0 : rho * (y_rep[n - 1] - mu);
    y_rep[n] = normal_rng(mu + memory, replicates_too_wide ? 1.05 * sigma : sigma);
  }
}
