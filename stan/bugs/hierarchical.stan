// Varying intercepts and slopes, with bugs for `pyanalysis faults`. Do not copy from this file.
// The data switch one bug on, so that it all compiles once.
data {
  int N, J;
  array[N] int<lower=1, upper=J> group;
  vector[N] x, y;

  int variance_for_sd, factor_transposed, scales_on_the_wrong_side, t_for_normal, flat_lkj;
  int wide_scale_prior, wide_slope_prior, jacobian_dropped, last_row_dropped, log_lik_without_groups;
}
transformed data {
  int used = N - last_row_dropped;
}
parameters {
  vector[2] beta;
  vector<lower=0>[2] tau;
  cholesky_factor_corr[2] L;
  matrix[2, J] z;
  real log_sigma;
}
transformed parameters {
  real sigma = exp(log_sigma);
  matrix[2, J] effects;
  if (scales_on_the_wrong_side) effects = diag_post_multiply(L, tau) * z;
  else if (factor_transposed) effects = diag_pre_multiply(tau, L') * z;
  else effects = diag_pre_multiply(tau, L) * z;
}
model {
  vector[N] mu = beta[1] + effects[1, group]' + (beta[2] + effects[2, group]') .* x;
  beta ~ normal(0, wide_slope_prior ? 2 : 1);
  tau ~ normal(0, wide_scale_prior ? 1.5 : 1);
  L ~ lkj_corr_cholesky(flat_lkj ? 1 : 2);
  to_vector(z) ~ std_normal();
  sigma ~ gamma(4, 4);
  if (!jacobian_dropped) target += log_sigma;
  if (t_for_normal) y[1:used] ~ student_t(30, mu[1:used], sigma);
  else y[1:used] ~ normal(mu[1:used], variance_for_sd ? square(sigma) : sigma);
}
generated quantities {
  vector[N] log_lik, y_rep;
  for (n in 1:N) {
    real common = beta[1] + beta[2] * x[n];
    real mu = common + effects[1, group[n]] + effects[2, group[n]] * x[n];
    log_lik[n] = normal_lpdf(y[n] | log_lik_without_groups ? common : mu, sigma);
    y_rep[n] = normal_rng(mu, sigma);
  }
}
