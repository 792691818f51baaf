// A simpler model of visits.json, one row at a time.
data {
  int<lower=1> N;
  vector<lower=0>[N] days;
  vector[N] rain;
  array[N] int<lower=0> visits;
}
parameters {
  real alpha, beta;
}
model {
  alpha ~ normal(0, 1);
  beta ~ normal(0, 1);
  for (n in 1:N) visits[n] ~ poisson(days[n] * exp(alpha + beta * rain[n]));
}
generated quantities {
  array[N] int visits_rep = poisson_rng(days .* exp(alpha + beta * rain));
}
