// The battery's targets in the same coordinates, with a switch so that one compile serves them all.
data {
  int which;
  int D;
  vector[D] centre;            // of a normal
  matrix[D, D] precision;
  int is_diagonal;
  matrix[13, 5] design;        // the regression
  vector[13] outcome;
  vector[8] effects;           // the schools
  vector[8] errors;
  vector[6] counts;            // the die
  matrix[6, 5] basis;
}
transformed data {
  vector[D] sds = inv_sqrt(diagonal(precision));
  real h = mean(counts);
  vector[5] y = basis' * log(counts + 0.5);
}
parameters {
  vector[D] x;
}
model {
  if (which <= 4) {
    if (is_diagonal) x ~ normal(centre, sds);
    else target += -quad_form_sym(precision, x - centre) / 2;
  } else if (which == 5) {
    x[1] ~ normal(0, 3);
    x[2:] ~ normal(0, exp(x[1] / 2));
  } else if (which == 6) {
    x[1] ~ normal(0, 10);
    x[2] ~ normal(0.03 * (square(x[1]) - 100), 1);
  } else if (which == 7) {
    x ~ multi_student_t_cholesky(3, zeros_vector(D), identity_matrix(D));
  } else if (which == 8) {
    target += gamma_lupdf(exp(x) | [0.5, 1, 2, 4]', 1) + sum(x);
  } else if (which == 9) {
    target += log_mix(0.75, normal_lpdf(x | -1, 1), normal_lpdf(x | 2, 0.5));
  } else if (which == 10) {
    real sigma = exp(x[6]);
    target += inv_gamma_lupdf(square(sigma) | 2, 10) + 2 * x[6];
    x[:5] ~ normal(0, 5 * sigma);
    outcome ~ normal(design * x[:5], sigma);
  } else if (which <= 12) {
    real tau = exp(x[2]);
    x[1] ~ normal(0, 5);
    target += cauchy_lupdf(tau | 0, 5) + x[2];
    if (which == 11) {
      x[3:] ~ std_normal();
      effects ~ normal(x[1] + tau * x[3:], errors);
    } else {
      x[3:] ~ normal(x[1], tau);
      effects ~ normal(x[3:], errors);
    }
  } else if (which == 13) {
    target += dot_product(counts + 1, log_softmax(basis * x / 10));
  } else {
    real sigma = exp(x[1]);
    real s = sigma / sqrt(1 + square(sigma) * h);
    vector[5] eta = square(s) * h * y + s * x[2:];
    target += normal_lupdf(sigma | 0, 0.5) + x[1] + normal_lupdf(eta | 0, sigma) + 5 * log(s);
    target += dot_product(counts, log_softmax(basis * eta));
  }
}
