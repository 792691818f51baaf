// Made-up counts of visits to a bird feeder. There is one bug in here. Find it with:
//   pyanalysis review examples/visits.stan examples/visits.json
data {
  int<lower=1> N;
  vector<lower=0>[N] days;
  vector[N] rain;
  array[N] int<lower=0> visits;
}
parameters {
  real alpha, beta;
  real<lower=0> phi;
}
model {
  alpha ~ normal(0, 1);
  beta ~ normal(0, 1);
  phi ~ gamma(2, 0.2);
  visits ~ neg_binomial_2_log(log(days) + alpha + beta * rain, phi);
}
generated quantities {
  vector[N] log_lik;
  array[N] int visits_rep;
  for (n in 1:N) {
    real eta = log(days[n]) + alpha + beta * rain[n];
    log_lik[n] = neg_binomial_2_log_lpmf(visits[n] | eta, phi);
    visits_rep[n] = neg_binomial_2_log_rng(eta, 1 / phi);
  }
}
