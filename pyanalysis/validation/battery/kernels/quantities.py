"""The numbers that are watched at each point. A right kernel changes the distribution of none of them."""

from functools import cache

import numpy as np

from pyanalysis.draws.chains import flat_names
from pyanalysis.reference.numerics import Floats
from pyanalysis.targets.density import WITHIN_ONE_SD, Target

WHOLES = {
    "the log density": 0.4,
    "the gradient's log length": 0.1,
    "the slope away from the centre": 0.05,
    "the distance from the centre": 0.05,
    "the sum of the coordinates": 0.05,
    "the sum of the gradient": 0.05,
}
"""Quantities of a whole point, with their shares of the stakes. The coordinates share the rest."""
LOG_DENSITY, COORDINATES = 0, slice(len(WHOLES), None)
FARTHEST = 4
"""In sd. Scores stop here, since a bet needs a bound."""


class Quantities:
    """Their centres and widths come from the target's pilot draws, so they are fixed before any test."""

    def __init__(self, target: Target) -> None:
        self.target, size = target, target.dimension
        self.names = [*WHOLES, *flat_names("x", [size])]
        self.shares = np.append(list(WHOLES.values()), np.full(size, (1 - sum(WHOLES.values())) / size))
        self._centre, self._width = _centre_and_width(target.pilot.T)
        centres, widths = _centre_and_width(self._wholes(target.pilot, target.log_density(target.pilot))[0])
        self.centres, self.widths = np.append(centres, self._centre), np.append(widths, self._width)

    def scores(self, points: Floats, log_density: Floats) -> np.ndarray:
        """(quantity, point), in sd from the median."""
        scores = np.empty((len(self.names), len(points)), np.float32)
        with np.errstate(all="ignore"):
            wholes, coordinates = self._wholes(points, log_density)
            kept = len(wholes)
            scores[:kept] = np.nan_to_num((wholes - self.centres[:kept, None]) / self.widths[:kept, None])
            scores[COORDINATES] = coordinates.T
        return np.clip(scores, -FARTHEST, FARTHEST, out=scores)

    def log_surprise(self, point: Floats, log_density: float) -> float:
        """The log of a wide density over the target's. At an exact draw, that ratio has mean 1."""
        distances = np.hypot(1, (point - self._centre) / self._width)
        log_cauchy = -np.sum(2 * np.log(distances) + np.log(np.pi * self._width))
        return float(log_cauchy - log_density + self.target.log_normaliser)

    def _wholes(self, points: Floats, log_density: Floats) -> tuple[Floats, Floats]:
        """The quantities of `WHOLES`, and the coordinates' scores that they are made from."""
        z, gradient, scale = points - self._centre, self.target.gradient(points), self.target.scale
        slope, length = np.einsum("ni,ni->n", z, gradient), np.square(gradient) @ scale**2
        z /= self._width
        distance, total = np.sqrt(np.einsum("ni,ni->n", z, z)), z @ np.ones_like(scale)
        return np.array([log_density, np.log(length) / 2, slope, distance, total, gradient @ scale]), z


quantities_of = cache(Quantities)


def _centre_and_width(rows: Floats) -> tuple[Floats, Floats]:
    """The median and, for a normal, the sd. Heavy tails spoil neither."""
    low, middle, high = np.quantile(rows, 0.5 + WITHIN_ONE_SD * np.array([-0.5, 0, 0.5]), axis=1)
    return middle, (high - low) / 2
