// A regression as it is first written.
data {
  int N;
  vector[N] x, y;
}
parameters {
  real alpha, beta;
  real<lower=0> sigma;
}
model {
  target += normal_lpdf(alpha | 0, 10) + normal_lpdf(beta | 0, 10);
  target += lognormal_lpdf(sigma | 0, 1);
  for (n in 1:N) target += normal_lpdf(y[n] | alpha + beta * x[n], sigma);
}
generated quantities {
  real signal = beta / sigma;
  real next = normal_rng(alpha, sigma);
}
