"""σ's posterior between the nodes of its grid."""

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.reference.margin import Margin
from pyanalysis.reference.numerics import Floats, floats
from pyanalysis.reference.softmax.sigma import SigmaGrid

SPLINE_DEGREE = 9
CELLS = 4096
NEWTON_STEPS = 3
GAUSS_NODES = (1 + np.array([-1, 1]) / np.sqrt(3)) / 2


class SigmaMargin(Margin):
    """A spline through the log density, integrated over small cells from each end.

    Past the grid the density reads 0, and a tail stays at a bound on the mass out there (under 1e-18),
    so that no tail probability is too small.
    """

    def __init__(self, grid: SigmaGrid) -> None:
        from scipy.interpolate import make_interp_spline

        self._unit = grid.unit
        self._log_density = make_interp_spline(grid.u, grid.log_density - grid.log_total(), k=SPLINE_DEGREE)
        self._edges = np.linspace(grid.u[0], grid.u[-1], CELLS + 1)
        u, masses = self._quadrature(self._edges[:-1], self._edges[1:])
        sigma = self._unit * np.sinh(u)
        self._mean = float(np.sum(masses * sigma))
        self._std = float(np.sqrt(np.sum(masses * (sigma - self._mean) ** 2)))
        # Outwards the density only falls: to the left for a length u[0], to the right faster than e⁻ᵘ.
        left, right = np.exp(self._log_density(grid.u[[0, -1]])) * [grid.u[0], 1]
        cells = masses.sum(axis=-1)
        self._below = np.cumsum(np.append(left, cells))
        self._above = np.cumsum(np.append(right, cells[::-1]))[::-1]

    def mean(self) -> float:
        return self._mean

    def std(self) -> float:
        return self._std

    def logpdf(self, x: ArrayLike) -> Floats:
        x = floats(x)
        u = np.arcsinh(x / self._unit)
        inside = self._log_density(self._clipped(u)) - np.log(np.hypot(self._unit, x))
        return np.where((u < self._edges[0]) | (u > self._edges[-1]), -np.inf, inside)[()]

    def cdf(self, x: ArrayLike) -> Floats:
        x = floats(x)
        return np.where(x <= 0, 0, np.minimum(self._mass_below(np.arcsinh(x / self._unit)), 1))[()]

    def sf(self, x: ArrayLike) -> Floats:
        x = floats(x)
        return np.where(x <= 0, 1, np.minimum(self._mass_above(np.arcsinh(x / self._unit)), 1))[()]

    def ppf(self, q: ArrayLike) -> Floats:
        return self._quantile(floats(q), 1 - floats(q))

    def isf(self, q: ArrayLike) -> Floats:
        return self._quantile(1 - floats(q), floats(q))

    def draw_u(self, rng: np.random.Generator, size: int) -> Floats:
        """Draws of u, uniform within each cell: a bias of the order of a cell's width squared."""
        return np.interp(rng.random(size), self._below, self._edges)

    def _quantile(self, below: Floats, above: Floats) -> Floats:
        from_left = np.interp(below, self._below, self._edges)
        u = np.where(below < above, from_left, np.interp(-above, -self._above, self._edges))
        for _ in range(NEWTON_STEPS):
            excess = np.where(below < above, self._mass_below(u) - below, above - self._mass_above(u))
            u = self._clipped(u - excess / np.maximum(np.exp(self._log_density(u)), np.finfo(float).tiny))
        ends = [(below < 0) | (above < 0), below == 0, above == 0]
        return np.select(ends, [np.nan, 0, np.inf], self._unit * np.sinh(u))[()]

    def _mass_below(self, u: Floats) -> Floats:
        u = self._clipped(u)
        edge = np.searchsorted(self._edges, u, side="right") - 1
        return self._below[edge] + self._quadrature(self._edges[edge], u)[1].sum(axis=-1)

    def _mass_above(self, u: Floats) -> Floats:
        u = self._clipped(u)
        edge = np.minimum(np.searchsorted(self._edges, u), CELLS)
        return self._above[edge] + self._quadrature(u, self._edges[edge])[1].sum(axis=-1)

    def _quadrature(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """Two Gauss nodes for each range, and their masses."""
        width = floats(high - low)[..., None]
        u = floats(low)[..., None] + width * GAUSS_NODES
        return u, width / 2 * np.exp(self._log_density(u))

    def _clipped(self, u: Floats) -> Floats:
        return np.clip(u, self._edges[0], self._edges[-1])
