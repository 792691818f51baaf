// A die with K faces whose chances are theta ~ Dirichlet(alpha).
//
// The order of the rolls says nothing about theta, so the data are the counts of each face, and a
// billion rolls cost no more than ten.
//
// The model block equals these two lines, normalising constants included, since Bayes factors need them:
//
//   target += dirichlet_lpdf(theta | alpha);
//   target += multinomial_lpmf(counts | theta);
//
// Those would work the constants out again at every step, which is most of their cost.
data {
  int<lower=2> K;
  array[K] int<lower=0> counts;
  vector<lower=0>[K] alpha;
}
transformed data {
  vector[K] seen = to_vector(counts);
  vector[K] prior_powers = alpha - 1;
  real prior_constant = lgamma(sum(alpha)) - sum(lgamma(alpha));
  real log_orders = lgamma(sum(seen) + 1) - sum(lgamma(seen + 1));  // the multinomial coefficient
}
parameters {
  simplex[K] theta;
}
model {
  vector[K] log_theta = log(theta);
  target += prior_constant + dot_product(prior_powers, log_theta);
  target += log_orders + dot_product(seen, log_theta);
}
