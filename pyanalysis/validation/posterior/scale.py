"""A quantity's CDF as a table, which turns correct draws into standard normal ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from pyanalysis.draws.rounding import Floats, Rounding

_LEVELS = ndtr(np.linspace(-4.5, 4.5, 451))
_FARTHEST = 8.0
_LARGEST = 1e300
_NEGLIGIBLE_CELL = 2e-4


@dataclass(frozen=True, eq=False)
class Scale:
    """Each quantile comes with the float just below it, so that a jump in the CDF stays a jump."""

    points: Floats
    z: Floats
    size: float
    """How many draws the CDF was made from. Infinite for an exact one."""

    @classmethod
    def of_distribution(cls, distribution: Any) -> "Scale":
        points = _with_predecessors(distribution.ppf(_LEVELS))
        return cls._of_cdf(points, distribution.cdf(points), np.inf)

    @classmethod
    def of_draws(cls, values: Floats) -> "Scale":
        ordered = np.sort(np.clip(values, -_LARGEST, _LARGEST), axis=None)
        points = _with_predecessors(ordered[(_LEVELS * ordered.size).astype(int)])
        return cls._of_cdf(
            points, np.searchsorted(ordered, points, side="right") / ordered.size, ordered.size
        )

    @classmethod
    def _of_cdf(cls, points: Floats, cdf: Floats, size: float) -> "Scale":
        return cls(points, np.maximum.accumulate(np.clip(ndtri(cdf), -_FARTHEST, _FARTHEST)), size)

    def normal(self, values: Floats, rounding: Rounding, rng: np.random.Generator) -> Floats:
        """Where ties matter, from rounding or a discrete law, each draw takes a random place in its cell."""
        if self.largest_cell(rounding) < _NEGLIGIBLE_CELL:
            return np.interp(values, self.points, self.z)
        low, high = map(self.cdf, rounding.cell(np.clip(values, -_LARGEST, _LARGEST)))
        return ndtri(low + rng.random(values.shape) * (high - low))

    def cdf(self, values: Floats) -> Floats:
        return ndtr(np.interp(values, self.points, self.z, left=-np.inf, right=np.inf))

    def quantile(self, z: float) -> float:
        return float(np.interp(z, self.z, self.points))

    def largest_cell(self, rounding: Rounding) -> float:
        """The most probability that any one printed value holds."""
        low, high = rounding.cell(self.points)
        return float(np.max(self.cdf(high) - self.cdf(low)))


def _with_predecessors(quantiles: Floats) -> Floats:
    quantiles = np.clip(quantiles, -_LARGEST, _LARGEST)
    return np.unique([quantiles, np.nextafter(quantiles, -np.inf)])
