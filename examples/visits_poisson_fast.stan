// visits_poisson.stan, rewritten for speed.
data {
  int<lower=1> N;
  vector<lower=0>[N] days;
  vector[N] rain;
  array[N] int<lower=0> visits;
}
transformed data {
  vector[N] log_days = log(days);
  matrix[N, 2] X = append_col(ones_vector(N), rain);
}
parameters {
  real alpha, beta;
}
model {
  [alpha, beta] ~ std_normal();
  visits ~ poisson_log_glm(X, log_days, [alpha, beta]');
}
