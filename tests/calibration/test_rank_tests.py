"""The statistics, with no Stan."""

import itertools
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import signal, stats

from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET, POWER
from pyanalysis.models.dirichlet import Dirichlet
from pyanalysis.stats.rank_errors import shift_and_width
from pyanalysis.stats.rank_limits import SCORES, ecdf_band, sum_limits
from pyanalysis.stats.ranks import DRAWS, RANKS, least_effective_size, rank
from pyanalysis.validation.calibration.bayes_factors import BayesFactorCheck, trials
from pyanalysis.validation.calibration.judge import RankCheck
from pyanalysis.validation.calibration.tolerance import ToleranceCheck

CHANCE = 1e-5  # of a false alarm in each assertion on random numbers


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def normal_ranks(rng, fits, shift=0.0, width=1.0):
    return rng.binomial(DRAWS, stats.norm.cdf(rng.normal(size=fits), shift, width))


def check(ranks, **counts):
    return RankCheck.of(["x"], np.asarray(ranks)[:, None], BUDGET, **counts)


@pytest.mark.parametrize("values", [1, 2, 1000])
def test_ties_leave_the_ranks_uniform(rng, values):
    ranks = rank(rng.integers(values, size=20_000), rng.integers(values, size=(20_000, 150)), rng)
    assert stats.chisquare(np.bincount(ranks, minlength=RANKS)).pvalue > CHANCE


def test_effective_size_sees_slow_chains_that_jump_from_side_to_side(rng):
    slow = signal.lfilter([1], [1, -0.98], rng.normal(size=1000))
    jumping = np.abs(slow) * (-1) ** np.arange(1000)
    independent = rng.normal(size=1000)
    assert least_effective_size(np.array([independent, np.ones(1000)])) > 4 * DRAWS
    assert least_effective_size(np.array([independent, slow])) < DRAWS
    assert least_effective_size(np.array([independent, jumping])) < DRAWS


@pytest.mark.parametrize("memory", [0.5, 0.8, 0.95])
def test_effective_size_is_arvizs(rng, memory):
    from arviz_stats.base import array_stats

    chain = signal.lfilter([1], [1, -memory], rng.normal(size=(1, 20_000)))
    theirs = array_stats.ess(stats.rankdata(chain, axis=1), method="identity")
    # The two differ in where they cut the last pair, and in terms of order 1/length.
    assert least_effective_size(chain) == pytest.approx(theirs, rel=0.02)


@pytest.mark.parametrize("test", SCORES)
def test_sum_limits_are_the_tightest_that_keep_the_budget(test):
    sums = sum(np.meshgrid(*[SCORES[test]] * 3)).ravel()  # every outcome of three fits
    low, high = sum_limits(test, 3, 0.0013)
    assert np.mean(sums < low) <= 0.00065 < np.mean(sums <= low)
    assert np.mean(sums > high) <= 0.00065 < np.mean(sums >= high)


@pytest.mark.parametrize("test", SCORES)
def test_sum_limits_of_many_fits_are_nearly_normal(test):
    scores, fits = SCORES[test], 100_000
    z = (np.array(sum_limits(test, fits, 1e-6)) - fits * scores.mean()) / (scores.std() * fits**0.5)
    # The skew of a squared normal moves these quantiles by 0.03.
    assert z == pytest.approx(stats.norm.interval(1 - 1e-6), abs=0.05)


def test_the_band_holds_for_the_whole_curve_and_wastes_little(rng):
    fewest, most = ecdf_band(1000, 0.05)
    curves = rng.multinomial(1000, np.full(RANKS, 1 / RANKS), size=20_000).cumsum(axis=1)
    left = ((curves < fewest) | (curves > most)).any(axis=1).sum()
    assert stats.binomtest(left, len(curves), 0.05).pvalue > CHANCE


@pytest.mark.parametrize(
    ("shift", "width", "fault"),
    [
        (0.4, 1, "too high"),
        (-0.4, 1, "too low"),
        (5, 1, "too high"),
        (0, 0.7, "too narrow"),
        (0, 1.4, "too wide"),
    ],
)
def test_it_says_what_is_wrong(rng, shift, width, fault):
    judged = check(normal_ranks(rng, 1000, shift, width))
    assert judged.verdict == "fail"
    assert judged.quantities[0].fault == fault
    assert fault in judged.findings[0]


def test_a_wrong_shape_with_the_right_centre_and_width_fails():
    judged = check(np.tile([15, 84], 500))
    assert judged.quantities[0].fault == "wrong shape"
    low, high = judged.band
    assert (judged.quantities[0].ecdf_difference > high).any()
    assert (judged.quantities[0].ecdf_difference < low).any()


def test_coverage_counts_central_ranks():
    assert check(np.arange(RANKS)).quantities[0].coverage == {50: 0.5, 80: 0.8, 90: 0.9, 98: 0.98}
    assert check([0, 4, 5, 94, 95]).quantities[0].coverage == {50: 0, 80: 0, 90: 0.4, 98: 0.8}


