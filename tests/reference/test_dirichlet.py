import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pyanalysis.core.errors import InputError
from pyanalysis.reference.dirichlet import (
    DirichletPosterior,
    log_bayes_factor,
    log_likelihood,
    log_multinomial_coefficient,
)

FOLETTA = [166, 166, 164, 157, 161, 186]


def flat(counts, shares=None):
    ones = np.ones(len(counts))
    return DirichletPosterior(counts, ones, shares or ones)


def precise_log_marginal(counts, prior):
    def log_beta(shapes):
        return sum(map(mpmath.loggamma, shapes)) - mpmath.loggamma(sum(shapes))

    prior = [mpmath.mpf(shape) for shape in prior]
    return log_beta([a + int(c) for a, c in zip(prior, counts, strict=True)]) - log_beta(prior)


@pytest.mark.parametrize(
    ("counts", "shares", "log_bf10"),
    [
        (FOLETTA, None, -11.79109190),
        ([53222, 52118, 52465, 52338, 52244, 53285], None, -15.30373162),
        ([3246, 3449, 2897, 2841, 3635, 3932], None, 114.61147250),
        ([3, 0, 0, 1, 0, 9], None, 6.27850658),
        ([315, 101, 108, 32], [9, 3, 3, 1], -8.08506456),
        ([15, 11, 14, 17, 5, 11, 10, 4, 8, 10, 7, 9, 11, 3, 6, 1, 1, 4], None, math.log(27.1062505863656)),
    ],
    ids=["Foletta", "Labby", "Wolf", "sparse", "Mendel", "JASP"],
)
def test_reference_bayes_factors(counts, shares, log_bf10):
    assert flat(counts, shares).log_bf10 == approx(log_bf10, abs=1e-8)


def test_foletta_s_six_is_probably_favoured():
    assert flat(FOLETTA).margins["theta[6]"].sf(1 / 6) == approx(0.944555, abs=1e-6)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.integers(2, 12), st.integers(0, 15), st.floats(-2, 6), st.booleans(), st.integers(0, 1000))
def test_evidence_matches_high_precision(faces, rolls_power, prior_power, is_fair, seed):
    rng = np.random.default_rng(seed)
    shares, other = rng.dirichlet(np.ones(faces), 2)
    counts = rng.multinomial(10**rolls_power, shares if is_fair else other)
    prior = 10**prior_power * rng.uniform(1, 2, faces)
    with mpmath.workdps(50):
        log_marginal = precise_log_marginal(counts, prior)
        total = mpmath.fsum(shares)
        at_shares = sum(int(c) * mpmath.log(float(p) / total) for c, p in zip(counts, shares, strict=True))
        log_bf10 = log_marginal - at_shares
    posterior = DirichletPosterior(counts, prior, shares)
    assert posterior.log_marginal == approx(float(log_marginal), rel=1e-12, abs=1e-8)
    assert posterior.log_bf10 == approx(float(log_bf10), rel=1e-12, abs=1e-7)


def test_bayes_factors_broadcast():
    counts, shares = np.array([[3, 0, 9], [0, 0, 0]]), np.array([0.5, 0.3, 0.2])
    priors = np.outer([1, 10, 100, 1000], shares)
    singly = [[DirichletPosterior(row, prior, shares).log_bf10 for prior in priors] for row in counts]
    assert log_bayes_factor(counts[:, None], priors, shares) == approx(np.array(singly))
    assert log_bayes_factor(counts, 1, shares) == approx([flat(counts[0], [5, 3, 2]).log_bf10, 0])


def test_likelihood_ignores_faces_that_never_came():
    assert log_likelihood([2, 0], [[1, 0], [0.5, 0.5], [0, 1]]) == approx([0, math.log(0.25), -np.inf])


def test_multinomial_coefficient_counts_anagrams_of_mississippi():
    assert np.exp(log_multinomial_coefficient([[1, 4, 4, 2], [0, 0, 0, 0]])) == approx([34_650, 1])


def test_a_small_face_is_not_lost_beside_a_huge_one():
    assert DirichletPosterior([1e15, 0], [1, 0.01], [1, 1]).margins["theta[1]"].b == 0.01


def test_draws_follow_the_margins():
    posterior, size = DirichletPosterior([3, 0, 9], [0.5, 1, 2], [1, 1, 1]), 20_000
    theta = posterior.draw(np.random.default_rng(0), size)["theta"]
    for column, margin in zip(theta.T, posterior.margins.values(), strict=True):
        assert margin.cdf(column).mean() == approx(0.5, abs=4 / math.sqrt(12 * size))


@pytest.mark.parametrize(
    ("counts", "prior", "shares", "message"),
    [
        ([1], [1], [1], "two or more"),
        ([1, -1], [1, 1], [1, 1], "none negative"),
        ([1, math.nan], [1, 1], [1, 1], "Counts"),
        ([1, 1], [1, 0], [1, 1], "prior"),
        ([1, 1], [1, 1], [1, 1, 1], "fair shares"),
    ],
)
def test_bad_input_is_refused(counts, prior, shares, message):
    with pytest.raises(InputError, match=message):
        DirichletPosterior(counts, prior, shares)
