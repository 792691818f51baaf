// A regression on two correlated predictors. Its posterior is normal, so Laplace's approximation is exact,
// and correlated, so mean-field ADVI is far too sure of each coefficient.
//
//   pyanalysis sbc --stan examples/regression.stan --simulator examples/regression.py:simulate --algorithm advi
data {
  int<lower=1> N;
  matrix[N, 2] X;
  vector[N] y;
}
parameters {
  vector[2] beta;
}
model {
  beta ~ std_normal();
  y ~ normal(X * beta, 1);
}