def test_the_errors_that_a_pass_rules_out_are_caught(rng):
    stated, runs = check(np.tile(np.arange(RANKS), 5)), 400
    error = stated.least_width_error
    for shift, width in [(stated.least_shift, 1), (0, 1 + error), (0, 1 - error)]:
        caught = sum(check(normal_ranks(rng, 500, shift, width)).verdict == "fail" for _ in range(runs))
        assert caught >= stats.binom.ppf(CHANCE, runs, POWER)
    caught = sum(check(normal_ranks(rng, 500, stated.least_shift / 2)).verdict == "fail" for _ in range(runs))
    assert caught < runs / 2  # so the statement is not idly loose


def test_lost_and_unmixed_fits_beyond_one_per_cent_are_inconclusive():
    uniform = np.tile(np.arange(RANKS), 10)
    assert check(uniform, lost=10).verdict == "pass"
    assert check(uniform, lost=11).verdict == "inconclusive"
    assert check(uniform, lost=5, unmixed=6).verdict == "inconclusive"


def test_lost_fits_raise_no_false_alarm_and_hide_no_plain_fault(rng):
    uniform = np.tile(np.arange(RANKS), 10)
    assert check(uniform[uniform >= 20]).verdict == "fail"
    assert check(uniform[uniform >= 20], lost=200).verdict == "inconclusive"
    assert check(normal_ranks(rng, 950, shift=1), lost=50).verdict == "fail"


def test_too_few_fits_show_nothing():
    assert check([10, 30, 50, 70, 90]).verdict == "inconclusive"


@dataclass(frozen=True)
class Misjudging(Dirichlet):
    offset: float = 0
    slope: float = 1

    def posterior(self, data):
        return SimpleNamespace(log_bf10=self.slope * super().posterior(data).log_bf10 + self.offset)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (Misjudging(offset=np.log(2)), "too large"),
        (Misjudging(offset=-np.log(2)), "too small"),
        (Misjudging(slope=3), "too sure"),
        (Misjudging(offset=np.nan), "NaN"),
    ],
)
def test_wrong_bayes_factors_fail(model, words):
    judged = BayesFactorCheck.of(trials(model, None, stream(0)), BUDGET / 10)
    assert judged.verdict == "fail"
    assert words in " ".join(judged.findings)


def test_right_bayes_factors_pass_and_rule_out_a_factor_of_two():
    judged = BayesFactorCheck.of(trials(Dirichlet(), None, stream(0)), BUDGET / 10)
    assert judged.verdict == "pass"
    assert judged.least_factor < 2


def test_bayes_factors_that_leave_no_doubt_show_nothing():
    certain = list(itertools.islice(itertools.cycle([(True, 30.0), (False, -30.0)]), 1000))
    assert BayesFactorCheck.of(certain, BUDGET).verdict == "inconclusive"


@pytest.mark.parametrize(("shift", "width"), [(0, 1), (0.3, 0.85), (-1, 1.5), (0, 0.4)])
def test_the_size_of_an_error_is_read_without_bias(rng, shift, width):
    found, errors = shift_and_width(np.bincount(normal_ranks(rng, 200_000, shift, width), minlength=RANKS))
    assert (
        np.abs(found - (shift, width)) < stats.norm.isf(CHANCE / 2) * errors
    ).all() and errors.max() < 0.01


def within(ranks, tolerance, **counts):
    return ToleranceCheck.of(["x"], ranks[:, None], BUDGET, tolerance=tolerance, **counts).verdict


@pytest.mark.parametrize("error", [{"shift": 0.2}, {"width": 0.8}, {"width": 1.2}])
def test_an_error_at_the_tolerance_seldom_passes_or_fails(rng, error):
    runs = 200
    verdicts = [within(normal_ranks(rng, 1000, **error), 0.2) for _ in range(runs)]
    assert verdicts.count("pass") <= stats.binom.isf(CHANCE, runs, 1 - POWER)
    assert verdicts.count("fail") <= stats.binom.isf(CHANCE, runs, BUDGET)


def test_a_tolerance_passes_a_small_error_and_fails_a_large_or_misshapen_one(rng):
    small = normal_ranks(rng, 10_000, width=0.9)
    assert (check(small).verdict, within(small, 0.2)) == ("fail", "pass")
    assert within(small, 0.2, lost=200) == "inconclusive"
    for error in ({"width": 0.5}, {"width": 1e-9}, {"width": 100}, {"shift": 0.6}, {"shift": -50}):
        assert within(normal_ranks(rng, 1000, **error), 0.2) == "fail"
    two_points = rng.binomial(DRAWS, stats.norm.cdf(rng.choice([-1, 1], 1000)))
    assert within(two_points, 0.2) == "fail"
