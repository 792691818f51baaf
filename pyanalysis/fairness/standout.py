"""The face that looks oddest, and how often a fair die has some face that looks as odd."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from pyanalysis.fairness import poisson
from pyanalysis.fairness.mixture import Direction
from pyanalysis.fairness.planned import tail
from pyanalysis.reference.numerics import floats

MOST_ROLLS = 10**7  # beyond this, the answer depends on the tail's size and hardly on the rolls
TINY = 1e-8  # below this, two faces are all but never extreme together, so their chances add
TIE = 1 + 1e-9  # so that rounding does not part equal tails


@dataclass(frozen=True)
class Standout:
    """Chances are for a fair die, rolled a fixed number of times."""

    position: int
    direction: Direction
    named_chance: float
    """That this face, named beforehand, is at least this far out in this direction."""
    some_chance: float
    """That some face is."""
    either_way_chance: float
    """That some face is, in either direction."""


def standout(counts: ArrayLike, shares: ArrayLike, position: int | None = None) -> Standout:
    """How extreme the face at `position` is. By default, the face with the smallest binomial tail."""
    counts, shares = floats(counts), floats(shares)
    rolls = int(counts.sum())
    low, high = tail(counts, rolls, shares, "low"), tail(counts, rolls, shares, "high")
    if position is None:
        # Tails that underflow tie at 0, and then the larger gap decides.
        position = int(np.lexsort((-np.abs(counts - rolls * shares), np.minimum(low, high)))[0])
    direction: Direction = "low" if low[position] < high[position] else "high"
    named = float(min(low[position], high[position]))
    some, either_way = (
        max(named, chance_of_some_face(named, rolls, shares, way)) for way in (direction, None)
    )
    return Standout(position, direction, named, some, either_way)


def chance_of_some_face(
    named_chance: float, rolls: int, shares: ArrayLike, direction: Direction | None = None
) -> float:
    """The chance that some face of a fair die has a binomial tail of `named_chance` or less.

    It is exact up to `MOST_ROLLS`, except that below `TINY` it is an upper bound.
    """
    shares = floats(shares)
    ways: tuple[Direction, ...] = (direction,) if direction else ("low", "high")
    if named_chance >= 1:
        return 1.0
    if named_chance * shares.size < TINY:
        return named_chance * shares.size * len(ways)
    rolls = min(rolls, MOST_ROLLS)
    period = poisson.period(rolls)
    ordinary_dice, all_dice = np.complex128(1), np.complex128(1)
    for share, faces in Counter(shares.tolist()).items():
        counts, chances = poisson.likely_counts(rolls * share)
        tails = np.min([tail(np.minimum(counts, rolls), rolls, share, way) for way in ways], axis=0)
        ordinary = np.where(tails > named_chance * TIE, chances, 0)
        ordinary_dice = ordinary_dice * fft.rfft(np.bincount(counts % period, ordinary, period)) ** faces
        all_dice = all_dice * fft.rfft(np.bincount(counts % period, chances, period)) ** faces
    none, total = (fft.irfft(dice, period)[rolls % period] for dice in (ordinary_dice, all_dice))
    return float(np.clip(1 - none / total, 0, 1))
