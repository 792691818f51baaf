// Priors whose mass is not 1, and other traps for a marginal likelihood. Each is switched on by its size.
data {
  int halves, cuts, spheres, flats, half_flats, pairs, complexes, groups, means, shifted, N;
  vector[N] y;
}
transformed data {
  real shift = shifted ? normal_rng(0, 1) : 0;
}
parameters {
  real centre;
  vector<lower=0>[halves] sigma;
  ordered[cuts] c;
  array[spheres] unit_vector[10] u;
  vector[flats] flat;
  vector<lower=0>[half_flats] half_flat;
  array[pairs] tuple(real, real<lower=0>) pair;
  array[complexes] complex z;
  real<lower=0> tau;
  vector[groups] theta;
  vector[means] mu;
}
model {
  centre ~ normal(shift, 1);
  sigma ~ normal(0, 1);
  c ~ normal(0, 1);
  for (i in 2:half_flats) half_flat[i] ~ exponential(1);
  for (i in 1:pairs) target += normal_lpdf(pair[i].1 | 0, 1) + exponential_lpdf(pair[i].2 | 2);
  for (i in 1:complexes) [get_real(z[i]), get_imag(z[i])] ~ std_normal();
  tau ~ lognormal(0, 0.25);
  theta ~ normal(centre, tau);
  mu ~ normal(0, 5);
  for (n in 1:N) target += log_mix(0.5, normal_lpdf(y[n] | mu[1], 1), normal_lpdf(y[n] | mu[2], 1));
}
