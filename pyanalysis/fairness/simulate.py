"""Simulated rolls, judged by the same `Rule` as real ones: error rates, power and rolls needed."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.fairness.rule import Claim, Flags, Rule
from pyanalysis.reference.numerics import Floats

MOST_ROLLS = 10**15
ROLLS_BETWEEN_LOOKS = 10
LOOK_GROWTH = 1.015  # in a long run, looking more often than this hardly brings the verdict sooner
COUNTS_AT_ONCE = 30_000
FEW_ROLLS = 50  # up to which a forecast looks after every roll
MOST_GROWTH, HALVINGS = 1e4, 9


class Judge(Protocol):
    """A `Rule`, or one for payouts."""

    def gives(self, claim: Claim, counts: ArrayLike) -> Flags: ...


def power(
    rule: Judge, truth: ArrayLike, claim: Claim, rolls: int, runs: int, rng: np.random.Generator
) -> float:
    """The share of runs whose verdict is `claim` at a single look, when the real shares are `truth`."""
    return float(np.isfinite(first_verdicts(rule, truth, claim, [rolls], runs, rng)).mean())


def first_verdicts(
    rule: Judge,
    truth: ArrayLike,
    claim: Claim,
    looks: ArrayLike,
    runs: int,
    rng: np.random.Generator,
    *,
    enough: float = 1.0,
    so_far: ArrayLike = 0,
) -> Floats:
    """For each run, the first of `looks` at which the verdict is `claim`, or infinity.

    The simulation stops once a share `enough` of the runs have had it. Each run goes on from `so_far`.
    """
    looks, truth = np.asarray(looks, dtype=np.int64), np.asarray(truth, dtype=float)
    steps = np.diff(looks, prepend=0)
    first = np.full(runs, np.inf)
    counts = np.zeros((runs, truth.size), dtype=np.int64) + np.asarray(so_far, dtype=np.int64)
    start = 0
    while start < looks.size and np.isfinite(first).mean() < enough:
        waiting = np.flatnonzero(np.isinf(first))
        block = steps[start : start + max(1, COUNTS_AT_ONCE // (waiting.size * truth.size))]
        new_rolls = rng.multinomial(block, truth, size=(waiting.size, block.size))
        paths = counts[waiting, None] + new_rolls.cumsum(axis=1)
        reached = rule.gives(claim, paths)
        done = reached.any(axis=1)
        first[waiting[done]] = looks[start + reached[done].argmax(axis=1)]
        counts[waiting] = paths[:, -1]
        start += block.size
    return first


def rolls_until_verdict(
    rule: Judge, truth: Floats, claim: Claim, chance: float, runs: int, rng: np.random.Generator
) -> Floats:
    """`first_verdicts` for someone who looks as they go, until a share `chance` of runs have the verdict."""
    scale = _rolls_without_luck(rule, truth, claim)
    if scale is None:
        return np.full(runs, np.inf)
    # Luck can convict early, but a die cannot look much fairer than its expected counts do.
    looks = [max(ROLLS_BETWEEN_LOOKS, scale // (30 if claim == "biased" else 3))]
    while looks[-1] < min(MOST_ROLLS, 1000 * scale):
        looks.append(max(looks[-1] + ROLLS_BETWEEN_LOOKS, int(looks[-1] * LOOK_GROWTH)))
    return first_verdicts(rule, truth, claim, looks, runs, rng, enough=chance)


def rolls_for_one_look(
    rule: Judge, truth: Floats, claim: Claim, chance: float, runs: int, rng: np.random.Generator
) -> int | None:
    """The rolls after which a single look gives the verdict with this chance, to within 1%."""
    scale = _rolls_without_luck(rule, truth, claim)
    if scale is None:
        return None
    too_few, enough = 0, scale
    while power(rule, truth, claim, enough, runs, rng) < chance:
        too_few, enough = enough, 2 * enough
        if enough > min(MOST_ROLLS, 1000 * scale):
            return None
    while enough - too_few > max(1, enough // 100):
        middle = (too_few + enough) // 2
        if power(rule, truth, claim, middle, runs, rng) < chance:
            too_few = middle
        else:
            enough = middle
    return enough


def forecast(rule: Rule, truth: Floats, claim: Claim, seed: int) -> int | None:
    """Roughly the rolls by which half of the runs have the verdict. It is quick enough for every answer."""
    runs, rng = _quick_runs(truth), np.random.default_rng(seed)
    if rule.planned:
        return rolls_for_one_look(rule, truth, claim, 0.5, runs, rng)
    rolls = quantile(rolls_until_verdict(rule, truth, claim, 0.5, runs, rng), 0.5)
    if rolls is None or rolls > FEW_ROLLS:
        return rolls
    return quantile(first_verdicts(rule, truth, claim, np.arange(1, rolls + 1), runs, rng), 0.5) or rolls


def more_for_fair(rule: Rule, so_far: Floats, chance: float, seed: int) -> int | None:
    """Roughly the further fair rolls within which a log this far along is called fair, with this chance."""
    looks = np.unique(np.ceil(so_far.sum() * np.geomspace(0.02, 50, 60)))
    runs, rng = _quick_runs(so_far), np.random.default_rng(seed)
    first = first_verdicts(rule, rule.shares, "fair", looks, runs, rng, enough=chance, so_far=so_far)
    return quantile(first, chance)


def growth_until(is_proved: Callable[[float], object]) -> float | None:
    """By what factor the data must grow, in the same proportions, to prove a claim. It is good to 2%."""
    too_little, enough = 1.0, MOST_GROWTH
    if not is_proved(enough):
        return None
    for _ in range(HALVINGS):
        middle = math.sqrt(too_little * enough)
        too_little, enough = (too_little, middle) if is_proved(middle) else (middle, enough)
    return enough


def quantile(first: Floats, chance: float) -> int | None:
    """The rolls by which this share of the runs had their verdict."""
    rolls = np.quantile(first, chance, method="inverted_cdf")
    return int(rolls) if math.isfinite(rolls) else None


def _quick_runs(truth: Floats) -> int:
    return max(20, min(200, 4000 // truth.size))


def _rolls_without_luck(rule: Judge, truth: Floats, claim: Claim) -> int | None:
    """The first power of two at which the expected counts give the verdict: where to start looking."""
    # A planned test would tabulate its statistic at every size, and the scale is the same without.
    plain = replace(rule, planned=False) if isinstance(rule, Rule) else rule
    for rolls in 2 ** np.arange(int(math.log2(MOST_ROLLS)) + 1):
        if plain.gives(claim, rolls * truth):
            return int(rolls)
    return None
