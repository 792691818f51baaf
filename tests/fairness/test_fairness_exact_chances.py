"""Planned tests, extreme faces and streaks, against every possible outcome."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from pyanalysis.fairness import order, planned
from pyanalysis.fairness.mixture import surprise
from pyanalysis.fairness.rule import Rule
from pyanalysis.fairness.standout import chance_of_some_face, standout

D6 = np.full(6, 1 / 6)
SMALL_CASES = [
    (12, np.full(4, 1 / 4)),
    (20, np.array([9, 3, 3, 1]) / 16),
    (40, np.array([0.989, 0.01, 0.001])),
]


def every_tally(rolls, shares):
    firsts = np.array(list(itertools.product(range(rolls + 1), repeat=shares.size - 1)))
    firsts = firsts[firsts.sum(axis=1) <= rolls]
    tallies = np.column_stack([firsts, rolls - firsts.sum(axis=1)])
    return tallies, stats.multinomial(rolls, shares).pmf(tallies)


@pytest.mark.parametrize(("rolls", "shares"), SMALL_CASES)
def test_a_planned_p_value_is_the_chance_of_one_as_small(rolls, shares):
    tallies, chances = every_tally(rolls, shares)
    p_values = planned.p_value(tallies, shares)
    assert p_values == pytest.approx([chances[p_values <= p + 1e-13].sum() for p in p_values], abs=1e-10)
    assert stats.spearmanr(p_values[p_values > 1e-9], surprise(tallies, shares)[p_values > 1e-9])[0] < -0.99


@pytest.mark.parametrize(("rolls", "shares"), SMALL_CASES)
@pytest.mark.parametrize(("suspect", "among"), [(None, 1), (1, 1), (None, 10)])
def test_a_planned_test_keeps_its_error_rate_exactly(rolls, shares, suspect, among):
    tallies, chances = every_tally(rolls, shares)
    accused = Rule(shares, planned=True, suspect=suspect, among=among).is_biased(tallies)
    assert 0 < chances[accused].sum() <= 0.05 / among


def test_a_rare_rate_is_accused_within_its_error_rate_under_either_stopping_rule():
    shares, hits, trials = np.array([0.001, 0.999]), np.arange(501), np.arange(3, 30_000)
    for direction in (None, "low", "high"):
        rule = Rule(shares, planned=True, is_rate=True, direction=direction)
        by_trials = rule.is_biased(np.column_stack([hits, 500 - hits]))
        by_successes = rule.is_biased(np.column_stack([np.full(trials.size, 3), trials - 3]))
        assert stats.binom.pmf(hits, 500, 0.001)[by_trials].sum() <= 0.05
        assert 0 < stats.nbinom.pmf(trials - 3, 3, 0.001)[by_successes].sum() <= 0.05


@pytest.mark.parametrize("among", [1, 100])
def test_a_planned_test_keeps_its_error_rate_where_chi_square_takes_over(among):
    # Three equal faces make the coarsest lattice of tallies, which is the hardest case for a smooth curve.
    shares = np.full(3, 1 / 3)
    for rolls in range(3 * planned.PLENTY, 3 * planned.PLENTY + 15):
        near = np.arange(-130, 131) + rolls // 3
        tallies = np.array([(a, b, rolls - a - b) for a, b in itertools.product(near.tolist(), repeat=2)])
        accused = Rule(shares, planned=True, among=among).is_biased(tallies)
        assert 0.045 < among * stats.multinomial.pmf(tallies[accused], rolls, shares).sum() <= 0.05


def test_large_counts_agree_with_chi_square():
    assert planned.p_value([53222, 52118, 52465, 52338, 52244, 53285], D6) == pytest.approx(0.00016, abs=5e-6)
    # Just short of where the exact table hands over.
    counts = [460, 540, 480, 470, 530, 510]
    expected = stats.power_divergence(counts, lambda_="log-likelihood").pvalue
    assert planned.p_value(counts, D6) == pytest.approx(expected, rel=0.05)


def test_a_die_too_large_to_tabulate_is_tested_face_by_face():
    shares, counts = np.array([0.5, 0.5 - 1e-11, 1e-11]), [5 * 10**10, 5 * 10**10 - 6, 6]
    assert planned.p_value(counts, shares) == pytest.approx(3 * 2 * stats.poisson.sf(5, 1), rel=1e-4)


@pytest.mark.parametrize("hits", [0, 44, 300])
def test_one_sided_tests_and_intervals_agree_with_scipy(hits):
    for ours, theirs in (("low", "less"), ("high", "greater")):
        assert planned.tail(hits, 300, 0.2, ours) == pytest.approx(
            stats.binomtest(hits, 300, 0.2, theirs).pvalue
        )
    assert planned.interval(hits, 300, 0.05) == pytest.approx(
        tuple(stats.binomtest(hits, 300).proportion_ci())
    )


def test_planned_data_sets_combine_as_fisher_did():
    assert planned.combined_p_value([0.1, 0.03, 0.6]) == pytest.approx(
        stats.combine_pvalues([0.1, 0.03, 0.6])[1]
    )


def test_the_top_face_is_far_less_surprising_than_a_named_one():
    six = standout([166, 166, 164, 157, 161, 186], D6)
    assert (six.position, six.direction) == (5, "high")
    assert (six.named_chance, six.some_chance) == pytest.approx((0.056559, 0.322056), abs=1e-6)


@pytest.mark.parametrize(("rolls", "shares"), SMALL_CASES)
@pytest.mark.parametrize("named_chance", [0.003, 0.1])
def test_the_chance_of_some_extreme_face_matches_enumeration(rolls, shares, named_chance):
    tallies, chances = every_tally(rolls, shares)
    low = (stats.binom.cdf(tallies, rolls, shares) <= named_chance).any(axis=1)
    high = (stats.binom.sf(tallies - 1, rolls, shares) <= named_chance).any(axis=1)
    for direction, extreme in (("low", low), ("high", high), (None, low | high)):
        expected = chances[extreme].sum()
        assert chance_of_some_face(named_chance, rolls, shares, direction) == pytest.approx(
            expected, abs=1e-10
        )


@pytest.mark.parametrize("length", [1, 2, 3, 7, 8])
def test_the_chance_of_a_streak_matches_enumeration(length):
    shares = np.array([0.5, 0.25, 0.25])
    expected = sum(
        math.prod(shares[list(log)])
        for log in itertools.product(range(3), repeat=7)
        if max(len(list(streak)) for _, streak in itertools.groupby(log)) >= length
    )
    assert order.chance_of_streak(length, 7, shares) == pytest.approx(expected)


def test_the_chance_of_a_streak_in_long_logs():
    assert order.chance_of_streak(5, 1000, D6) == pytest.approx(0.47, abs=0.005)
    # Streaks this rare arrive as a Poisson process.
    assert order.chance_of_streak(9, 10**6, D6) == pytest.approx(-math.expm1(-1e6 * 5 / 6**9), rel=1e-4)


@pytest.mark.parametrize("truth", [(0.5, 0.5), (0.9, 0.1)])
def test_streak_evidence_averages_at_most_1_whatever_the_bias(truth):
    logs = np.array(list(itertools.product(range(2), repeat=8)))
    evidence = np.exp([order.log_evidence(log, np.full(2, 0.5)) for log in logs])
    assert np.array(truth)[logs].prod(axis=1) @ evidence <= 1
