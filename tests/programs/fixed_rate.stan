// A null model for examples/visits.json, with no parameters.
data {
  int N;
  vector[N] days;
  array[N] int visits;
}
model {
  visits ~ poisson(1.5 * days);
}
