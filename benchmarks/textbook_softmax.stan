// The softmax model as it is usually first written: one term a roll, and eta centred.
data {
  int<lower=2> K;
  int<lower=0> N;
  array[N] int<lower=1, upper=K> y;
  real<lower=0> scale;
}
parameters {
  real<lower=0> sigma;
  vector[K] eta;
}
transformed parameters {
  simplex[K] theta = softmax(eta);
}
model {
  sigma ~ normal(0, scale);
  eta ~ normal(0, sigma);
  y ~ categorical(theta);
}
