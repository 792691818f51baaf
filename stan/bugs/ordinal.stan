// Ordered logistic regression, with bugs for `pyanalysis faults`. Do not copy from this file.
data {
  int N, K;
  vector[N] x;
  array[N] int<lower=1, upper=K> y;

  int sign_flipped, probit_for_logit, narrow_cut_prior, replicates_by_probit;
}
parameters {
  real beta;
  ordered[K - 1] cuts;
}
model {
  vector[N] eta = (sign_flipped ? -beta : beta) * x;
  beta ~ normal(0, 1);
  cuts ~ normal(0, narrow_cut_prior ? 1 : 1.5);
  if (probit_for_logit) y ~ ordered_probit(eta, cuts);
  else y ~ ordered_logistic(eta, cuts);
}
generated quantities {
  array[N] int y_rep;
  for (n in 1:N)
    y_rep[n] = replicates_by_probit ? ordered_probit_rng(beta * x[n], cuts) : ordered_logistic_rng(beta * x[n], cuts);
}
