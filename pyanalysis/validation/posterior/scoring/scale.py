"""A quantity's CDF as a table, which turns correct draws into standard normal ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from pyanalysis.draws.rounding import Floats, Rounding
from pyanalysis.validation.posterior.scoring.regions import EDGES

LEVELS = np.union1d(EDGES[1:-1], ndtr(np.outer([-1, 1], np.arange(1.3, 5.2, 0.02))))
"""The regions' edges are among them, so that interpolation cannot move a draw from one to the next."""
LARGEST = 1e300
_FARTHEST = 8.0
_NEGLIGIBLE_CELL = 2e-4
"""On the normal scale."""


@dataclass(frozen=True, eq=False)
class Scale:
    """Where the CDF jumps, a quantile comes with the float just below it, so that the jump stays one."""

    points: Floats
    z: Floats
    size: float
    """How many draws the CDF was made from. Infinite for an exact one."""

    @classmethod
    def of(cls, quantiles: Floats, below: Floats, cdf: Floats, size: float = np.inf) -> "Scale":
        """From the quantiles at `LEVELS`, and the CDF just below and at each."""
        jumps = cdf - below > max(1e-12, 1.5 / size)
        jumps[0] = True
        points = np.concatenate([np.nextafter(quantiles[jumps], -np.inf), quantiles])
        points, first = np.unique(points, return_index=True)
        z = np.clip(ndtri(np.concatenate([below[jumps], cdf])[first]), -_FARTHEST, _FARTHEST)
        return cls(points, np.maximum.accumulate(z), size)

    @classmethod
    def of_draws(cls, values: Floats) -> "Scale":
        ordered = np.sort(np.clip(values, -LARGEST, LARGEST), axis=None)
        quantiles = ordered[(LEVELS * ordered.size).astype(int)]
        below, cdf = (np.searchsorted(ordered, quantiles, side) / ordered.size for side in ("left", "right"))
        return cls.of(quantiles, below, cdf, ordered.size)

    def has_ties(self, rounding: Rounding) -> bool:
        """Whether one printed value, or one value of a discrete law, holds enough probability to matter."""
        low, high = self.cells(self.points, rounding)
        density = np.exp(-(self.z**2) / 2) / np.sqrt(2 * np.pi)
        return bool(np.any(high - low > np.maximum(_NEGLIGIBLE_CELL * density, max(1e-6, 2.5 / self.size))))

    def normal(self, values: Floats) -> Floats:
        return np.interp(values, self.points, self.z)

    def normal_with_ties(self, values: Floats, rounding: Rounding, rng: np.random.Generator) -> Floats:
        """Each draw takes a random place in the range that it stands for."""
        low, high = self.cells(values, rounding)
        return ndtri(low + rng.random(values.shape) * (high - low))

    def cells(self, values: Floats, rounding: Rounding) -> tuple[Floats, Floats]:
        """The CDF at the ends of the range that prints as each value."""
        low, high = rounding.cell(np.clip(values, -LARGEST, LARGEST))
        return self.cdf(low), self.cdf(high)

    def cdf(self, values: Floats) -> Floats:
        return ndtr(np.interp(values, self.points, self.z, left=-np.inf, right=np.inf))

    def quantiles(self, z: ArrayLike) -> Floats:
        """The first points of the table that reach these places on the normal scale."""
        return self.points[np.minimum(np.searchsorted(self.z, z), len(self.z) - 1)]
