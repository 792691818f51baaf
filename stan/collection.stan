// Several dice whose faces all differ from fair by one unknown amount, sigma. Each die's estimate borrows
// from the others: if they look even, so probably does it.
//
//   sigma ~ half-normal(0, scale)      eta[d, k] ~ normal(0, sigma)      theta[d] = softmax(eta[d])
//
// As in softmax.stan, we sample z: each eta's distance from roughly where it should be given sigma, in units
// of roughly its spread. That copes with fair and loaded dice alike, and the Jacobian keeps it exact.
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
  int<lower=1> D;
  int<lower=2> K;
  array[D, K] int<lower=0> counts;
  real<lower=0> scale;
}
transformed data {
  array[D] vector[K] seen;
  array[D] vector[K] y;  // a die's counts are roughly one normal observation of its eta
  vector[D] rolls;
  real log_orders = 0;  // the multinomial coefficients
  for (d in 1:D) {
    seen[d] = to_vector(counts[d]);
    rolls[d] = sum(seen[d]);
    y[d] = log(seen[d] + 0.5) - mean(log(seen[d] + 0.5));
    log_orders += lgamma(rolls[d] + 1) - sum(lgamma(seen[d] + 1));
  }
  vector[D] precision = rolls / K;
}
parameters {
  real<lower=0> sigma;
  array[D] sum_to_zero_vector[K] z;
}
model {
  target += normal_lpdf(sigma | 0, scale) + log(2) + log_orders;
  for (d in 1:D) {
    real eta_sd = spread(sigma, precision[d]);
    vector[K] eta = log_weights(z[d], eta_sd, y[d], precision[d]);

    // eta sums to zero, so it has K - 1 dimensions: one of the K normalising factors comes back out.
    target += normal_lpdf(eta | 0, sigma) + log(sigma * sqrt(2 * pi()));
    target += (K - 1) * log(eta_sd);  // the Jacobian from z to eta
    target += dot_product(seen[d], eta) - rolls[d] * log_sum_exp(eta);
  }
}
generated quantities {
  array[D] vector[K] theta;
  for (d in 1:D) {
    theta[d] = softmax(log_weights(z[d], spread(sigma, precision[d]), y[d], precision[d]));
  }
}
