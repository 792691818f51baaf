"""Error rates and power for low rolls, collections, `versus`, `payout`, pity and `assert_fair`.

Every run looks again and again, and counts as wrong if any look is.
Run: .venv/bin/python benchmarks/question_error_rates.py [SEED [PART]]
"""

import math
import sys
import time

import numpy as np
from dice_error_rates import SEED, equal, ever, numbered, rng, row, share, table
from scipy.optimize import brentq
from scipy.special import softmax

import pyanalysis
from pyanalysis.counts import Runs
from pyanalysis.fairness import anytime, lean, mixture
from pyanalysis.fairness.comparisons import two_rates
from pyanalysis.fairness.comparisons.pair import Pair
from pyanalysis.fairness.dice import collection
from pyanalysis.fairness.payouts.payout import tallied
from pyanalysis.fairness.payouts.rule import WAYS, PayoutRule
from pyanalysis.fairness.rates.pity import chosen_pity
from pyanalysis.fairness.rates.pulls import Pulls
from pyanalysis.fairness.rule import Rule
from pyanalysis.fairness.simulate import first_verdicts, power

RUNS = 2000
BAR = math.log(20)
PRIZES = np.array([0, 1, 2, 5, 20, 100.0])
CHANCES = np.array([0.729, 0.15, 0.08, 0.03, 0.008, 0.003])  # a return of 92%


def in_parts(function, array, parts=100):
    return np.concatenate([function(part) for part in np.array_split(array, parts)])


def low_rolls():
    table("Ever said to roll low, in 2,000 rolls (at most 5%)", "Die", "Wrong")
    low = numbered(20, direction="low")
    row("fair d20, --direction low", share(ever(low, equal(20), "biased", 2000, RUNS)))
    extremes = np.array([0.5, *[0] * 18, 0.5])
    row("d20 of only 1 and 20, --direction low", share(ever(low, extremes, "biased", 2000, RUNS)))
    planned = power(numbered(20, direction="low", planned=True), equal(20), "biased", 300, 100_000, rng)
    row("fair d20, --direction low --planned, one look", share(planned, 100_000))

    table(
        "A d20 with a mean of 9.45, caught at one look",
        "Shares",
        "Rolls",
        "Default",
        "--direction low",
        "Mixture",
    )
    faces = np.arange(1, 21)
    tilt = brentq(lambda t: softmax(t * faces) @ faces - 9.45, -1, 0)
    for name, truth in {
        "tilted": softmax(tilt * faces),
        "1 to 10 up by 21%": np.repeat([0.0605, 0.0395], 10),
    }.items():
        for rolls in (300, 500):
            rules = (numbered(20), low, Rule(equal(20)))
            row(
                name,
                rolls,
                *(share(power(rule, truth, "biased", rolls, 10_000, rng), 10_000) for rule in rules),
            )


def collections():
    table("Bags of 12 d6, looking every 25 rolls a die up to 500 (at most 5%)", "Claim", "Wrong")
    rule = numbered(6)
    # Some dice are rolled far more than others.
    bags = rng.multinomial(np.repeat([5, 25, 45], 4), rule.shares, (RUNS, 20, 12)).cumsum(axis=1)

    def together(counts):
        uneven = mixture.log_fair_factors(counts, mixture.priors(rule.shares)).sum(axis=-2)
        leaning = lean.log_factors(counts, rule.shares, rule.values, None).sum(axis=-2)
        return collection.log_evidence(rule.log_evidence(counts), uneven, leaning)

    row("Fair dice: any accusation", share((in_parts(together, bags) >= BAR).any(axis=1)))

    def accused_beside_a_loaded_brand(counts):
        """Of four brands, the three fair ones. Each die is taken as accusable, which can only add errors."""
        brands = np.stack([together(counts[..., start:9:3, :]) for start in range(3)], axis=-1)
        dice = rule.log_evidence(counts[..., :9, :])
        return (brands >= BAR + math.log(4)).any(axis=(1, 2)) | (dice >= BAR + math.log(12)).any(axis=(1, 2))

    row(
        "One brand of four is loaded: any other accusation",
        share(in_parts(accused_beside_a_loaded_brand, bags)),
    )
    ends = in_parts(lambda counts: anytime.mean_interval(counts, rule.values, 0.05 / 12), bags[:, 1::3])
    row(
        "Any die's mean is outside its interval",
        share(((ends[..., 0] > 3.5) | (ends[..., 1] < 3.5)).any(axis=(1, 2))),
    )


