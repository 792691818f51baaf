// A die with K faces whose chances are theta ~ Dirichlet(alpha).
//
// The order of the rolls says nothing about theta, so the data are the counts of each face, and a
// billion rolls cost no more than ten.
//
// `target +=` keeps the normalising constants that `~` drops. Bayes factors need them.
data {
  int<lower=2> K;
  array[K] int<lower=0> counts;
  vector<lower=0>[K] alpha;
}
parameters {
  simplex[K] theta;
}
model {
  target += dirichlet_lpdf(theta | alpha);
  target += multinomial_lpmf(counts | theta);
}
