"""The mixture, its intervals and Hornbeck's factor, against published figures and plain arithmetic."""

import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from pyanalysis.fairness import anytime, mixture
from pyanalysis.fairness.hornbeck import Hornbeck
from pyanalysis.fairness.priors import strength_prior
from pyanalysis.fairness.rule import Rule
from pyanalysis.reference.beta import Beta

D6 = np.full(6, 1 / 6)
quickly = settings(derandomize=True, deadline=None, max_examples=40)


def rate(chance):
    return np.array([chance, 1 - chance])


def log_mixture_marginal(counts, shares):
    """From the definition, at 50 digits."""
    with mpmath.workdps(50):
        faces, shares = len(shares), [mpmath.mpf(share) for share in shares]
        narrowest = 62500 / mpmath.fprod(shares) ** (mpmath.mpf(1) / faces)
        marginals = []
        for step in range(25):
            total = faces * (narrowest / faces) ** (mpmath.mpf(step) / 24)
            rising = [mpmath.rf(total * share, count) for share, count in zip(shares, counts, strict=True)]
            marginals.append(mpmath.fprod(rising) / mpmath.rf(total, sum(counts)))
        return mpmath.log(mpmath.fsum(marginals) / 25)


def log_evidence_against(chance, hits, rolls, share):
    with mpmath.workdps(50):
        likelihood = hits * mpmath.log(chance) + (rolls - hits) * mpmath.log(1 - mpmath.mpf(chance))
        return float(log_mixture_marginal([hits, rolls - hits], [share, 1 - share]) - likelihood)


@pytest.mark.parametrize(
    ("counts", "shares", "expected"),
    [
        ([166, 166, 164, 157, 161, 186], D6, -0.71130207),
        ([53222, 52118, 52465, 52338, 52244, 53285], D6, 4.14225951),
        ([3246, 3449, 2897, 2841, 3635, 3932], D6, 120.97446824),
        ([315, 101, 108, 32], np.array([9, 3, 3, 1]) / 16, -0.64302013),
        ([211, 94], rate(0.5), 19.14410637),
        ([42, 220], rate(20 / 423), 19.01711365),
        ([44, 256], rate(0.2), 0.80933683),
        ([140, 99860], rate(0.001), 3.92574330),
    ],
)
def test_the_mixture_gives_the_reference_values(counts, shares, expected):
    assert mixture.log_bayes_factor(counts, shares) == pytest.approx(expected, abs=1e-8)


def test_the_mixture_keeps_its_digits_at_1e15_trials():
    hits, rolls = 5 * 10**14 + 10**8, 10**15
    expected = log_evidence_against(0.5, hits, rolls, 0.5)
    assert mixture.log_bayes_factor([hits, rolls - hits], rate(0.5)) == pytest.approx(expected, abs=1e-5)


@quickly
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(1, 20)), min_size=2, max_size=6), st.booleans())
def test_one_more_fair_roll_leaves_the_evidence_unchanged_on_average(faces, names_a_face):
    """This is what makes peeking harmless."""
    counts, ratios = np.array(faces).T
    rule = Rule(ratios / ratios.sum(), suspect=0 if names_a_face else None)
    growth = np.exp(rule.log_evidence(counts + np.eye(counts.size)) - rule.log_evidence(counts))
    assert rule.shares @ growth == pytest.approx(1, abs=1e-8)
    assert rule.log_evidence(counts) <= mixture.surprise(counts, rule.shares) + 1e-9


@quickly
@given(st.integers(0, 3000), st.integers(0, 3000), st.floats(0.01, 0.99), st.floats(0, 1), st.booleans())
def test_one_sided_evidence_does_not_grow_on_the_allowed_side(hits, misses, fair, far, low):
    rule = Rule(rate(fair), is_rate=True, direction="low" if low else "high")
    truth = fair + far * (1 - fair) if low else fair * (1 - far)
    counts = np.array([hits, misses])
    growth = np.exp(rule.log_evidence(counts + np.eye(2)) - rule.log_evidence(counts))
    assert rule.shares @ growth == pytest.approx(1, abs=1e-7)
    assert rate(truth) @ growth <= 1 + 1e-7
    assert rule.log_evidence([0, 0]) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("hits", "rolls", "share"), [(186, 1000, 1 / 6), (1, 12, 0.05), (3, 10**15, 0.5), (10**11, 10**12, 0.5)]
)
def test_an_interval_ends_where_the_evidence_is_20(hits, rolls, share):
    for end in anytime.interval(hits, rolls, share, 0.05):
        assert log_evidence_against(end, hits, rolls, share) == pytest.approx(math.log(20), abs=1e-4)


