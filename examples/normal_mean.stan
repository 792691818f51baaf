// An unknown mean with a normal prior, seen through noise of known sd.
data {
  int<lower=0> N;
  vector[N] x;
  real prior_mean;
  real<lower=0> prior_sd;
  real<lower=0> noise_sd;
}
parameters {
  real mu;
}
model {
  mu ~ normal(prior_mean, prior_sd);
  x ~ normal(mu, noise_sd);
}
