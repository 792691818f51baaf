"""Error rates and power of `dice`, `rate` and `plan`, by seeded simulation of the code that judges real data.

Run: .venv/bin/python benchmarks/dice_error_rates.py [SEED]
"""

import math
import sys
import time
from dataclasses import replace

import numpy as np
from scipy.special import chdtri

import pyanalysis
from pyanalysis.counts import fair_shares, read_dice
from pyanalysis.fairness import order
from pyanalysis.fairness.rule import RISK, Rule
from pyanalysis.fairness.simulate import first_verdicts, power, quantile, rolls_for_one_look

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 0
rng = np.random.default_rng(SEED)


def equal(sides):
    return np.full(sides, 1 / sides)


def numbered(sides, **options):
    """The rule for a die that can roll low or high."""
    return Rule(equal(sides), values=np.arange(1.0, sides + 1) if sides > 2 else None, **options)


def rate(chance):
    return np.array([chance, 1 - chance])


def every_ten(rolls):
    return np.arange(10, rolls + 1, 10)


def paths(truth, rolls, runs):
    """Counts at every tenth roll, by run, look and face."""
    return rng.multinomial(10, truth, (runs, rolls // 10)).cumsum(axis=1)


def ever(rule, truth, claim, rolls, runs):
    return np.isfinite(first_verdicts(rule, truth, claim, every_ten(rolls), runs, rng))


def chi_square_accuses(counts, shares):
    expected = counts.sum(axis=-1, keepdims=True) * shares
    return ((counts - expected) ** 2 / expected).sum(axis=-1) >= chdtri(shares.size - 1, RISK)


def share(happened, runs=None):
    """A share of runs, with its standard error."""
    mean, runs = np.mean(happened), runs or np.size(happened)
    return f"{mean:.1%} ± {math.sqrt(mean * (1 - mean) / runs):.1%}"


def table(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def false_accusations():
    table(
        "Fair dice ever called biased, looking every 10 rolls (at most 5%)",
        "Case",
        "Rolls",
        "Ours",
        "Chi-square",
    )
    cases = {
        "d2": (Rule(equal(2)), 2000),
        "d6": (numbered(6), 2000),
        "d20": (numbered(20), 2000),
        "2d6": (Rule(np.array(fair_shares("2d6").shares), values=np.arange(2.0, 13)), 2000),
        "rate 1/1000": (Rule(rate(0.001), is_rate=True), 20_000),
        "d6, --face 6": (numbered(6, suspect=5), 2000),
        "rate 1/5, --direction low": (Rule(rate(0.2), is_rate=True, direction="low"), 2000),
    }
    for name, (rule, rolls) in cases.items():
        chi_square = chi_square_accuses(paths(rule.shares, rolls, 1000), rule.shares).any(axis=1)
        row(name, f"{rolls:,}", share(ever(rule, rule.shares, "biased", rolls, 2000)), share(chi_square))

    bags = np.array([ever(numbered(6, among=100), equal(6), "biased", 1000, 100) for _ in range(400)])
    chi_square = [chi_square_accuses(paths(equal(6), 1000, 100), equal(6)).any() for _ in range(20)]
    row("any of a bag of 100 d6", "1,000", share(bags.any(axis=1)), share(chi_square))

    rules = [Rule(rate(chance), is_rate=True) for chance in (1 / 2, 20 / 423)]
    together = sum(rule.log_evidence(paths(rule.shares, 1000, 500)) for rule in rules) >= math.log(1 / RISK)
    row("rates 1/2 and 20/423 combined", "1,000", share(together.any(axis=1)), "")


def false_streaks():
    table("Independent rolls ever said to depend on the last, up to 500 rolls (at most 5%)", "Die", "Ours")
    for name, truth in {
        "fair d2": equal(2),
        "fair d6": equal(6),
        "d6 with 30% sixes": [0.14] * 5 + [0.3],
    }.items():
        shares = equal(len(truth))
        found = [
            any(
                order.examine_order(log[:rolls], shares, 1 / RISK).depends_on_last_roll
                for rolls in every_ten(500)
            )
            for log in rng.choice(shares.size, (100, 500), p=truth)
        ]
        row(name, share(found))


def fair_verdicts():
    table(
        "Ever called fair to within 10%, looking every 10 rolls (at most 5% of dice just outside)",
        *(
            "Die",
            "Rolls",
            "Fair dice",
            "One face 10.01% high",
            "10.01% low",
            "Median rolls",
            "Target",
            "Planned",
        ),
    )
    for sides, rolls, runs, target in (
        (2, 5000, 1000, 1000),
        (6, 25_000, 500, 9500),
        (20, 100_000, 150, 51_000),
    ):
        rule = numbered(sides, tolerance=0.1)
        first = first_verdicts(rule, rule.shares, "fair", every_ten(rolls), runs, rng)
        wrong = [ever(rule, loaded(sides, bias), "fair", rolls, runs) for bias in (0.1001, -0.1001)]
        planned = rolls_for_one_look(replace(rule, planned=True), rule.shares, "fair", 0.5, 2000, rng)
        counts = (f"{count:,}" for count in (quantile(first, 0.5), target, planned))
        row(f"d{sides}", f"{rolls:,}", share(np.isfinite(first)), *map(share, wrong), *counts)


def loaded(sides, bias):
    """The last face moved by `bias` of its share."""
    last = (1 + bias) / sides
    return np.append(np.full(sides - 1, (1 - last) / (sides - 1)), last)


def planned_accusations():
    table("Fair dice called biased at one planned look (at most 5%)", "Case", "Rolls", "Ours", "Chi-square")
    cases = {
        "rate 1/1000": (rate(0.001), 500),
        "d6": (equal(6), 12),
        "d20": (equal(20), 20),
        "2d20kh1": (np.array(fair_shares("2d20kh1").shares), 30),
        "d6, many rolls": (equal(6), 3000),
    }
    for name, (shares, rolls) in cases.items():
        counts = rng.multinomial(rolls, shares, 100_000)
        ours = Rule(shares, planned=True).is_biased(counts)
        row(name, f"{rolls:,}", share(ours), share(chi_square_accuses(counts, shares)))


def powers():
    table("Biased dice called biased at one look", "Die", "Rolls", "Ours", "Target", "Planned", "Chi-square")
    wolf, labby = (np.array(read_dice(name).items[0].counts) for name in ("wolf-white", "labby"))
    cases = {
        "faces 1 and 6 moved by 0.05": (equal(6) + 0.05 * np.array([-1, 0, 0, 0, 0, 1]), 1000, "90%"),
        "Wolf's white die": (wolf / wolf.sum(), 2000, "84%"),
        "Labby's dice": (labby / labby.sum(), 315_672, "76%"),
    }
    runs = 10_000
    for name, (truth, rolls, target) in cases.items():
        free, planned = (
            power(numbered(6, planned=way), truth, "biased", rolls, runs, rng) for way in (False, True)
        )
        chi_square = chi_square_accuses(rng.multinomial(rolls, truth, runs), equal(6))
        row(name, f"{rolls:,}", share(free, runs), target, share(planned, runs), share(chi_square))


def plans():
    table(
        "Plans for 80% power, beside runs that look every 10 rolls (within 10%)",
        "Plan",
        "Rolls",
        "Simulated",
        "Ratio",
    )
    cases = [
        {"sides": 2},
        {"sides": 6},
        {"sides": 6, "bias": "40%"},
        {"sides": 20, "bias": "100%"},
        {"fair": "2d6", "bias": "50%", "face": 7},
        {"fair": "20%", "actual": "15%", "direction": "low"},
        {"fair": "1/1000", "bias": "100%"},
    ]
    for options in cases:
        plan = pyanalysis.plan(**options, seed=SEED)
        asked = plan.scenario
        first = first_verdicts(
            asked.rule, asked.truth, asked.claim, every_ten(2 * plan.rolls), 1000, rng, enough=0.8
        )
        simulated = quantile(first, 0.8)
        name = " ".join(f"--{option} {value}" for option, value in options.items())
        row(name, f"{plan.rolls:,}", f"{simulated:,}", f"{plan.rolls / simulated:.2f}")


if __name__ == "__main__":
    for part in (false_accusations, false_streaks, planned_accusations, fair_verdicts, powers, plans):
        part()
        print(f"\n({time.process_time():.0f} s of CPU so far, seed {SEED})")
