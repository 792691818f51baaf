"""Samplers unlike Stan's: correct ones must not fail, and wrong shapes and dependence must not pass."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import pyanalysis
from pyanalysis.planted_faults import misshapen
from pyanalysis.stats.mixing import batch_variances, echo_time
from pyanalysis.validation.posterior.scoring import regions

TRIALS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "correct_samplers.py"))
NORMAL = {"x": stats.norm()}


def checked(wrong, exact, size=4000, **options):
    draws = {"x": wrong(np.random.default_rng(0), size)}
    return pyanalysis.check(draws, lambda rng, size: {"x": exact(rng, size)}, seed=0, **options)


@pytest.mark.parametrize("family", TRIALS["WELL_MIXED"])
def test_correct_draws_that_mix_pass(family):
    # Up to one run in fifty is inconclusive, so a family gets two.
    verdicts = [TRIALS["run"](family, seed)[0] for seed in range(2)]
    assert "pass" in verdicts and "fail" not in verdicts


@pytest.mark.parametrize("family", TRIALS["BADLY_MIXED"])
def test_correct_draws_that_mix_badly_do_not_fail(family):
    runs = 1 if "live" in family else 8
    assert "fail" not in [TRIALS["run"](family, seed)[0] for seed in range(runs)]


def test_a_gross_error_fails_although_the_draws_mix_slowly():
    walkers = TRIALS["ensemble"](np.random.default_rng(0)).reshape(-1, 2)
    result = pyanalysis.check({"x": walkers + np.array([0, 0.6])}, TRIALS["PLANE"], seed=0)
    assert result.verdict == "fail" and "x[2] is 0." in result.describe().headline


@pytest.mark.parametrize(("walkers", "rho"), [(4, 0.5), (32, 0.9), (500, 0.8)])
def test_the_echo_of_interleaved_chains_gives_their_autocorrelation_time(walkers, rho):
    series = TRIALS["autoregressive"](np.random.default_rng(0), rho, (walkers, 200_000 // walkers)).T.ravel()
    time = (1 + rho) / (1 - rho)
    # Sokal's variance of the estimate, over the three times that stand above the noise.
    assert echo_time(series[None])[0] == pytest.approx(time, rel=4 * np.sqrt(12 * time / series.size))


def test_batch_variances_match_a_plain_loop():
    series = np.random.default_rng(0).normal(size=(2, 120))
    by_hand = [[np.var(row.reshape(n, -1).mean(axis=1), ddof=1) * 120 / n for row in series] for n in (3, 8)]
    assert batch_variances(series, [3, 8]) == pytest.approx(np.array(by_hand))


def test_the_signed_root_is_scipys_g_test():
    root = regions.signed_root(np.array(0.02), np.array(500), np.array(0.05), np.array(2000))
    g = stats.chi2_contingency([[10, 490], [100, 1900]], correction=False, lambda_=0).statistic
    assert root == pytest.approx(-np.sqrt(g))


@pytest.mark.parametrize(
    ("wrong", "exact", "words"),
    [
        (
            misshapen.correlated(-0.95),
            misshapen.correlated(0.95),
            r"their correlation is about -0\.9\d+, and should be 0\.9",
        ),
        (misshapen.correlated(0.9), misshapen.correlated(0.93), r"between x\[1\] and x\[2\] is wrong"),
        (misshapen.shuffled_funnel, misshapen.funnel, r"x\[1\] with x\[2\]'s distance from its median"),
        (misshapen.without_its_middle, misshapen.normal, "wrong shape: the range from"),
        (misshapen.d20_with_a_face_skipped, misshapen.d20, "the value 9 holds no draws"),
        (misshapen.normal, misshapen.with_far_mode(0.01, 20), "upper tail of x is too light"),
        (misshapen.no_event, misshapen.rare_event, "from 1 up, it holds no draws"),
    ],
)
def test_a_failure_says_where_the_shape_is_wrong(wrong, exact, words):
    assert re.search(words, checked(wrong, exact).cases[0].findings[0])


def test_one_wrong_pair_is_found_among_many_parameters():
    def independent(rng, size):
        return rng.normal(size=(size, 150))

    def linked(rng, size):
        x = independent(rng, size)
        x[:, 140] = 0.3 * x[:, 6] + np.sqrt(0.91) * x[:, 140]
        return x

    reference = {"x": independent(np.random.default_rng(1), 4000)}
    result = pyanalysis.check({"x": linked(np.random.default_rng(0), 2000)}, reference, seed=0)
    assert "between x[7] and x[141]" in result.describe().headline


def test_a_lost_constraint_on_many_parameters_is_found():
    def summing_to_zero(rng, size):
        x = rng.normal(size=(size, 40))
        return x - x.mean(axis=1, keepdims=True)

    result = checked(
        lambda rng, size: rng.permuted(summing_to_zero(rng, size), axis=0), summing_to_zero, 1000
    )
    assert result.verdict == "fail" and "taken together" in result.describe().headline


def test_a_constant_must_be_right():
    def reference(rng, size):
        return np.column_stack([rng.normal(size=size), np.ones(size)])

    assert checked(lambda rng, size: reference(rng, size) * [1, 1 + 1e-7], reference).verdict == "pass"
    assert checked(lambda rng, size: reference(rng, size) * [1, 1.001], reference).verdict != "pass"


@pytest.mark.parametrize("shape", [(4, 1000), (4000,)])
def test_clipped_draws_do_not_pass_for_resampled_ones(shape):
    clipped = np.random.default_rng(0).normal(size=shape).clip(-2.2, 2.2)
    result = pyanalysis.check({"x": clipped}, NORMAL, seed=0)
    assert result.verdict != "pass" and "pile up" in repr(result)


def test_whole_numbers_are_not_taken_for_rounded_ones():
    capped = np.random.default_rng(0).integers(1, 13, (4, 1000)).clip(max=10)
    assert pyanalysis.check({"k": capped}, {"k": stats.randint(1, 13)}, seed=0).verdict == "fail"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(start=st.floats(0, 1), seed=st.integers(0, 1000))
def test_no_hole_as_large_as_a_pass_states_can_pass(start, seed):
    uniform = np.random.default_rng(seed).random((4, 1000))
    tail, anywhere = (
        pyanalysis.check({"x": stats.norm.ppf(uniform)}, NORMAL, seed=0).cases[0].posterior.largest_unseen
    )
    assert tail < 0.005 and anywhere < 0.02
    for low, size in [(start * (1 - anywhere), anywhere), (0, tail), (1 - tail, tail)]:
        rest = uniform * (1 - size)
        holed = stats.norm.ppf(rest + size * (rest >= low))
        assert pyanalysis.check({"x": holed}, NORMAL, seed=0).verdict != "pass"