def arms(rates, looks, steps):
    """Hits and trials by run, look and arm. `steps` gives the next trials from the rates so far."""
    hits, trials = np.zeros((2, RUNS, looks + 1, 2), dtype=int)
    for look in range(looks):
        more = steps(hits[:, look] / np.maximum(trials[:, look], 1))
        trials[:, look + 1], hits[:, look + 1] = (
            trials[:, look] + more,
            hits[:, look] + rng.binomial(more, rates, (RUNS, 2)),
        )
    return hits[:, 1:].astype(float), trials[:, 1:].astype(float)


def ruled_out(hits, trials, rates):
    """Whether the true difference is. Its evidence is at most that against the true pair, which is cheap."""
    pair = np.broadcast_to(rates, hits.shape)
    found = in_parts(
        lambda i: two_rates.log_evidence_against(hits[i], trials[i])(pair[i]) >= BAR, np.arange(RUNS)
    )
    found[found] = two_rates.log_evidence(hits[found], trials[found], shift=rates[1] - rates[0]) >= BAR
    return found.any(axis=1)


def versus():
    table("versus, over 100 looks (at most 5%)", "Claim", "Trials", "Wrong")
    ways = {
        "20 a look each": lambda seen: np.array([20, 20]),
        "100 and 5 a look": lambda seen: np.array([100, 5]),
        "40 to the one that is behind, and 1": lambda seen: np.where(
            seen == seen.min(axis=1, keepdims=True), 40, 1
        ),
    }
    for name, steps in ways.items():
        for rates in ([0.01, 0.01], [0.2, 0.2], [0.5, 0.5], [0.2, 0.15]):
            claim = (
                f"different, at {rates[0]:.0%}" if rates[0] == rates[1] else "the interval, at 20% and 15%"
            )
            row(claim, name, share(ruled_out(*arms(rates, 100, steps), rates)))
        hits, trials = arms([0.4, 0.4801], 100, steps)
        within = in_parts(
            lambda i, h=hits, n=trials: two_rates.are_within(h[i, 4::5], n[i, 4::5], 0.2, 0.05),
            np.arange(RUNS),
        )
        row("same to within 20%, when 20.02% apart (20 looks)", name, share(within.any(axis=1)))
    dice = (
        rng.multinomial([200, 40], [0.3, 0.1, 0.1, 0.1, 0.1, 0.3], (RUNS, 10, 2)).cumsum(axis=1).astype(float)
    )
    values = np.arange(1.0, 7)
    wrong = in_parts(lambda counts: Pair(counts, values).is_different, dice, 1000)
    row("different, for two equally loaded d6 (10 looks)", "200 and 40 a look", share(wrong.any(axis=1)))
    ends = in_parts(lambda counts: Pair(counts, values).mean_interval(), dice)
    row(
        "the interval for their means (10 looks)",
        "200 and 40 a look",
        share((ends.prod(axis=-1) > 0).any(axis=1)),
    )

    table("20% against 15%, called different at one look", "Trials", "From totals")
    for trials in ([2000, 2000], [10_000, 1000]):
        hits = rng.binomial(trials, [0.2, 0.15], (RUNS, 2))
        row(
            trials,
            share(
                in_parts(
                    lambda part, n=trials: two_rates.log_evidence(part, np.broadcast_to(n, part.shape)), hits
                )
                >= BAR
            ),
        )


def machine(scale):
    return np.append(1 - scale * CHANCES[1:].sum(), scale * CHANCES[1:])


def doubling(won):
    """Double the bet after each loss."""
    spins = np.arange(won.size)
    last_win = np.maximum.accumulate(np.where(won > 0, spins, -1))
    return np.append(1, 2.0 ** np.minimum(spins - last_win, 12)[:-1])


def interval_misses(rule, by_size):
    counts = by_size.sum(axis=-2)
    ends = (rule.log_overall(way, rule.fair, counts, by_size) + math.log(part) for way, part in WAYS.items())
    return np.maximum(*ends) >= BAR


