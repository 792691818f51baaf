"""Exact densities as series for charts."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.core.results import Series

POINTS = 200
TAIL = 5e-4


class Density(Protocol):
    """One quantity's distribution, under SciPy's names."""

    def pdf(self, x: ArrayLike) -> np.ndarray: ...

    def ppf(self, q: ArrayLike) -> np.ndarray: ...

    def isf(self, q: ArrayLike) -> np.ndarray: ...


def grid_for(margin: Density, *also: float, most: float = np.inf) -> np.ndarray:
    """Points that span nearly all of a positive quantity and `also`, and still resolve its peak."""
    low, high = float(margin.ppf(TAIL)), float(margin.isf(TAIL))
    start, end = min((low, *also)), max((high, *also))
    slack = 0.08 * (end - start)
    whole = _midpoints(max(0, start - slack), min(most, end + slack))
    return np.union1d(whole[(whole < low) | (whole > high)], _midpoints(low, high))


def shaded_density(
    label: str, margin: Density, grid: np.ndarray, intervals: Sequence[tuple[float, float]]
) -> Series:
    density = margin.pdf(grid)
    inside = np.any([(low <= grid) & (grid <= high) for low, high in intervals], axis=0)
    return Series(label, grid, density, low=np.zeros_like(grid), high=np.where(inside, density, np.nan))


def prior_density(label: str, prior: Density, under: Series) -> Series:
    """Cut off where it would dwarf the posterior, as one with a pole at 0 or 1 does."""
    density, posterior = prior.pdf(under.x), np.asarray(under.y)
    ceiling = 3 * posterior.max(where=np.isfinite(posterior), initial=0)
    return Series(label, under.x, np.where(density <= ceiling, density, np.nan))


def _midpoints(low: float, high: float) -> np.ndarray:
    """They leave out the ends, where a density can be infinite."""
    return low + (high - low) * (np.arange(POINTS) + 0.5) / POINTS
