"""The posterior check on draws whose truth we know. No Stan."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import pyanalysis
from pyanalysis import InputError
from pyanalysis.validation.posterior.scoring import scores

FOLETTA = np.array([166, 166, 164, 157, 161, 186])
NORMAL = {"mu": stats.norm(0, 1)}


def die_draws(shapes=FOLETTA + 1, size=1000, seed=0):
    return np.random.default_rng(seed).dirichlet(shapes, (4, size))


def judged(theta, **options):
    return pyanalysis.compare("dirichlet", "foletta", draws={"theta": theta}, seed=0, **options)


def normal_draws(seed=0, size=1000):
    return np.random.default_rng(seed).standard_normal((4, size))


def at_most(runs, rate):
    """A count that runs at this rate pass once in 10,000 tests."""
    return stats.binom.isf(1e-4, runs, rate)


def test_null_moments_match_integration():
    z = stats.norm.ppf((np.arange(2_000_000) + 0.5) / 2_000_000)
    assert scores.scores(z).mean(axis=1) == pytest.approx(scores.NULL_MEANS, abs=1e-6)
    assert scores.scores(z).var(axis=1) == pytest.approx(scores.NULL_VARIANCES, abs=1e-5)


@pytest.mark.parametrize(("shift", "width"), [(0, 1), (0.3, 0.8), (-0.5, 1.5), (1.5, 1), (0, 2)])
def test_shift_and_width_undo_the_clipping(shift, width):
    z = stats.norm.ppf((np.arange(200_000) + 0.5) / 200_000, shift, width)
    assert scores.shift_and_width(scores.scores(z).mean(axis=1)) == pytest.approx((shift, width), abs=0.002)


def test_exact_draws_pass_at_a_stated_resolution():
    result = judged(die_draws())
    assert result.verdict == "pass"
    # Independent draws give about (4.2 + 1.6) / sqrt(4000).
    assert 0.085 < result.resolution < 0.11
    assert "rules out" in repr(result)


def test_shifted_draws_fail_with_direction_and_size():
    theta = die_draws() + 0.3 * 0.0123 * np.array([-1, 0, 0, 0, 0, 1])
    result = judged(theta)
    assert result.verdict == "fail"
    assert result.cases[0].posterior.quantities[5].shift == pytest.approx(0.3, abs=4 / 4000**0.5)
    assert "dirichlet on foletta" in repr(result)
    assert any(f.startswith("theta[6] is 0.") and "sd too high" in f for f in result.cases[0].findings)


@pytest.mark.parametrize(("factor", "word"), [(0.85, "too narrow"), (1.15, "too wide")])
def test_a_wrong_width_fails(factor, word):
    mean = (FOLETTA + 1) / 1006
    result = judged(mean + factor * (die_draws() - mean))
    assert word in result.describe().headline
    assert result.cases[0].posterior.quantities[0].width == pytest.approx(factor, abs=4 * factor / 8000**0.5)


def test_the_wrong_prior_fails():
    assert judged(die_draws(FOLETTA + 60)).verdict == "fail"
    assert judged(die_draws(FOLETTA + 60), prior=60).verdict == "pass"


@pytest.mark.parametrize("value", [np.nan, np.inf, -0.1, 0.9])
def test_one_impossible_draw_fails(value):
    theta = die_draws()
    theta[2, 700, 3] = value
    result = judged(theta)
    assert result.verdict == "fail"
    assert "theta[4]" in repr(result)


def test_a_derived_quantity_sees_what_no_pair_shows():
    def parity(rng, size):
        x = rng.standard_normal((size, 3))
        x[:, 2] = np.copysign(x[:, 2], x[:, 0] * x[:, 1])
        return {"x": x}

    def independent(rng, size):
        return {"x": rng.standard_normal((size, 3))}

    product = {"product": lambda draws: draws["x"].prod(axis=1)}
    result = pyanalysis.check(independent, parity, derived=product, seed=0)
    assert result.verdict == "fail" and "product" in result.describe().headline
    assert pyanalysis.check(parity, parity, derived=product, resolution=0.1, seed=0).verdict == "pass"


def test_a_light_tail_is_named():
    u = stats.norm.cdf(normal_draws(size=5000))
    squeezed = np.where((u > 0.95) & (u < 0.97), 0.949, u)
    result = pyanalysis.check({"mu": stats.norm.ppf(squeezed)}, NORMAL, seed=0)
    assert result.verdict == "fail" and "pile up" in result.cases[0].doubts[0]
    lighter = np.where((u > 0.99) & (np.random.default_rng(1).random(u.shape) < 0.9), 1.98 - u, u)
    result = pyanalysis.check({"mu": stats.norm.ppf(lighter)}, NORMAL, seed=0)
    assert "upper tail of mu is too light" in result.describe().headline


def test_stuck_chains_are_inconclusive_and_copied_ones_fail():
    x = normal_draws()
    for draws, verdict, words in [
        (np.vstack([x[:3], np.full(1000, 0.3)]), "inconclusive", "chain 4 is stuck"),
        (0 * x, "inconclusive", "no chain ever moves"),
        (x[[0, 1, 1]], "fail", "chain 3 is a copy of chain 2"),
    ]:
        result = pyanalysis.check({"mu": draws}, NORMAL, seed=0)
        assert result.verdict == verdict and words in result.describe().headline


def test_weak_draws_are_inconclusive_unless_plainly_wrong():
    few = normal_draws(size=60)
    assert "ESS" in pyanalysis.check({"mu": few}, NORMAL, seed=0).cases[0].doubts[0]
    assert pyanalysis.check({"mu": few + 1}, NORMAL, seed=0).verdict == "fail"
    assert pyanalysis.check({"mu": few[:, :5]}, NORMAL, seed=0).verdict == "inconclusive"
    assert pyanalysis.check({"mu": normal_draws()}, NORMAL, resolution=0.03, seed=0).verdict == "inconclusive"


def test_disagreeing_chains_are_inconclusive():
    # Each chain keeps to the inner or the outer half of the distribution. Pooled, they are right.
    x = normal_draws().ravel()
    inner, outer = np.array_split(x[np.argsort(np.abs(x))], 2)
    chains = np.random.default_rng(1).permuted([inner, outer], axis=1)
    result = pyanalysis.check({"mu": chains}, NORMAL, seed=0)
    assert result.verdict == "inconclusive"
    assert any("R-hat" in doubt for doubt in result.cases[0].doubts)


@pytest.mark.parametrize(("count", "verdict"), [(2, "pass"), (10, "inconclusive")])
def test_more_than_the_odd_divergence_is_inconclusive(count, verdict):
    divergent = np.arange(4000).reshape(4, 1000) < count
    assert (
        pyanalysis.check({"mu": normal_draws(), "divergent__": divergent}, NORMAL, seed=0).verdict == verdict
    )


def test_the_stated_resolution_has_its_power_and_the_budget_holds():
    runs = 150
    resolution = pyanalysis.check({"mu": normal_draws()}, NORMAL, seed=0).resolution

    def failures(change):
        return sum(
            pyanalysis.check({"mu": change(normal_draws(i))}, NORMAL, seed=i).verdict == "fail"
            for i in range(runs)
        )

    assert failures(lambda x: x) <= at_most(runs, 0.001)
    for change in (lambda x: x + resolution, lambda x: x * (1 + resolution), lambda x: x * (1 - resolution)):
        assert runs - failures(change) <= at_most(runs, 0.05)


@pytest.mark.parametrize("digits", [6, 8, 12, 17])
def test_draws_printed_as_one_are_no_false_alarm(digits):
    theta = np.random.default_rng(0).beta(10.1, 0.1, 100_000)
    printed = np.array([float(f"{value:.{digits}g}") for value in theta]).reshape(4, -1)
    result = pyanalysis.compare("beta-binomial", "10/10", prior=(0.1, 0.1), draws=printed, seed=0)
    assert result.verdict == "pass"


def test_six_digits_suffice_for_1e8_rolls():
    counts = np.full(6, 10**8 // 6)
    theta = np.round(die_draws(counts + 1), 6)
    assert pyanalysis.compare("dirichlet", counts, draws=theta, seed=0).verdict == "pass"


def test_too_few_digits_never_pass():
    result = pyanalysis.check({"mu": np.round(0.4 * normal_draws())}, {"mu": stats.norm(0, 0.4)}, seed=0)
    assert result.verdict == "inconclusive"


@pytest.mark.parametrize(("rate", "verdict"), [(3, "pass"), (3.2, "fail")])
def test_a_discrete_reference(rate, verdict):
    result = pyanalysis.check(lambda rng, size: rng.poisson(rate, size), {"k": stats.poisson(3)}, seed=0)
    assert result.verdict == verdict


def test_vector_and_new_style_distributions():
    reference = {"x": stats.norm([0, 5], [1, 2]), "y": stats.Normal(mu=1, sigma=3)}

    def sampler(rng, size):
        return {"x": rng.normal([0, 5], [1, 2], (size, 2)), "y": rng.normal(1, 3, size)}

    result = pyanalysis.check(sampler, reference, resolution=0.1, seed=0)
    assert result.verdict == "pass"
    assert list(result.to_frame()["exact_sd"]) == [1, 2, 3]


def test_the_error_of_reference_draws_is_counted():
    # 40,000 draws against 1,000: taken as exact, the reference's own error would fail most runs.
    results = [
        pyanalysis.check({"mu": normal_draws(i, 10_000)}, {"mu": normal_draws(100 + i, 250)}, seed=i)
        for i in range(30)
    ]
    assert sum(result.verdict == "fail" for result in results) <= at_most(30, 0.001)
    assert min(result.resolution for result in results) > 5 / 1000**0.5


def test_a_draw_far_outside_the_reference_draws_is_no_pass():
    x = normal_draws()
    x[0, 5] = 1e6
    assert pyanalysis.check({"mu": x}, {"mu": normal_draws(1)}, seed=0).verdict == "inconclusive"


def test_a_run_draws_what_it_needs_and_stops_early_on_a_fault():
    def drawn(shift, resolution):
        result = pyanalysis.check(
            lambda rng, size: rng.normal(shift, 1, size), NORMAL, resolution=resolution, seed=0
        )
        return result.verdict, result.cases[0].posterior.draws, result.resolution

    verdict, coarse, reached = drawn(0, 0.04)
    assert verdict == "pass" and reached <= 0.04
    assert drawn(0, 0.01)[1] == pytest.approx(16 * coarse, rel=0.25)
    assert drawn(0.5, 0.001)[:2] == ("fail", 8000)  # one batch, and one to confirm it


def test_a_live_sampler_aims_for_what_stored_reference_draws_allow():
    def sampler(rng, size):
        return rng.normal(size=size)

    reference = {"mu": normal_draws(size=2500)}
    result = pyanalysis.check(sampler, reference, seed=0)
    assert result.verdict == "pass" and 0.05 < result.resolution < 0.08
    assert result.cases[0].posterior.draws < 50_000
    finer = pyanalysis.check(sampler, reference, resolution=0.01, seed=0)
    assert "the reference's draws allow" in finer.describe().headline
    assert finer.cases[0].posterior.draws < 50_000


def test_a_failure_that_fresh_runs_do_not_repeat_is_no_failure():
    calls = []

    def unlucky_at_first(rng, size):
        calls.append(size)
        return rng.normal(0.15 * (len(calls) <= 4), 1, size)

    assert pyanalysis.check(unlucky_at_first, NORMAL, seed=0).verdict != "fail"
    assert len(calls) >= 4 + 32


def test_an_unknown_count_of_divergences_says_so():
    result = pyanalysis.check({"mu": normal_draws()}, NORMAL, seed=0)
    assert "no record of divergences" in repr(result)
    assert result.to_dict()["cases"][0]["posterior"]["divergences"] is None
    flagged = {"mu": normal_draws(), "diverging": np.arange(4000).reshape(4, 1000) < 10}
    assert "10 divergent" in repr(pyanalysis.check(flagged, NORMAL, seed=0))


@pytest.mark.parametrize(
    ("shift", "width", "verdict"),
    [(0.06, 0.95, "pass"), (0.16, 1, "fail"), (0, 1.15, "fail"), (0.1, 1, "inconclusive")],
)
def test_a_tolerance_passes_what_is_shown_to_be_within_it(shift, width, verdict):
    result = pyanalysis.check(
        {"mu": shift + width * normal_draws(size=10_000)}, NORMAL, tolerance=0.1, seed=0
    )
    assert result.verdict == verdict
    held = np.diff(stats.norm.cdf(stats.norm.ppf([0.05, 0.95], shift, width)))[0]
    assert result.to_frame()["coverage_90"][0] == pytest.approx(held, abs=4 * (0.09 / 40_000) ** 0.5)
    assert "90% intervals hold" in result.describe().blocks[0]


def test_a_sampler_that_barely_mixes_is_given_up_on():
    def sticky(rng, size):
        return np.repeat(rng.standard_normal(size), 400)[:size]

    assert pyanalysis.check(sticky, NORMAL, seed=0).verdict == "inconclusive"


def test_the_assertion_says_what_is_wrong():
    with pytest.raises(AssertionError, match=r"FAIL: for your sampler, mu is .* too wide"):
        pyanalysis.assert_posterior(lambda rng, size: rng.normal(0, 1.2, size), NORMAL, seed=0)
    with pytest.raises(AssertionError, match="INCONCLUSIVE"):
        pyanalysis.assert_posterior({"mu": normal_draws(size=20)}, NORMAL, seed=0)


@pytest.mark.parametrize(
    ("sampler", "reference", "words"),
    [
        ({"nu": np.ones((4, 100))}, NORMAL, "lack mu"),
        (lambda rng, size: rng.random(size - 1), NORMAL, "asked for"),
        ({"mu": normal_draws()}, {"mu": stats.norm(0, -1)}, "NaN"),
        ({"mu": normal_draws()}, stats.norm(), "Name the reference"),
        (NORMAL, {"mu": normal_draws()}, "sampler comes first"),
        (lambda size: np.zeros(size), NORMAL, "generator and a size"),
        ({"p": die_draws()}, {"p": stats.dirichlet([2, 3])}, "For a joint one"),
        ({"mu": normal_draws()}, {"mu": stats.multivariate_normal([0, 0])}, "univariate"),
        ({"mu": normal_draws()}, {"mu": normal_draws(size=10)}, "1,000 draws"),
    ],
)
def test_bad_input(sampler, reference, words):
    with pytest.raises(InputError, match=words):
        pyanalysis.check(sampler, reference)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(centre=st.floats(-1e3, 1e3), power=st.integers(-3, 6))
def test_units_do_not_change_the_tests(centre, power):
    def t(centre, scale):
        result = pyanalysis.check(
            {"mu": centre + scale * normal_draws()}, {"mu": stats.norm(centre, scale)}, seed=0
        )
        return result.cases[0].posterior.quantities[0].t

    assert t(centre, 10.0**power) == pytest.approx(t(0, 1), abs=0.01)
