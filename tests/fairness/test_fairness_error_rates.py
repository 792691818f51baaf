"""Small, seeded versions of benchmarks/dice_error_rates.py. Each allows three standard errors."""

import math
from dataclasses import replace

import numpy as np
import pytest

import pyanalysis
from pyanalysis.counts import fair_shares
from pyanalysis.fairness import anytime
from pyanalysis.fairness.rule import Rule
from pyanalysis.fairness.simulate import first_verdicts, power

D6 = np.full(6, 1 / 6)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def shares(ratios):
    return np.array(fair_shares(ratios).shares)


def noise(chance, runs):
    return 3 * math.sqrt(chance * (1 - chance) / runs)


def ever(rule, truth, claim, rolls, runs, rng):
    return np.isfinite(first_verdicts(rule, truth, claim, np.arange(10, rolls + 1, 10), runs, rng))


@pytest.mark.parametrize(
    ("rule", "rolls"),
    [
        (Rule(shares("d2")), 2000),
        (Rule(D6), 1000),
        (Rule(shares("d20")), 300),
        (Rule(shares("2d6")), 400),
        (Rule(shares("1:999"), is_rate=True), 10_000),
        (Rule(D6, suspect=5), 500),
        (Rule(shares("1:4"), is_rate=True, direction="low"), 1000),
    ],
    ids=["d2", "d6", "d20", "2d6", "rare", "face", "direction"],
)
def test_peeking_accuses_few_fair_dice(rule, rolls, rng):
    assert ever(rule, rule.shares, "biased", rolls, 400, rng).mean() <= 0.05 + noise(0.05, 400)


def test_few_bags_of_fair_dice_hold_an_accusation(rng):
    bags = ever(Rule(D6, among=100), D6, "biased", 300, 100 * 100, rng).reshape(100, 100)
    assert bags.any(axis=1).mean() <= 0.05 + noise(0.05, 100)


def test_peeking_accuses_few_fair_pairs_of_rates(rng):
    rules = [Rule(shares(ratios), is_rate=True) for ratios in ("1:1", "20:403")]
    paths = [rng.multinomial(10, rule.shares, (400, 50)).cumsum(axis=1) for rule in rules]
    together = sum(rule.log_evidence(path) for rule, path in zip(rules, paths, strict=True))
    assert (together >= math.log(20)).any(axis=1).mean() <= 0.05 + noise(0.05, 400)


def test_a_coin_just_outside_the_tolerance_is_seldom_called_fair(rng):
    rule = Rule(shares("d2"), tolerance=0.1)
    assert ever(rule, rule.shares, "fair", 5000, 400, rng).mean() > 0.9
    assert ever(rule, [0.55001, 0.44999], "fair", 5000, 400, rng).mean() <= 0.05 + noise(0.05, 400)


def test_a_die_just_outside_the_tolerance_is_seldom_inside_it_at_a_planned_look(rng):
    counts = rng.multinomial(20_000, [1.1001 / 6] + [(6 - 1.1001) / 30] * 5, 10_000)
    inside = Rule(D6, tolerance=0.1, planned=True).is_within_tolerance(counts)
    assert inside.mean() == pytest.approx(0.05, abs=noise(0.05, 10_000))


@pytest.mark.parametrize(("sides", "median"), [(2, 1000), (6, 9500)])
def test_half_of_fair_dice_are_called_fair_by_the_reference_number_of_rolls(sides, median, rng):
    rule = Rule(shares(f"d{sides}"), tolerance=0.1)
    assert ever(rule, rule.shares, "fair", median, 300, rng).mean() >= 0.5 - noise(0.5, 300)


@pytest.mark.parametrize(
    ("truth", "rolls", "expected"),
    [
        (D6 + 0.05 * np.array([-1, 0, 0, 0, 0, 1]), 1000, 0.90),
        (shares([3246, 3449, 2897, 2841, 3635, 3932]), 2000, 0.84),
        (shares([53222, 52118, 52465, 52338, 52244, 53285]), 315_672, 0.76),
    ],
)
def test_power_matches_the_reference_values(truth, rolls, expected, rng):
    assert power(Rule(D6), truth, "biased", rolls, 1000, rng) == pytest.approx(
        expected, abs=noise(expected, 1000)
    )


def test_the_mean_roll_stays_inside_its_interval(rng):
    values, truth = np.arange(1.0, 7), shares("1:1:1:1:1:5")
    paths = rng.multinomial([30, 970], truth, (40, 2)).cumsum(axis=1)
    intervals = anytime.mean_interval(paths, values, 0.05)
    missed = (intervals[..., 0] > truth @ values) | (intervals[..., 1] < truth @ values)
    assert missed.any(axis=1).mean() <= 0.05 + noise(0.05, 40)
    standard_error = math.sqrt((truth @ values**2 - (truth @ values) ** 2) / 1000)
    assert np.ptp(intervals[:, -1], axis=1).mean() < 2 * 4 * standard_error


@pytest.mark.parametrize("options", [{"sides": 2}, {"fair": "20%", "bias": "-25%", "direction": "low"}])
def test_a_plan_has_the_power_that_it_promises(options, rng):
    plan = pyanalysis.plan(**options, simulations=600, seed=0)
    rule, truth, claim = plan.scenario.rule, plan.scenario.truth, plan.claim
    planned = replace(rule, planned=True)
    powers = [
        ever(rule, truth, claim, plan.rolls, 600, rng).mean(),
        power(rule, truth, claim, plan.needed["one_look"], 600, rng),
        power(planned, truth, claim, plan.needed["planned"], 600, rng),
    ]
    # The plan and its check each have the error of 600 runs.
    assert powers == pytest.approx([0.8] * 3, abs=noise(0.8, 300))
