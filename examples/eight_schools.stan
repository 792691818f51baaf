// Eight schools, non-centred: the sampler moves in z, whose scale does not depend on tau.
//
//   pyanalysis sbc --stan examples/eight_schools.stan --simulator examples/eight_schools.py:non_centred
data {
  int<lower=1> J;
  vector[J] y;
  vector<lower=0>[J] sigma;
}
parameters {
  real mu;
  real<lower=0> tau;
  vector[J] z;
}
transformed parameters {
  vector[J] theta = mu + tau * z;
}
model {
  mu ~ normal(0, 5);
  tau ~ normal(0, 5);
  z ~ std_normal();
  y ~ normal(theta, sigma);
}
generated quantities {
  real log_lik = normal_lpdf(y | theta, sigma);
}
