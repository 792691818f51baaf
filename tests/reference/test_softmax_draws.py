"""The softmax draws against the quadrature."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx
from scipy.special import ndtr

from pyanalysis.reference.beta import Beta
from pyanalysis.reference.sampled_margin import SampledMargin
from pyanalysis.reference.softmax import SoftmaxPosterior
from pyanalysis.reference.softmax.sigma import sigma_at

STANDARD_ERRORS = 4.5  # 1 comparison in 150,000 fails by chance
SPARSE = [3, 0, 0, 1, 0, 9]


def assert_mean(values, expected):
    assert values.mean() == approx(expected, abs=STANDARD_ERRORS * values.std() / math.sqrt(values.size))


@pytest.mark.parametrize(
    ("counts", "scale", "shares"),
    [
        ([166, 166, 164, 157, 161, 186], 0.5, None),
        (SPARSE, 10, None),
        ([315, 101, 108, 32], 0.01, [9, 3, 3, 1]),
        ([0, 0, 0], 2, [1, 2, 7]),
        ([33_340_000, 33_330_000, 33_330_000], 0.5, None),
        ([100_000_000, 0], 0.5, None),
        ([4, 2, 1, 1] + [0] * 96, 0.5, None),
    ],
    ids=["Foletta", "sparse", "Mendel", "no rolls", "fair", "one-sided", "d100"],
)
def test_draws_have_the_exact_moments(counts, scale, shares):
    posterior = SoftmaxPosterior(counts, scale, shares)
    draws = posterior.draw(np.random.default_rng(0), min(100_000, 2_000_000 // len(counts)))
    columns = {"sigma": draws["sigma"], "theta[1]": draws["theta"][:, 0]}
    columns[f"theta[{len(counts)}]"] = draws["theta"][:, -1]
    for name, values in columns.items():
        scores = (values - posterior.margins[name].mean()) / posterior.margins[name].std()
        assert_mean(scores, 0)
        assert_mean(scores**2, 1)
    for share in (0.01, 0.5, 0.99):
        assert_mean(draws["sigma"] < posterior.margins["sigma"].ppf(share), share)


def test_draws_have_the_right_dependence():
    # Weighting by θ₂ θ₆ is the same as rolling those two faces once more.
    before, after = SoftmaxPosterior(SPARSE), SoftmaxPosterior([3, 1, 0, 1, 0, 10])
    draws = before.draw(np.random.default_rng(0), 200_000)
    weights = draws["theta"][:, 1] * draws["theta"][:, 5] * math.exp(before.log_marginal - after.log_marginal)
    assert_mean(weights, 1)
    assert_mean(weights * draws["sigma"], after.margins["sigma"].mean())


@pytest.mark.parametrize(("counts", "scale"), [([1, 0, 0], 10), (SPARSE, 0.5), ([10**8, 10**8], 0.5)])
def test_the_interpolated_level_is_biased_by_less_than_draws_could_show(counts, scale):
    posterior = SoftmaxPosterior(counts, scale)
    grid = posterior._grid
    between = ((grid.u[:-1] + grid.u[1:]) / 2)[grid.weights()[1:] > 1e-8]
    exact = posterior._forms[0].level_grid(sigma_at(between, grid.unit))
    weights = np.exp(exact.log_masses - exact.log_totals()[:, None])
    mean = np.vecdot(weights, exact.levels)[:, None]
    sd = np.sqrt(np.vecdot(weights, (exact.levels - mean) ** 2))[:, None]
    normal = np.linspace(-7, 7, 141)
    normal_weights = np.exp(-(normal**2) / 2) / np.exp(-(normal**2) / 2).sum()
    scores = (posterior._samplers[0].level_at(between, normal) - mean) / sd
    assert scores @ normal_weights == approx(0, abs=1e-4)
    assert scores**2 @ normal_weights == approx(1, abs=1e-4)


def test_threads_that_share_a_fresh_posterior_get_the_same_draws():
    def draw_from(posterior):
        return posterior.draw(np.random.default_rng(0), 1000)["theta"]

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(draw_from, [SoftmaxPosterior(SPARSE)] * 2)
    assert np.array_equal(first, second)
    assert np.array_equal(first, draw_from(SoftmaxPosterior(SPARSE)))


def test_theta_is_normal_after_many_rolls():
    margins = SoftmaxPosterior([70_000_000, 30_000_000]).margins
    theta, scores = margins["theta[1]"], np.array([-2, 0, 1])
    assert margins["sigma"].has_exact_cdf and not theta.has_exact_cdf
    error = 0.5 / math.sqrt(200_000)
    assert theta.cdf(theta.mean() + scores * theta.std()) == approx(ndtr(scores), abs=STANDARD_ERRORS * error)


def test_a_sampled_margin_recovers_a_known_distribution():
    # Evenly spaced quantiles stand in for draws, which leaves only the error of the smoothing.
    beta, size = Beta(3, 9), 50_000
    draws = beta.ppf(np.arange(1, size + 1) / (size + 1))
    margin = SampledMargin(lambda: (beta.mean(), beta.std()), lambda: draws)
    x = np.array([0, 0.1, 0.25, 0.45, 1])
    assert margin.sf(x) == approx(beta.sf(x), abs=1 / size)
    assert margin.central_interval(0.9) == approx(beta.central_interval(0.9), abs=1e-6)
    assert margin.hdi(0.9) == [approx(beta.hdi(0.9)[0], abs=1e-4)]
    assert margin.pdf(x) == approx(beta.pdf(x), rel=0.02)