def test_no_rolls_rule_nothing_out():
    assert anytime.interval(0, 0, 0.3, 0.05) == pytest.approx([0, 1])
    assert anytime.mean_interval(np.zeros(6), np.arange(1.0, 7), 0.05) == pytest.approx((1, 6))


@pytest.mark.parametrize("planned", [False, True])
@pytest.mark.parametrize("shares", [np.full(2, 0.5), D6, np.array([9, 3, 3, 1]) / 16])
def test_within_tolerance_means_that_every_interval_is_inside_its_band(shares, planned):
    rule, rng = Rule(shares, tolerance=0.1, planned=planned), np.random.default_rng(0)
    counts = rng.multinomial(np.geomspace(100, 100_000, 200).astype(int), shares)
    intervals = rule.interval(counts, counts.sum(axis=1, keepdims=True), shares, rule.fair_risk)
    inside = ((intervals[..., 0] >= 0.9 * shares) & (intervals[..., 1] <= 1.1 * shares)).all(axis=1)
    assert 0 < inside.sum() < inside.size
    assert (rule.is_within_tolerance(counts) == inside).all()


@pytest.mark.parametrize("planned", [False, True])
def test_nan_is_never_fair(planned):
    assert Rule(D6, tolerance=0.1, planned=planned).verdict([1e5] * 5 + [np.nan]) == "undecided"


def test_hornbeck_gives_his_published_figures():
    rods = Hornbeck.at_strength(305, 1 / 2).log_factor(211)
    pearls = Hornbeck.at_strength(262, 20 / 423).log_factor(42)
    assert math.exp(-rods) == pytest.approx(9930.9, abs=0.05)
    assert math.exp(-pearls) == pytest.approx(191.2, abs=0.05)
    assert math.exp(-rods - pearls) == pytest.approx(1_899_071, abs=0.5)
    assert math.exp(Hornbeck.at_strength(28, 1 / 2).log_factor(15)) == pytest.approx(8.48555516, abs=1e-8)


def test_hornbeck_is_the_ratio_of_the_posteriors_overlaps_with_his_two_densities():
    hornbeck = Hornbeck.at_strength(40, 0.7, strength=2, offset=3)
    posterior = stats.beta(hornbeck.prior.a + 20, hornbeck.prior.b + 20)
    fair, cheat = (
        integrate.quad(lambda x, density=density: density(x) * posterior.pdf(x), 0, 1)[0]
        for density in (hornbeck.fair_density, hornbeck.cheat_density)
    )
    assert integrate.quad(hornbeck.cheat_density, 0, 1)[0] == pytest.approx(1)
    assert hornbeck.log_factor(20) == pytest.approx(math.log(fair / cheat))


def test_hornbeck_grows_as_the_square_root_of_perfectly_average_trials():
    # The peak is √(2n/π) and the overlap is 1/√2 of it.
    limit = math.sqrt(2e15 / math.pi) / (math.sqrt(2) - 1)
    assert Hornbeck.at_strength(10**15, 0.5).log_factor(5 * 10**14) == pytest.approx(math.log(limit))


def test_hornbeck_is_undefined_without_trials_or_a_finite_peak():
    assert Hornbeck.at_strength(0, 0.5).log_factor(0) is None
    assert Hornbeck(10, 0.01, Beta(0.5, 0.5)).log_factor(0) is None


@pytest.mark.parametrize("fair", [0.001, 0.2, 0.5, 0.9])
def test_a_strength_prior_is_centred_on_the_fair_rate(fair):
    prior = strength_prior(4, fair)
    assert (prior.mean(), min(prior.a, prior.b)) == pytest.approx((fair, 4))
