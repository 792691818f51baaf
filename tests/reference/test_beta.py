import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pyanalysis.core.errors import InputError
from pyanalysis.reference.beta import Beta, BetaPosterior

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def shapes(least, most):
    return st.floats(math.log10(least), math.log10(most)).map(lambda power: 10**power)


def precise_logpdf(a, b, x):
    a, b, x = mpmath.mpf(a), mpmath.mpf(b), mpmath.mpf(x)
    return (a - 1) * mpmath.log(x) + (b - 1) * mpmath.log(1 - x) - mpmath.log(mpmath.beta(a, b))


@pytest.mark.parametrize(
    ("successes", "failures", "bf10"),
    [(58, 42, 0.44414455326433), (3, 9, 1.43216783216783)],
    ids=["JASP", "multibridge"],
)
def test_bayes_factor_matches_other_software(successes, failures, bf10):
    assert math.exp(BetaPosterior(successes, failures).log_bf10) == approx(bf10, rel=1e-12)


@pytest.mark.parametrize(
    ("successes", "failures", "fair", "log_bf10"),
    [(30_000, 70_000, 0.3, -5.61785494), (2000, 0, 0.5, 1378.69295879), (5e14, 5e14, 0.5, -17.04359684)],
)
def test_bayes_factor_keeps_its_digits(successes, failures, fair, log_bf10):
    assert BetaPosterior(successes, failures, fair=fair).log_bf10 == approx(log_bf10, abs=1e-8)


@pytest.mark.parametrize("trials", [0, 10, 1e15])
def test_all_successes_have_the_chance_that_laplace_gave(trials):
    assert BetaPosterior(trials, 0).log_marginal == approx(-math.log(trials + 1), abs=1e-12)


def test_hornbeck_s_intervals_and_density():
    rods = BetaPosterior(211, 94, prior=(4, 4)).margins["theta"]
    pearls = BetaPosterior(42, 220, prior=(4, 4 * 403 / 20), fair=20 / 423).margins["theta"]
    assert rods.central_interval(0.95) == approx((0.634519, 0.737020), abs=1e-6)
    assert pearls.central_interval(0.95) == approx((0.099121, 0.170326), abs=1e-6)
    assert BetaPosterior(15, 13, prior=(4, 4)).margins["theta"].pdf(0.5) == approx(4.490060385433, abs=1e-11)


def test_slot_machine():
    theta = BetaPosterior(44, 256, fair=0.2).margins["theta"]
    assert theta.hdi(0.9) == [approx((0.115271, 0.182287), abs=1e-6)]
    assert theta.cdf(0.2) == approx(0.990128, abs=1e-6)


@pytest.mark.parametrize(
    ("a", "b", "intervals"),
    [
        (1, 11, [(0, 0.238404)]),
        (11, 1, [(1 - 0.238404, 1)]),
        (0.5, 0.5, [(0, 0.460770), (0.539230, 1)]),
        (0.5, 1, [(0, 0.95**2)]),
        (1, 1, [(0.025, 0.975)]),
    ],
)
def test_hdi_of_each_shape(a, b, intervals):
    assert Beta(a, b).hdi(0.95) == [approx(interval, abs=1e-6) for interval in intervals]


@pytest.mark.parametrize(("a", "b"), [(1.2, 40), (1000, 1e10), (1e15, 1e15), (0.3, 0.8), (0.01, 0.02)])
def test_hdi_holds_its_level_between_equal_densities(a, b):
    beta = Beta(a, b)
    intervals = np.array(beta.hdi(0.9))
    left, right = intervals[(intervals > 0) & (intervals < 1)]
    assert np.diff(beta.cdf(intervals)).sum() == approx(0.9, abs=1e-7)
    assert beta.logpdf(left) == approx(beta.logpdf(right), abs=1e-6)


def test_log_tails_do_not_underflow():
    assert Beta(101, 1901).logsf(0.5) == approx(-993.048491, abs=1e-6)
    assert Beta(2000, 1).logcdf([0, 0.5, 1]) == approx([-np.inf, 2000 * math.log(0.5), 0])
    assert Beta(1, 1e15).logsf(1e-11) == approx(1e15 * math.log1p(-1e-11), rel=1e-9)


@pytest.mark.parametrize(("a", "b"), [(9e4, 3e5), (1e5, 3e9), (1e12, 1e12), (1e15, 3e14)])
@pytest.mark.parametrize("score", [-50, -6, 0])
def test_large_shapes_match_integration_in_high_precision(a, b, score):
    beta = Beta(a, b)
    x = beta.mean() + score * beta.std()
    with mpmath.workdps(35):
        peak, reach = precise_logpdf(a, b, x), 9 * beta.std() / max(1, -score / 4)
        area = mpmath.quad(
            lambda t: mpmath.exp(precise_logpdf(a, b, t) - peak), [x - reach, x], method="gauss-legendre"
        )
    # A double pins x to 1e-8 sd at the largest shapes, and the slope of the log is the score.
    tolerance = 1e-8 * (1 + abs(score))
    assert beta.logpdf(x) == approx(float(peak), abs=tolerance)
    assert beta.logcdf(x) == approx(float(peak + mpmath.log(area)), abs=tolerance)


@quick
@given(shapes(0.01, 1e15), shapes(0.01, 1e15), shapes(1e-30, 0.5))
def test_quantiles_invert_both_tails(a, b, tail):
    beta = Beta(a, b)
    for quantile, chance in ((beta.ppf, beta.cdf), (beta.isf, beta.sf)):
        x = quantile(tail)
        low, high = sorted(chance(x + np.array([-2, 2]) * np.spacing(x)))
        assert low * (1 - 1e-6) <= tail <= high * (1 + 1e-6)


def test_outside_and_at_the_ends():
    x = [-1, 0, 1, 2]
    assert Beta(1, 3).pdf(x) == approx([0, 3, 0, 0])
    assert Beta(0.5, 0.5).pdf(x) == approx([0, np.inf, np.inf, 0])
    for beta in (Beta(2, 3), Beta(2e6, 3e6)):
        assert beta.cdf(x).tolist() == [0, 0, 1, 1]
        assert beta.ppf([0, 1]).tolist() == [0, 1]
        assert np.isnan(beta.cdf(np.nan))


def test_draws_have_the_exact_mean():
    posterior, size = BetaPosterior(3, 9, prior=(0.5, 2)), 50_000
    theta = posterior.draw(np.random.default_rng(0), size)["theta"]
    assert theta.shape == (size,)
    assert theta.mean() == approx(3.5 / 14.5, abs=4 * posterior.margins["theta"].std() / math.sqrt(size))


@pytest.mark.parametrize("shape", [0, -1, math.nan, math.inf])
def test_bad_shapes_are_refused(shape):
    with pytest.raises(InputError, match="shape"):
        Beta(1, shape)
