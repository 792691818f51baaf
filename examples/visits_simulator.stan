// A simulator for visits_poisson.stan. Its generated quantities have the names of that program's parameters and outcome.
data {
  int<lower=1> N;
  vector<lower=0>[N] days;
  vector[N] rain;
}
generated quantities {
  real alpha = normal_rng(0, 1), beta = normal_rng(0, 1);
  array[N] int visits = poisson_log_rng(log(days) + alpha + beta * rain);
}
