"""Calls the user's kernel on exact draws, and makes sure of what comes back."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from pyanalysis.core.seeds import stream
from pyanalysis.core.users_code import users_code
from pyanalysis.core.words import counted
from pyanalysis.reference.numerics import Floats
from pyanalysis.targets.density import Target
from pyanalysis.validation.battery.kernels.changes import Changes
from pyanalysis.validation.battery.kernels.quantities import quantities_of
from pyanalysis.validation.battery.returned import as_points

type Kernel = Callable[[Target, np.random.Generator, Floats], Any]

ROWS_A_WALK = 1000
"""A kernel may pick one coordinate or move for all its rows. Many calls try many of them."""
REPEATS, LARGEST_Z = 8, 6
"""Independent rows pass this z with probability 2 exp(−z²/2) at most, by Hoeffding's inequality."""
SEPARATE_CALLS, ROWS_A_CALL, LEAST_T = 200, 200, 6


class Impossible(Exception):
    """The kernel gave a point that proves it wrong by itself."""


class Walker:
    def __init__(self, kernel: Kernel, target: Target, seed: np.random.SeedSequence, rarest: float) -> None:
        """`rarest` is the chance allowed for calling one right point impossible."""
        self.kernel, self.target, self.quantities = kernel, target, quantities_of(target)
        self._ours, self._theirs = (np.random.default_rng(stream(seed, side)) for side in range(2))
        self._rarest = rarest
        self.reorders_rows = False

    def walk(self, chains: int, steps: int) -> Changes:
        """From fresh exact draws."""
        start = self.target.draw(self._ours, chains)
        parts = np.array_split(start, max(1, chains // ROWS_A_WALK))
        end = np.concatenate([self._steps(part, steps) for part in parts])
        return Changes.between(self._scores(start), self._scores(end))

    def repeats_itself(self, chains: int) -> bool:
        start = self.target.draw(self._ours, chains)
        one, other = self._step(start), self._step(start)
        return np.array_equal(one, other) and not np.allclose(one, start)

    def rows_are_independent(self, chains: int) -> bool:
        """If they are, two steps from the same points differ only by chance, right kernel or wrong."""
        start = self.target.draw(self._ours, chains)
        ends = (self._scores(self._step(start)) for _ in range(REPEATS))
        return all(np.abs(Changes.between(*pair).z).max() <= LARGEST_Z for pair in pairwise(ends))

    def separate_calls_agree(self, test: tuple[int, int], side: float, steps: int) -> bool:
        """Whether a change shows in the scatter between calls, which holds whatever their rows share."""
        sums = side * np.array([self.walk(ROWS_A_CALL, steps).sums[test] for _ in range(SEPARATE_CALLS)])
        return bool(sums.mean() > LEAST_T * sums.std(ddof=1) / np.sqrt(len(sums)))

    def _steps(self, points: Floats, steps: int) -> Floats:
        for _ in range(steps):
            before, points = points, self._step(points)
        self.reorders_rows |= _are_reordered(before, points)
        return points

    def _step(self, points: Floats) -> Floats:
        with users_code(f"On {self.target.name}, the kernel"), np.errstate(all="ignore"):
            given = self.kernel(self.target, self._theirs, points.copy())  # it may work in place
        moved = as_points(given, len(points), self.target, "kernel")
        if not np.isfinite(moved).all():
            broken = np.count_nonzero(~np.isfinite(moved).all(axis=1))
            raise Impossible(f"a step gave NaN or infinity in {broken:,} of {counted(len(points), 'chain')}")
        return moved

    def _scores(self, points: Floats) -> np.ndarray:
        log_density = self.target.log_density(points)
        lowest = log_density.argmin()
        if self.quantities.log_surprise(points[lowest], log_density[lowest]) > -np.log(self._rarest):
            raise Impossible(
                f"a chain landed where the target has next to no mass: the log density there is "
                f"{log_density[lowest]:.3g}, and its median is {self.quantities.centres[0]:.3g}"
            )
        return self.quantities.scores(points, log_density)


def _are_reordered(before: Floats, after: Floats) -> bool:
    """Whether a row is now exactly what another was, as after a rejection and a shuffle."""
    if before.shape[1] == 1 and np.array_equal(before, before.astype(np.float32)):
        return False  # single numbers in single precision do coincide
    weights = np.sqrt(np.arange(2, before.shape[1] + 2))
    old, new = ((points * weights).sum(axis=1) for points in (before, after))
    return bool(np.isin(new[new != old], old).any())
