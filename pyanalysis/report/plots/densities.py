"""Exact densities as series for charts."""

from collections.abc import Sequence

import numpy as np

from pyanalysis.core.results import Series
from pyanalysis.reference.margin import Interval, Margin

POINTS = 200
TAIL = 5e-4


def grid_for(margin: Margin, *also: float, most: float = np.inf) -> np.ndarray:
    """Points that span nearly all of a positive quantity and `also`, and still resolve its peak."""
    low, high = float(margin.ppf(TAIL)), float(margin.isf(TAIL))
    start, end = min((low, *also)), max((high, *also))
    slack = 0.08 * (end - start)
    whole = _midpoints(max(0, start - slack), min(most, end + slack))
    return np.union1d(whole[(whole < low) | (whole > high)], _midpoints(low, high))


def shaded_density(label: str, margin: Margin, grid: np.ndarray, intervals: Sequence[Interval]) -> Series:
    density = margin.pdf(grid)
    inside = np.any([(low <= grid) & (grid <= high) for low, high in intervals], axis=0)
    return Series(label, grid, density, low=np.zeros_like(grid), high=np.where(inside, density, np.nan))


def prior_density(label: str, prior: Margin, under: Series) -> Series:
    """Cut off where it would dwarf the posterior, as one with a pole at 0 or 1 does."""
    density, posterior = prior.pdf(under.x), np.asarray(under.y)
    ceiling = 3 * posterior.max(where=np.isfinite(posterior), initial=0)
    return Series(label, under.x, np.where(density <= ceiling, density, np.nan))


def _midpoints(low: float, high: float) -> np.ndarray:
    """They leave out the ends, where a density can be infinite."""
    return low + (high - low) * (np.arange(POINTS) + 0.5) / POINTS
