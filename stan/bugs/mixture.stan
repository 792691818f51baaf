// Two normal components, with bugs for `pyanalysis faults`. Do not copy from this file.
data {
  int N;
  vector[N] y;

  int weights_swapped, mixed_once, log_lik_of_best_component, replicates_from_one_component;
}
parameters {
  ordered[2] mu;
  real<lower=0> sigma;
  real<lower=0, upper=1> weight;
}
model {
  real first = weights_swapped ? 1 - weight : weight;
  mu ~ normal(0, 3);
  sigma ~ lognormal(0, 0.3);
  weight ~ beta(3, 3);
  if (mixed_once) target += log_mix(first, normal_lpdf(y | mu[1], sigma), normal_lpdf(y | mu[2], sigma));
  else for (n in 1:N)
    target += log_mix(first, normal_lpdf(y[n] | mu[1], sigma), normal_lpdf(y[n] | mu[2], sigma));
}
generated quantities {
  vector[N] log_lik, y_rep;
  int once = 2 - bernoulli_rng(weight);
  for (n in 1:N) {
    real low = normal_lpdf(y[n] | mu[1], sigma), high = normal_lpdf(y[n] | mu[2], sigma);
    log_lik[n] = log_lik_of_best_component ? fmax(low, high) : log_mix(weight, low, high);
    y_rep[n] = normal_rng(mu[replicates_from_one_component ? once : 2 - bernoulli_rng(weight)], sigma);
  }
}
