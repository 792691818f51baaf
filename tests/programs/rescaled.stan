// before.stan with other parameters.
data {
  int N;
  vector[N] x, y;
  int no_jacobian, dropped_row, spare;
  real shift;
}
parameters {
  real raw_alpha, beta, log_sigma;
  vector[spare] unused;
}
transformed parameters {
  real alpha = 10 * raw_alpha, sigma = exp(log_sigma);
  if (!no_jacobian) jacobian += log_sigma;
}
model {
  raw_alpha ~ std_normal();
  beta ~ normal(0, 10);
  sigma ~ lognormal(0, 1);
  unused ~ std_normal();
  y[:N - dropped_row] ~ normal(shift + alpha + beta * x[:N - dropped_row], sigma);
}