def unequal_returns():
    stakes = np.array([0.2, 0.5, 1, 2, 5])
    base = np.array([0.75, 0.15, 0.07, 0.03]), np.array([0, 2, 4, 8.0])  # a return of 82%

    def spins(extra, most, spins_a_look):
        """`extra` gives the amounts that a stake may win besides, with their chances."""
        cells = [
            (stake, prize + bonus / stake, chance * its_chance)
            for stake in stakes
            for chance, prize in zip(*base, strict=True)
            for bonus, its_chance in extra(stake)
        ]
        bets, won, chances = np.transpose(cells)
        prizes = np.unique(won)
        # The first spin sets the sizes, and is then taken out again.
        each = np.array(
            [
                [
                    tallied(np.array([first, bet]), np.array([0, x]), prizes)[1]
                    - tallied(np.array([first]), np.zeros(1), prizes)[1]
                    for bet, x in zip(bets, won, strict=True)
                ]
                for first in stakes
            ]
        )
        rule = PayoutRule(prizes, float(chances @ (bets * won) / (chances @ bets)), most)
        found = []
        for run in range(RUNS):
            counts = rng.multinomial(spins_a_look, chances / chances.sum(), 20).cumsum(axis=0)
            by_size = np.tensordot(counts, each[run % stakes.size], 1)
            biased = rule.log_evidence(by_size.sum(axis=-2), by_size) >= BAR
            spins_alike = rule.log_evidence(by_size.sum(axis=-2)) >= BAR
            found.append([biased.any(), interval_misses(rule, by_size).any(), spins_alike.any()])
        return map(share, np.transpose(found))

    table(
        "payout, where the return is as claimed overall but differs by bet, over 20 looks in 100,000 spins",
        "Bets of 0.2 to 5, and",
        "Biased",
        "Interval misses",
        "Biased, if spins counted alike",
    )
    row("a fixed jackpot", *spins(lambda stake: [(0, 0.999), (200, 0.001)], 1008, 5000))
    row(
        "free spins at any stake",
        *spins(lambda stake: [(0, 0.99), *((10 * it, 0.002) for it in stakes)], 258, 5000),
    )
    row(
        "a jackpot for the largest only, so the rest do pay too little",
        *spins(lambda stake: [(0, 0.998), (500 * (stake == 5), 0.002)], 108, 5000),
    )

    table("A 92% machine that pays 15% less, with bets of 0.2 to 5, caught at one look", "Spins", "Top prize")
    rule = PayoutRule(PRIZES, 0.92, 100)
    for size in (20_000, 50_000):
        logs = ((rng.choice(stakes, size), rng.choice(PRIZES, size, p=machine(0.85))) for _ in range(RUNS))
        by_size = np.array([tallied(bets, won, PRIZES)[1] for bets, won in logs])
        row(f"{size:,}", share(rule.log_evidence(by_size.sum(axis=-2), by_size) >= BAR))


def rare_outcomes():
    table("A fair rate that is very rare, over 200 looks (at most 5%)", "Rate", "Trials", "Biased")
    for fair in (5e-4, 1e-6):
        rule = Rule(np.array([fair, 1 - fair]), is_rate=True)
        looks = np.unique(np.geomspace(1, 100 / fair, 200).astype(int))
        wrong = np.isfinite(first_verdicts(rule, rule.shares, "biased", looks, RUNS, rng))
        row(f"{fair:g}", f"{looks[-1]:,}", share(wrong))


