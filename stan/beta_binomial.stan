// An unknown chance of success, theta ~ Beta(a, b), seen through runs of trials.
//
// A run ends after a set number of trials (binomial) or at a set number of successes (negative
// binomial). Runs of one kind add up to one longer run of that kind, so two totals carry all the data.
// The stopping rule changes the likelihood by a constant alone: the posterior is the same under both.
//
// `target +=` keeps the normalising constants that `~` drops. Bayes factors need them.
data {
  int<lower=0> trials;                      // over the runs that ended after a set number of trials
  int<lower=0, upper=trials> successes;
  int<lower=0> awaited_successes;           // over the runs that ended at a set number of successes
  int<lower=0> failures_while_waiting;
  real<lower=0> a;
  real<lower=0> b;
}
parameters {
  // Near 1, theta itself runs out of digits and the sampler diverges. Its log odds never do.
  real log_odds;
}
model {
  // The Beta density has the powers a - 1 and b - 1. The Jacobian, theta (1 - theta), adds one to each.
  target += a * log_inv_logit(log_odds) + b * log1m_inv_logit(log_odds) - lbeta(a, b);

  target += binomial_logit_lpmf(successes | trials, log_odds);

  if (awaited_successes > 0) {
    // The mean number of failures is awaited_successes * (1 - theta) / theta.
    target += neg_binomial_2_log_lpmf(failures_while_waiting | log(awaited_successes) - log_odds,
                                                               awaited_successes);
  }
}
generated quantities {
  real theta = inv_logit(log_odds);
}
