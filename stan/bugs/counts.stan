// Counts that are seen only above zero and are censored at a cap, with bugs for `pyanalysis faults`.
// Do not copy from this file.
data {
  int N, cap;
  vector[N] exposure;
  array[N] int<lower=1, upper=cap> y;

  int truncation_dropped, cap_off_by_one, log_lik_untruncated, replicates_without_exposure;
}
parameters {
  real<lower=0> rate;
}
model {
  rate ~ gamma(8, 4);
  for (n in 1:N) {
    real mu = rate * exposure[n];
    real seen = truncation_dropped ? 0 : log1m_exp(-mu);
    if (y[n] < cap) target += poisson_lpmf(y[n] | mu) - seen;
    else target += poisson_lccdf(cap - 1 + cap_off_by_one | mu) - seen;
  }
}
generated quantities {
  vector[N] log_lik;
  array[N] int y_rep = rep_array(0, N);
  for (n in 1:N) {
    real mu = rate * exposure[n];
    log_lik[n] = y[n] < cap ? poisson_lpmf(y[n] | mu) : poisson_lccdf(cap - 1 | mu);
    if (!log_lik_untruncated) log_lik[n] -= log1m_exp(-mu);
    while (y_rep[n] == 0) y_rep[n] = min(cap, poisson_rng(replicates_without_exposure ? rate : mu));
  }
}
