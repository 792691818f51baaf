// A correct regression with known errors, whose data switch on shapes that are unusual, and bugs that are not.
data {
  int N, last;
  vector<lower=0>[N] y;
  vector[N] x, error;
  array[N] int is_seen;
  int counts_all, too_tight, one_short, from_the_data;
}
parameters {
  real a, b;
}
model {
  target += normal_lpdf(a | 1, 1) + normal_lpdf(b | 0, 1);
  for (n in 1:last) if (is_seen[n]) y[n] ~ normal(a + b * x[n], error[n]);
}
generated quantities {
  vector[counts_all ? N : last] log_lik;
  vector[N] y_rep;
  for (n in 1:size(log_lik)) log_lik[n] = normal_lpdf(y[n] | a + b * x[n], error[n]);
  for (n in 1:N - one_short) y_rep[n] = normal_rng(a + b * x[n], error[n] * (too_tight ? 0.3 : from_the_data ? sd(y) : 1));
}
