"""How the chains' ends differ from their starts.

If start and end have one distribution, f(end) − f(start) has mean zero for any bounded f. That needs no
reversibility, and the less a kernel moves, the less noise there is in it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pyanalysis.reference.numerics import Floats
from pyanalysis.validation.battery.kernels.quantities import FARTHEST

LOCATION, SPREAD, BELOW = 0, 1, slice(2, None)
"""A quantity's tests, by their f: its score, the score's square, and whether it is below each cut."""
CUTS = np.arange(0.5 - FARTHEST, FARTHEST, 0.5)
RANGES = np.append([2 * FARTHEST, FARTHEST**2], np.ones(len(CUTS)))
"""Of each f. A change over its range lies in [−1, 1]."""
SHARES = np.append([0.5, 0.25], np.full(len(CUTS), 0.25 / len(CUTS)))
_BINS = len(CUTS) + 1


@dataclass(frozen=True, eq=False)
class Changes:
    """Totals over the chains, each as (quantity, test)."""

    chains: int
    starts: Floats
    """Of f(start)."""
    sums: Floats
    """Of f(end) − f(start)."""
    squares: Floats
    """Of its square."""

    @classmethod
    def between(cls, start: np.ndarray, end: np.ndarray) -> Changes:
        """From scores as (quantity, chain)."""
        totals = np.empty((3, len(start), len(RANGES)))
        moves = np.empty((len(start), _BINS, _BINS))
        for row, (one, other) in enumerate(zip(start, end, strict=True)):  # a row fits in the cache
            for test, before, after in (LOCATION, one, other), (SPREAD, one * one, other * other):
                change = after - before
                totals[:, row, test] = before.sum(), change.sum(), change @ change
            moves[row].flat = np.bincount(_bin(one) * _BINS + _bin(other), minlength=_BINS**2)
        below = moves.cumsum(axis=1).cumsum(axis=2)
        before, after, both = below[:, :-1, -1], below[:, -1, :-1], below.diagonal(0, 1, 2)[:, :-1]
        totals[:, :, BELOW] = before, after - before, before + after - 2 * both
        return cls(start.shape[1], *totals)

    def __add__(self, other: Changes) -> Changes:
        return Changes(
            self.chains + other.chains,
            self.starts + other.starts,
            self.sums + other.sums,
            self.squares + other.squares,
        )

    @property
    def z(self) -> Floats:
        return self.sums / np.sqrt(np.maximum(self.squares, 1e-30))

    @property
    def moved(self) -> Floats:
        """Each quantity's root mean square change, in sd. A fresh draw gives about √2."""
        return np.sqrt(self.squares[:, LOCATION] / self.chains)


def _bin(scores: np.ndarray) -> np.ndarray:
    return np.minimum((scores + FARTHEST) * 2, _BINS - 1).astype(np.int16)
