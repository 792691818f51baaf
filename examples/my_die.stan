// The Dirichlet model as many people would write it. Check it with:
//   pyanalysis compare dirichlet 3,0,0,1,0,9 --stan examples/my_die.stan --rename p=theta
data {
  int<lower=2> K;
  int<lower=0> N;
  array[N] int<lower=1, upper=K> y;
}
parameters {
  simplex[K] p;
}
model {
  p ~ dirichlet(rep_vector(1, K));
  y ~ categorical(p);
}
