import json
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import binom

import pyanalysis
from pyanalysis.validation.battery.kernels import bets
from pyanalysis.validation.battery.kernels.changes import CUTS, Changes

quick = partial(pyanalysis.battery, only="dirichlet", chains=2000, seed=0)


def exact(target, rng, points):
    return target.draw(rng, len(points))


@pytest.mark.parametrize("chance", [0.5, 0.1, 0.001])
def test_a_fair_bet_gains_nothing_on_average(chance):
    """By enumeration, for a change of −1 that is rare and one the other way that is small."""
    size, gain = 300, chance / (1 - chance)
    losses = np.arange(size + 1)
    wealth = bets.log_wealth((size - losses) * gain - losses, (size - losses) * gain**2 + losses)
    assert np.exp(wealth + binom.logpmf(losses, size, chance)).sum() <= 1


@settings(max_examples=30, derandomize=True, deadline=None)
@given(arrays(np.float32, (2, 2, 7), elements=st.integers(-16, 16).map(lambda it: it / 4)))
def test_the_totals_are_those_of_brute_force(scores):
    before, after = (np.stack([z, z**2, *(z < cut for cut in CUTS)], axis=1) for z in scores)
    changes = Changes.between(*scores)
    expected = np.sum([before, after - before, (after - before) ** 2], axis=-1)
    np.testing.assert_allclose([changes.starts, changes.sums, changes.squares], expected, atol=1e-3)


def test_planted_bugs_fail(planted):
    """The subtlest need the whole battery, and are left to the benchmark."""
    subtle = {"A biased choice along the trajectory", "A second try after a rejection"}
    for name in planted.WRONG.keys() - subtle:
        chains = 20_000 if "0.95" in name else 4000
        only = "skewed" if "Metropolis" in name else "dirichlet"
        assert quick(planted.WRONG[name], only=only, chains=chains).verdict == "fail", name


def test_right_kernels_do_not_fail(planted):
    for name, kernel in planted.RIGHT.items():
        verdict = quick(kernel, only=["mixture", "banana"], chains=4000).verdict
        assert verdict == "pass" or (verdict == "inconclusive" and ("times" in name or "Rare" in name)), name


def test_a_pass_would_have_caught_what_it_says(planted):
    """Twenty runs at 95% power miss more than four times with probability 0.003."""
    said = quick(planted.random_walk).to_dict()["targets"]["dirichlet"]

    def walk(target, rng, points, power=1.0, shift=0.0):
        new = points + 2.4 / 5**0.5 * target.scale * rng.standard_normal(points.shape)
        change = target.log_density(new - shift) - target.log_density(points - shift)
        return planted.accepted(rng, power * change, new, points)

    shift = np.eye(5)[0] * said["least_shift"] * pyanalysis.target("dirichlet").pilot[:, 0].std()
    for error in ({"power": 1 - said["resolution"]}, {"power": 1 + said["resolution"]}, {"shift": shift}):
        assert sum(quick(partial(walk, **error), seed=seed).verdict == "fail" for seed in range(20)) >= 16


@pytest.mark.parametrize(
    ("kernel", "verdict", "words"),
    [
        (lambda target, rng, x: x, "inconclusive", "hardly moves (0 sd in 5 steps)"),
        (lambda target, rng, x: x.astype("f4"), "inconclusive", "hardly moves (0 sd"),
        (lambda target, rng, x: x + rng.normal(0, 1e-3, x.shape), "inconclusive", "hardly moves (0.002"),
        (lambda target, rng, x: rng.permutation(x), "inconclusive", "changes the order"),
        (lambda target, rng, x: target.draw(np.random.default_rng(0), len(x)), "inconclusive", "fixed seed"),
        (lambda target, rng, x: x + np.random.default_rng(0).normal(size=x.shape), "fail", "fixed seed"),
        (lambda target, rng, x: np.vstack([x[1:], x[:1] * np.nan]), "fail", "NaN or infinity in 1 of 1,000"),
        (
            lambda target, rng, x: np.vstack([target.draw(rng, len(x) - 1), [99] * 5]),
            "fail",
            "next to no mass",
        ),
        (lambda target, rng, x: np.copyto(x, target.draw(rng, len(x))) or x, "pass", "keeps exact draws"),
        (lambda target, rng, x: np.copyto(x, 1.2 * target.draw(rng, len(x))) or x, "fail", "lower the log"),
        (lambda target, rng, x: exact(target, rng, x).astype("f4"), "pass", "would have caught"),
    ],
)
def test_odd_kernels(kernel, verdict, words):
    result = quick(kernel)
    assert result.verdict == verdict
    assert words in " ".join(repr(result).split())


@pytest.mark.parametrize("precision", ["f8", "f4"])
def test_a_shuffle_cannot_pass_a_slow_and_wrong_kernel(planted, precision):
    def shuffled(target, rng, points):
        ends = planted.random_walk(target, rng, points, bug="power", size=0.05)
        return rng.permutation(ends).astype(precision)

    assert quick(shuffled).describe().headline.startswith("INCONCLUSIVE")
    assert "order of the rows" in quick(shuffled).targets["dirichlet"].doubts[0]


