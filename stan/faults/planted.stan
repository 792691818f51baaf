// Three models with mistakes that people make, for `pyanalysis faults`. Do not copy from this file.
// The data choose the model and switch one mistake on, so that it all compiles once.
data {
  int<lower=1, upper=3> family;  // 1 beta-binomial, 2 Dirichlet, 3 softmax
  int<lower=2> K;
  array[K] int<lower=0> counts;  // successes, then failures, for the beta-binomial
  vector<lower=0>[K] alpha;
  real<lower=0> scale;

  int dropped_jacobian, shapes_swapped, shapes_off_by_one, last_success_dropped;
  int data_twice, face_dropped, faces_off_by_one, variance_as_sd, centred;
}
transformed data {
  array[K] int seen = counts;
  if (data_twice) for (k in 1:K) seen[k] = 2 * counts[k];
  if (face_dropped) seen[K] = 0;
  if (faces_off_by_one) seen = append_array(counts[2:K], counts[1:1]);
  if (last_success_dropped) seen[1] = counts[1] - 1;  // misreading the negative binomial's "k - 1"

  vector[K] shapes = (shapes_swapped ? reverse(alpha) : alpha) + shapes_off_by_one;
}
parameters {
  array[family == 1] real log_odds;
  array[family == 2] simplex[K] shares;
  array[family == 3] real<lower=0> spread;
  array[family == 3] vector[K] raw;
}
transformed parameters {
  vector[K] theta;
  if (family == 1) theta = [inv_logit(log_odds[1]), inv_logit(-log_odds[1])]';
  else if (family == 2) theta = shares[1];
  else theta = softmax(centred ? raw[1] : spread[1] * raw[1]);
}
model {
  if (family == 3) {
    target += normal_lpdf(spread[1] | 0, variance_as_sd ? square(scale) : scale);
    target += normal_lpdf(raw[1] | 0, centred ? spread[1] : 1);
  } else {
    target += dirichlet_lpdf(theta | shapes);
  }
  if (family == 1 && !dropped_jacobian) target += sum(log(theta));
  target += multinomial_lpmf(seen | theta);
}
generated quantities {
  real sigma = family == 3 ? spread[1] : 0;
}
