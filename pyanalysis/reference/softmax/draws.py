"""Independent draws from the posterior: σ, then the level, then each face's rate."""

import numpy as np
from scipy.special import ndtri

from pyanalysis.reference.numerics import Floats
from pyanalysis.reference.softmax.level import LevelGrid, PoissonForm
from pyanalysis.reference.softmax.rule import nodes_and_weights
from pyanalysis.reference.softmax.sigma import SigmaGrid, sigma_at
from pyanalysis.reference.softmax.sigma_margin import SPLINE_DEGREE

SCORES = np.linspace(-7, 7, 57)
FINE_NODES = 4097


class Sampler:
    """One die, given σ. Its level comes from its inverse CDF, and its rates from rejection sampling."""

    def __init__(self, form: PoissonForm, grid: SigmaGrid, levels: LevelGrid) -> None:
        from scipy.interpolate import RectBivariateSpline

        self._form, self._unit = form, grid.unit
        self.level_at = RectBivariateSpline(grid.u, SCORES, _level_quantiles(levels), kx=5, ky=3)

    def draw(self, rng: np.random.Generator, u: Floats) -> Floats:
        """For each draw of σ's u, a row of weights in proportion to θ."""
        level = self.level_at.ev(u, rng.standard_normal(u.size))
        return self._form.rates(sigma_at(u, self._unit), level, self._form.kind_of_face).draw(rng)


def _level_quantiles(grid: LevelGrid) -> Floats:
    """For each σ, the level at each normal score: a surface smooth enough to interpolate both ways."""
    from scipy.interpolate import make_interp_spline

    log_masses = grid.log_masses - grid.log_totals()[:, None]
    spline = make_interp_spline(np.linspace(0, 1, log_masses.shape[1]), log_masses, SPLINE_DEGREE, axis=1)
    cells = np.exp(spline((np.arange(FINE_NODES - 1) + 0.5) / (FINE_NODES - 1)))
    cells /= cells.sum(axis=1, keepdims=True)
    edges, _ = nodes_and_weights(grid.levels[:, -1], grid.levels[:, 0], FINE_NODES)
    # Nodes run downwards, so the mass before an edge is its upper tail.
    above = np.cumsum(cells, axis=1)[:, :-1]
    below = np.cumsum(cells[:, ::-1], axis=1)[:, -2::-1]
    scores = np.sign(above - below) * ndtri(np.minimum(above, below))
    rows = zip(scores[:, ::-1], edges[:, -2:0:-1], strict=True)
    return np.array([np.interp(SCORES, row_scores, row_edges) for row_scores, row_edges in rows])