def test_a_move_that_is_picked_for_a_whole_call_gets_tried(planted):
    """One call in ten is wrong. All 100 miss it with probability 3e-5, where 5 calls would with 0.6."""

    def mixture(target, rng, points):
        return 1.5 * points if rng.random() < 0.1 else planted.random_walk(target, rng, points)

    for seed in range(5):
        assert quick(mixture, only="normal-1", chains=20_000, seed=seed).verdict != "pass"


def test_a_kernel_inside_a_package(tmp_path):
    (package := tmp_path / "own_samplers").mkdir()
    (package / "__init__.py").write_text("from .step import step")
    (package / "parts.py").write_text("def fresh(target, rng, size): return target.draw(rng, size)")
    (package / "step.py").write_text(
        "import own_samplers.parts\nfrom .parts import fresh\n"
        "def step(target, rng, points): return fresh(target, rng, len(points))"
    )
    assert quick(f"{package}/step.py:step", jobs=2).verdict == "pass"


def test_a_coordinate_that_is_left_out(planted):
    assert "never moved x[4], nor 1 other" in quick(planted.drifting_walk).describe().headline


def test_a_slow_kernel_gets_more_steps(planted):
    check = quick(partial(planted.random_walk, size=0.1)).targets["dirichlet"]
    assert (check.verdict, check.steps) == ("pass", 80)


def test_rows_that_share_random_numbers(planted):
    for part in ("uniform", "proposal"):
        result = quick(partial(planted.sharing_walk, shared=part), only="normal-1", chains=20_000)
        assert result.verdict == "inconclusive" and "share random numbers" in result.describe().headline
    assert quick(partial(planted.sharing_walk, shared="size")).verdict == "pass"

    def wrong(target, rng, points):
        return planted.langevin(target, rng, points, bug="unadjusted", size=rng.uniform(0.2, 1.8))

    assert quick(wrong, only="normal-1", chains=20_000).verdict == "fail"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"kernel": lambda target, rng, x: x.T}, r"shape \(2000, 5\), and gave the shape \(5, 2000\)"),
        ({"kernel": lambda target, rng, x: None}, "gave None"),
        ({"kernel": lambda target, rng, x: (x, 0.5)}, "gave a tuple"),
        ({"kernel": lambda target, rng, x: x + 0j}, "real numbers"),
        (
            {"kernel": lambda target, rng, x: 1 / 0},
            "On dirichlet, the kernel raised ZeroDivisionError at line",
        ),
        ({"kernel": lambda rng, target, x: x}, r"\(target, rng, points\)"),
        ({"kernel": lambda target, rng, size: 0}, "give it as --sampler"),
        ({}, "either --kernel"),
        ({"kernel": exact, "skip": "dirichlet"}, "no target to try"),
        ({"kernel": exact, "only": "funel"}, "no target named"),
        ({"kernel": exact, "chains": 10**7}, "--chains must be"),
        ({"kernel": exact, "resolution": 0.1}, "goes with --sampler"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(pyanalysis.InputError, match=words):
        quick(**options)


def test_one_budget_and_one_stream_for_each_target():
    alone, together = quick(exact), quick(exact, only="skewed,dirichlet")
    assert alone.targets["dirichlet"].moved == together.targets["dirichlet"].moved
    assert sum(np.exp(-it.evidence.log_bar) for it in together.targets.values()) <= 0.001
    assert quick(exact, only="skewed,dirichlet", jobs=2).to_dict() == together.to_dict()


def test_assert_battery(planted):
    assert pyanalysis.assert_battery(kernel=exact, only="banana", seed=0).verdict == "pass"
    with pytest.raises(AssertionError, match="FAIL: your kernel is wrong on banana"):
        pyanalysis.assert_battery(kernel=planted.WRONG["No Hastings term"], only="banana", seed=0)


def test_the_command(cli, tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "def step(target, rng, points):\n"
        "    print('stepping')\n"
        "    factor = {'banana': 1.3, 'skewed': float('nan')}.get(target.name, 1)\n"
        "    return factor * target.draw(rng, len(points))\n"
    )
    words = (
        "--kernel",
        f"{file}:step",
        "--chains",
        2000,
        "--seed",
        0,
        "--only",
        "banana,skewed",
        "--only",
        "funnel",
    )
    status, out, _ = cli("battery", *words, "--json", "--report", tmp_path / "page.html")
    verdicts = {name: it["verdict"] for name, it in json.loads(out)["targets"].items()}
    assert (status, verdicts) == (1, {"funnel": "pass", "banana": "fail", "skewed": "fail"})
    page = (tmp_path / "page.html").read_text()
    assert page.count("<svg") == 2 and "What the steps do" in page
    assert len(cli("battery", *words, "--csv")[1].splitlines()) == 4
