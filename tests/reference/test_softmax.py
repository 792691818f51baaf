"""The softmax quadrature against reference values, identities and methods that share nothing with it."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad
from scipy.special import k0e, log_expit, logsumexp

from pyanalysis.core.errors import InputError
from pyanalysis.reference.dirichlet import log_likelihood
from pyanalysis.reference.softmax import SoftmaxPosterior

FOLETTA = [166, 166, 164, 157, 161, 186]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        (FOLETTA, (-2.14441183, 0.05221476, 0.04832553, 0.17210589)),
        ([53222, 52118, 52465, 52338, 52244, 53285], (1.75979982, 0.01229388, 0.00718169, 0.16843198)),
        ([3246, 3449, 2897, 2841, 3635, 3932], (121.23124728, 0.16982135, 0.07543368, 0.19616134)),
        ([3, 0, 0, 1, 0, 9], (4.51408088, 0.93470378, 0.29889956, 0.51987235)),
    ],
    ids=["Foletta", "Labby", "Wolf", "sparse"],
)
def test_reference_values(counts, expected):
    posterior = SoftmaxPosterior(counts)
    sigma, last = posterior.margins["sigma"], posterior.margins["theta[6]"]
    assert (posterior.log_bf10, sigma.mean(), sigma.std(), last.mean()) == approx(expected, abs=1e-8)
    at_shares = log_likelihood(counts, posterior.shares)
    assert posterior.log_marginal == approx(posterior.log_bf10 + at_shares, abs=1e-8)


@pytest.mark.parametrize(
    ("counts", "scale", "share"),
    [
        ((1, 0), 10, 0.5),
        ((7, 3), 0.01, 0.5),
        ((42, 220), 0.5, 20 / 423),
        ((900, 100), 0.01, 0.5),
        ((50_004_000, 49_996_000), 0.5, 0.5),
        ((70_000_000, 30_000_000), 2, 0.5),
        ((100_000_000, 0), 0.5, 0.5),
        ((100_000_000, 0), 10, 0.5),
    ],
)
def test_two_faces_match_a_single_integral(counts, scale, share):
    # η₁ − η₂ is a product of two normals, whose density is a Bessel function.
    spread, fair_logit = math.sqrt(2) * scale, math.log(share / (1 - share))
    posterior = SoftmaxPosterior(counts, scale, (share, 1 - share))
    second = posterior.margins["theta[2]"]

    def expectation(function):
        def integrand(gap):
            heads, tails = log_expit(fair_logit + gap), log_expit(-fair_logit - gap)
            log_ratio = counts[0] * heads + counts[1] * tails - posterior.log_marginal - abs(gap) / spread
            return function(math.exp(tails)) * math.exp(log_ratio) * k0e(abs(gap) / spread) / math.pi / spread

        peak = math.log((counts[0] + 1) / (counts[1] + 1)) - fair_logit
        steps = 4.0 ** np.arange(-7, 6)
        edges = np.unique([0, *(peak - steps), *(peak + steps)])
        return quad(integrand, edges[0], edges[-1], points=edges[1:-1], epsabs=0, epsrel=1e-7, limit=500)[0]

    assert expectation(lambda theta: 1) == approx(1, abs=1e-6)
    assert expectation(lambda theta: theta) == approx(second.mean(), rel=1e-6, abs=0)
    assert expectation(lambda theta: (theta - second.mean()) ** 2) == approx(
        second.std() ** 2, rel=1e-6, abs=0
    )


@pytest.mark.parametrize("load", [0, 0.3], ids=["fair", "loaded"])
def test_a_d100_rolled_1e8_times_matches_importance_sampling(load):
    rng = np.random.default_rng(0)
    faces, rolls, size = 100, 10**8, 40_000
    weights = np.exp(load * rng.standard_normal(faces))
    counts = rng.multinomial(rolls, weights / weights.sum())
    posterior = SoftmaxPosterior(counts)
    # Any proposal is unbiased. Here σ comes from the answer, and η from a normal approximation.
    sigma = posterior.margins["sigma"].ppf(rng.random(size))
    precision = counts + sigma[:, None] ** -2
    logits = np.log(counts) - np.log(counts).mean()
    noise = rng.standard_normal((size, faces))
    eta = logits * counts / precision + noise / np.sqrt(precision)
    # The likelihood cannot see η's mean, so a normalised density for it stands in for the missing dimension.
    mean_precision = faces**2 / (1 / precision).sum(axis=1)
    mean = eta.mean(axis=1)
    log_target = (
        (eta - logsumexp(eta, axis=1, keepdims=True)) @ counts
        - eta.var(axis=1) * faces / (2 * sigma**2)
        - (faces - 1) * np.log(sigma)
        + (np.log(mean_precision / faces) - mean_precision * mean**2) / 2
        + math.log(math.sqrt(2 / math.pi) / 0.5)
        - 2 * sigma**2
    )
    log_proposal = (np.log(precision) - noise**2).sum(axis=1) / 2 + posterior.margins["sigma"].logpdf(sigma)
    ratios = np.exp(log_target - log_proposal - posterior.log_marginal)
    error = ratios.std() / math.sqrt(size)
    assert error < 0.002
    assert ratios.mean() == approx(1, abs=4 * error)


def test_a_sparse_die_matches_simulation_from_the_prior():
    rng = np.random.default_rng(0)
    counts, shares, size = [2, 0, 0, 1, 0], np.array([1, 2, 3, 4, 10]) / 20, 300_000
    weights = shares * np.exp(np.abs(rng.normal(0, 3, (size, 1))) * rng.standard_normal((size, 5)))
    likelihoods = np.exp(log_likelihood(counts, weights / weights.sum(axis=1, keepdims=True)))
    marginal = math.exp(SoftmaxPosterior(counts, 3, shares).log_marginal)
    assert marginal == approx(likelihoods.mean(), abs=4 * likelihoods.std() / math.sqrt(size))


@pytest.mark.parametrize(("faces", "scale"), [(2, 0.01), (100, 0.5), (1000, 10)])
def test_the_first_roll_is_any_face_alike(faces, scale):
    assert SoftmaxPosterior(np.arange(faces) == 0, scale).log_marginal == approx(-math.log(faces), abs=1e-8)


@settings(derandomize=True, deadline=None, max_examples=12, database=None)
@given(st.integers(0, 8), st.floats(-2, 1), st.integers(0, 1000))
def test_the_next_roll_has_the_posterior_mean_as_its_chance(rolls_power, scale_power, seed):
    rng = np.random.default_rng(seed)
    counts = rng.multinomial(10**rolls_power, rng.dirichlet([0.3] * 3))
    scale, shares = 10**scale_power, rng.uniform(0.1, 1, 3)
    before, after = (SoftmaxPosterior(c, scale, shares) for c in (counts, counts + np.array([1, 0, 0])))
    assert before.theta_means().sum() == approx(1, abs=1e-8)
    assert after.log_marginal - before.log_marginal == approx(math.log(before.theta_means()[0]), abs=1e-6)


def test_a_loaded_die_at_the_most_rolls_has_the_multinomial_sd():
    shares, rolls = np.array([0.1, 0.3, 0.6]), 1e12
    margins = SoftmaxPosterior(np.rint(rolls * shares)).margins
    sds = [margins[f"theta[{face}]"].std() for face in (1, 2, 3)]
    assert sds == approx(np.sqrt(shares * (1 - shares) / rolls), rel=1e-6, abs=0)


@pytest.mark.parametrize("scale", [0.01, 10])
def test_one_toss_leaves_sigma_at_its_prior_far_into_both_tails(scale):
    posterior = SoftmaxPosterior([1, 0], scale)
    sigma, prior = posterior.margins["sigma"], posterior.prior_sigma
    tails = np.array([1e-14, 1e-12, 1e-6, 0.01, 0.3, 0.5])
    low, high = prior.ppf(tails), prior.isf(tails)
    assert sigma.cdf(low) == approx(tails, rel=1e-6, abs=0)
    assert sigma.sf(high) == approx(tails, rel=1e-5, abs=0)
    assert sigma.ppf(tails) == approx(low, rel=1e-6, abs=0)
    assert sigma.isf(tails) == approx(high, rel=1e-6)
    assert sigma.pdf(low) == approx(prior.pdf(low), rel=1e-6)
    assert (sigma.mean(), sigma.std()) == approx((prior.mean(), prior.std()), rel=1e-7)
    assert sigma.hdi(0.95) == [approx((0, 1.959964 * scale), rel=1e-6)]
    beyond = scale * np.linspace(12, 30, 50)  # past the end of the grid
    assert np.all((prior.sf(beyond) <= sigma.sf(beyond)) & (sigma.sf(beyond) < 1e-18))


def test_sigma_s_hdi_leaves_zero_for_a_loaded_die():
    sigma = SoftmaxPosterior([3246, 3449, 2897, 2841, 3635, 3932]).margins["sigma"]
    [(low, high)] = sigma.hdi(0.9)
    assert quad(sigma.pdf, low, high)[0] == approx(0.9, abs=1e-7)
    assert sigma.pdf(low) == approx(sigma.pdf(high), rel=1e-7)
    assert 0 < sigma.cdf(1e-9) < 1e-18
    assert sigma.cdf([-1, 0, np.inf, np.nan]) == approx([0, 0, 1, np.nan], nan_ok=True)


def test_no_rolls_give_no_evidence():
    posterior = SoftmaxPosterior([0, 0, 0, 0], scale=2)
    assert posterior.log_marginal == posterior.log_bf10 == 0
    assert posterior.theta_means() == approx([0.25] * 4)
    assert posterior.margins["sigma"].cdf(2) == approx(0.6826895)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1.5, 2],), "whole counts"),
        (([1] * 1001,), "1,000 faces"),
        (([1e12, 1],), "rolls"),
        (([1, 2], 0.001), "scale"),
        (([1, 2], math.nan), "scale"),
        (([1, 2], 0.5, [1, 1e-12]), "shares of at least"),
    ],
)
def test_what_cannot_be_done_accurately_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        SoftmaxPosterior(*arguments)


def test_a_collection_against_simulation_from_its_prior():
    counts, rng = np.array([[6, 1, 2], [0, 3, 1]]), np.random.default_rng(0)
    sigma = 0.5 * np.abs(rng.standard_normal(200_000))
    weights = np.exp(sigma[:, None, None] * rng.standard_normal((sigma.size, 2, 3)))
    theta = weights / weights.sum(axis=-1, keepdims=True)
    likelihood, posterior = (theta**counts).prod(axis=(1, 2)), SoftmaxPosterior(counts)
    ratio = likelihood / np.exp(posterior.log_marginal)
    margins = posterior.margins
    for values, exact in (
        (1, 1),
        (sigma, margins["sigma"].mean()),
        (theta[:, 1, 0], margins["theta[2,1]"].mean()),
    ):
        assert np.mean(ratio * values) == pytest.approx(
            exact, abs=4 * np.std(ratio * values) / sigma.size**0.5
        )