def payouts():
    table(
        "payout, on an honest 92% machine, over 20 looks in 5,000 spins (at most 5%)",
        "Bets",
        "Biased",
        "With the paytable",
        "Interval misses",
    )
    bounded, listed = PayoutRule(PRIZES, 0.92, 100), PayoutRule(PRIZES, 0.92, 100, CHANCES)
    systems = {
        "equal": np.ones_like,
        "1 to 100 at random": lambda won: rng.choice([1.0, 5, 100], won.size, p=[0.7, 0.25, 0.05]),
        "doubled after each loss": doubling,
        "the last win, plus 1": lambda won: np.append(1, won[:-1] + 1),
    }
    looks = np.geomspace(20, 5000, 20).astype(int)
    for name, system in systems.items():
        logs = ((system(won), won) for won in (rng.choice(PRIZES, 5000, p=CHANCES) for _ in range(RUNS)))
        by_size = np.array([[tallied(bets[:n], won[:n], PRIZES)[1] for n in looks] for bets, won in logs])
        counts = by_size.sum(axis=-2)
        wrong = [rule.log_evidence(counts, by_size) >= BAR for rule in (bounded, listed)]
        wrong.append(interval_misses(bounded, by_size))
        row(name, *(share(looked.any(axis=1)) for looked in wrong))

    table("payout, over 1,000 looks in 500,000 spins (at most 5%)", "Claim", "Wrong")
    looks, rule = np.arange(500, 500_001, 500), PayoutRule(PRIZES, 0.92, 100, tolerance=0.1)
    row("biased", share(np.isfinite(first_verdicts(rule, CHANCES, "biased", looks, RUNS, rng))))
    for scale in (0.8999, 1.1001):
        paths = rng.multinomial(500, machine(scale), (RUNS, 1000)).cumsum(axis=1)
        row(
            f"within 10%, at {scale:.2%} of the claim",
            share(in_parts(rule.is_within_tolerance, paths).any(axis=1)),
        )

    table(
        "A 92% machine that pays 15% less, caught at one look",
        "Spins",
        "Top prize",
        "And --direction low",
        "Paytable",
    )
    rules = (bounded, PayoutRule(PRIZES, 0.92, 100, direction="low"), listed)
    for spins in (2000, 20_000, 50_000):
        row(
            f"{spins:,}",
            *(share(power(rule, machine(0.85), "biased", spins, 10_000, rng), 10_000) for rule in rules),
        )


def pity():
    table(
        "Pity (0.6%, 74:6%, 90), over 10 looks in 6,000 pulls that start in mid-wait",
        "Truth",
        "Log",
        "Biased",
        "Interval misses",
    )
    published = chosen_pity(0.006, 90, "74:6%")
    rule = Rule(np.array([1, published.mean_wait - 1]) / published.mean_wait, is_rate=True)
    for name, base in {"as published (at most 5%)": 0.006, "half the base chance": 0.003}.items():
        truth, found = chosen_pity(base, 90, "74:6%"), {"each pull": [], "totals": []}
        for _ in range(RUNS):
            pulls = np.zeros(20_000, dtype=np.int8)
            pulls[np.cumsum(rng.choice(truth.guarantee, 200, p=truth.wait_chances) + 1)] = 1
            for kind, runs in found.items():
                logs = (pulls[500 : 500 + n] for n in range(600, 6001, 600))
                looks = [
                    Pulls(
                        Runs("", (log.size,), (int(log.sum()),), log if kind == "each pull" else None),
                        rule,
                        pity=published,
                    )
                    for log in logs
                ]
                misses = base == 0.006 and any(look.excludes_fair for look in looks[::3])
                runs.append((any(look.verdict == "biased" for look in looks), misses))
        for kind, runs in found.items():
            biased, misses = np.transpose(runs)
            row(name, kind, share(biased), share(misses) + " (4 looks)" if base == 0.006 else "")


def assertions():
    table("assert_fair on a function, with shares of 50, 30 and 20%", "Truth", "Passed")
    for name, truth in {
        "right (99.9% at least)": [0.5, 0.3, 0.2],
        "10.05% off (0.1% at most)": [0.4799, 0.3, 0.2201],
    }.items():
        passed = 0
        for seed in rng.integers(2**31, size=RUNS).tolist():
            try:
                pyanalysis.assert_fair(
                    lambda rng, size, p=truth: rng.choice(3, size, p=p), {0: 5, 1: 3, 2: 2}, seed=seed
                )
                passed += 1
            except AssertionError:
                pass
        row(name, f"{passed:,} of {RUNS:,}")


if __name__ == "__main__":
    for part in (low_rolls, collections, versus, payouts, unequal_returns, rare_outcomes, pity, assertions):
        if sys.argv[2:] in ([], [part.__name__]):
            part()
            print(f"\n({time.process_time():.0f} s of CPU so far, seed {SEED})")
