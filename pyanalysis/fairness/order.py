"""Streaks, and dependence on the last roll: a finding of its own, which stands in the way of `fair`.

The evidence is the likelihood under two kinds of memory over the best likelihood that independent rolls
can have. That is an e-value whatever the die's shares are, so a merely biased die is not called streaky.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyanalysis.fairness import mixture
from pyanalysis.reference.numerics import Floats

# How much the log odds of a repeat may have moved, either way.
STICKINESS = np.outer([-1, 1], np.geomspace(0.02, 5, 12)).ravel()
MOST_FACES_FOR_PAIRS = 100  # the table of pairs grows as the square of the faces
MOST_STEPS = 20_000


@dataclass(frozen=True)
class Order:
    log_evidence: float
    depends_on_last_roll: bool
    repeats: int
    expected_repeats: float
    """For independent rolls with the counts that were seen."""
    longest_streak: int
    streak_position: int
    """Which face made the longest streak."""
    rolls: int
    shares: tuple[float, ...]

    @property
    def streak_chance(self) -> float | None:
        return chance_of_streak(self.longest_streak, self.rolls, np.array(self.shares))

    def to_dict(self) -> dict[str, Any]:
        shown = ("log_evidence", "depends_on_last_roll", "repeats", "expected_repeats", "longest_streak")
        return {name: getattr(self, name) for name in shown}


def examine_order(sequence: np.ndarray | None, shares: Floats, bar: float) -> Order | None:
    """The finding for rolls given as positions in `shares`, or None where there is no order to examine."""
    if sequence is None or sequence.size < 2:
        return None
    ends = np.concatenate([[-1], np.flatnonzero(sequence[1:] != sequence[:-1]), [sequence.size - 1]])
    streaks = np.diff(ends)
    counts = np.bincount(sequence, minlength=shares.size).astype(float)
    evidence = log_evidence(sequence, shares)
    return Order(
        log_evidence=evidence,
        depends_on_last_roll=evidence >= math.log(bar),
        repeats=sequence.size - streaks.size,
        expected_repeats=float(counts @ (counts - 1) / sequence.size),
        longest_streak=int(streaks.max()),
        streak_position=int(sequence[ends[streaks.argmax() + 1]]),
        rolls=sequence.size,
        shares=tuple(shares),
    )


def log_evidence(sequence: np.ndarray, shares: Floats) -> float:
    """The log e-value against independent rolls. Each likelihood here is relative to the fair die's."""
    faces = shares.size
    last, following = sequence[:-1], sequence[1:]
    departures, arrivals = np.bincount(last, minlength=faces), np.bincount(following, minlength=faces)
    repeats = np.count_nonzero(last == following)
    # One kind of memory makes the last face more or less likely to come again.
    sticky = STICKINESS * repeats - np.log1p(np.outer(np.expm1(STICKINESS), shares)) @ departures
    memories = [mixture.log_mean(sticky)]
    if faces <= MOST_FACES_FOR_PAIRS:
        # The other gives each last face a die of its own.
        pairs = np.bincount(last.astype(np.int16) * faces + following, minlength=faces**2)
        by_last_face = mixture.log_fair_factors(pairs.reshape(faces, faces), mixture.priors(shares))
        memories.append(mixture.log_mean(by_last_face.sum(axis=0)))
    return float(mixture.log_mean(memories) - mixture.surprise(arrivals, shares))


def chance_of_streak(length: int, rolls: int, shares: Floats) -> float | None:
    """The chance that a fair die shows `length` alike in a row, or None where it would take too long."""
    share, faces = np.unique(shares, return_counts=True)
    whole_streak = share**length
    at_most = max(0, rolls - length + 1) * float(faces @ whole_streak)
    if at_most < 1e-9 or length <= 1:
        return min(1.0, at_most)
    # Some way in, each further roll ends a first such streak with the same chance.
    steps = min(rolls, 1000 + 10 * length)
    if steps > MOST_STEPS:
        return None
    none_yet = np.ones(steps + 1)
    none_yet_and_shows = np.zeros((steps + 1, share.size))
    for roll in range(1, steps + 1):
        start = roll - length
        completes = whole_streak * (none_yet[start] - none_yet_and_shows[start]) * (start >= 0)
        none_yet[roll] = none_yet[roll - 1] - faces @ completes
        none_yet_and_shows[roll] = share * none_yet[roll - 1] - completes
        if none_yet[roll] < 1e-9:
            return 1.0
    return float(1 - none_yet[-1] * (none_yet[-1] / none_yet[-2]) ** (rolls - steps))
