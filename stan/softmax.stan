// A die whose faces differ by an unknown amount, sigma. Where the data allow a small sigma, every
// face shrinks towards its fair share.
//
//   sigma ~ half-normal(0, scale)      eta[k] ~ normal(0, sigma)      theta = softmax(eta)
//
// Sampling eta itself fails on a fair die, because the space narrows to a funnel as sigma nears 0.
// Sampling eta / sigma fails on a loaded die with many rolls, because the data pin eta down. So we
// sample z: eta's distance from roughly where it should be given sigma, in units of roughly its
// spread. The approximation only affects speed. The Jacobian makes the posterior exact.
//
// `target +=` keeps the normalising constants that `~` drops. Bayes factors need them.
functions {
  // A normal prior of sd sigma, and an observation y of the given precision, give a normal posterior.
  real spread(real sigma, real precision) {
    return sigma / sqrt(1 + square(sigma) * precision);
  }

  vector log_weights(vector z, real eta_sd, vector y, real precision) {
    return (square(eta_sd) * precision) * y + eta_sd * z;
  }
}
data {
  int<lower=2> K;
  array[K] int<lower=0> counts;
  real<lower=0> scale;
}
transformed data {
  vector[K] seen = to_vector(counts);
  real rolls = sum(seen);
  real log_orders = lgamma(rolls + 1) - sum(lgamma(seen + 1));  // the multinomial coefficient

  // The counts are roughly one normal observation of eta: y, with this precision.
  vector[K] y = log(seen + 0.5) - mean(log(seen + 0.5));
  real precision = rolls / K;
}
parameters {
  real<lower=0> sigma;
  sum_to_zero_vector[K] z;  // softmax ignores the mean of eta, so it is fixed at 0
}
model {
  real eta_sd = spread(sigma, precision);
  vector[K] eta = log_weights(z, eta_sd, y, precision);

  target += normal_lpdf(sigma | 0, scale) + log(2);

  // eta sums to zero, so it has K - 1 dimensions: one of the K normalising factors comes back out.
  target += normal_lpdf(eta | 0, sigma) + log(sigma * sqrt(2 * pi()));
  target += (K - 1) * log(eta_sd);  // the Jacobian from z to eta

  // multinomial_logit_lpmf(counts | eta), without working out its constant at every step.
  target += log_orders + dot_product(seen, eta) - rolls * log_sum_exp(eta);
}
generated quantities {
  vector[K] theta = softmax(log_weights(z, spread(sigma, precision), y, precision));
}
