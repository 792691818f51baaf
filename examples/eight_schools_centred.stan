// Eight schools, centred. The model is right, but as tau nears 0 the posterior narrows to a funnel
// that the sampler cannot enter, so this program does not pass.
//
//   pyanalysis sbc --stan examples/eight_schools_centred.stan --simulator examples/eight_schools.py:centred
data {
  int<lower=1> J;
  vector[J] y;
  vector<lower=0>[J] sigma;
}
parameters {
  real mu;
  real<lower=0> tau;
  vector[J] theta;
}
model {
  mu ~ normal(0, 5);
  tau ~ normal(0, 5);
  theta ~ normal(mu, tau);
  y ~ normal(theta, sigma);
}
generated quantities {
  real log_lik = normal_lpdf(y | theta, sigma);
}
