// The Dirichlet model as many people write it: one roll an element, and `~`.
data {
  int<lower=1> sides;
  int<lower=0> N;
  array[N] int<lower=1, upper=sides> y;
  vector<lower=0>[sides] alpha;
  int<lower=0, upper=5> trouble;
}
parameters {
  simplex[sides] p;
}
model {
  p ~ dirichlet(alpha);
  y ~ categorical(p);
  if (trouble == 1) y ~ categorical(p);
  if (trouble == 2) fatal_error("the die rolled under the sofa");
  while (trouble == 3) target += 0;
  if (trouble == 4 && p[1] > 0.3) reject("the first face is too likely");
  if (trouble == 5 && p[1] > 0.2) 1 ~ normal(0, 1);  // a dropped term that is no constant
}
