// Rewrites of before.stan with the same parameters. The data switch one on, so that they compile once.
data {
  int N;
  vector[N] x, y;
  int vectorised, glm, sufficient, tilde, dropped_row, wider_prior, no_jacobian, cut_off, other_signal;
}
transformed data {
  matrix[N, 1] X = to_matrix(x);
  real sx = sum(x), sy = sum(y), sxx = dot_self(x), sxy = dot_product(x, y), syy = dot_self(y);
}
parameters {
  real<lower=0> sigma;
  real beta, alpha;
}
model {
  alpha ~ normal(0, 10);
  beta ~ normal(0, wider_prior ? 10.1 : 10);
  if (cut_off) sigma ~ uniform(0, 3);
  if (no_jacobian) log(sigma) ~ normal(0, 1);
  else sigma ~ lognormal(0, 1);
  if (glm) y ~ normal_id_glm(X, alpha, [beta]', sigma);
  else if (tilde) for (n in 1:N) y[n] ~ normal(alpha + beta * x[n], sigma);
  else if (sufficient) {
    real squares = syy - 2 * (alpha * sy + beta * sxy) + N * alpha^2 + 2 * alpha * beta * sx + beta^2 * sxx;
    target += -N * log(sigma) - squares / (2 * sigma^2);
  } else target += normal_lpdf(y[:N - dropped_row] | alpha + beta * x[:N - dropped_row], sigma);
}
generated quantities {
  real signal = beta / (other_signal ? square(sigma) : sigma);
  real next = normal_rng(alpha, 2 * sigma);
}
