"""The outermost integral: an even grid in u = asinh(σ / unit), laid over σ's posterior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pyanalysis.reference.half_normal import HalfNormal
from pyanalysis.reference.numerics import Floats
from pyanalysis.reference.softmax.level import PoissonForm

DEPTH = 46.0  # the grid ends where the density is below 1e-20 of its peak
SEARCH_NODES = 17
FEWEST_NODES = 65
MOST_NODES = 2049
WIDEST_STEP = 0.18  # the spline between the nodes needs them closer than the integral does
MOST_SEARCHES = 30
AGREEMENT = 1e-6  # with every other node left out; the error itself is nearer its square
NEARLY_ZERO = 1e-8  # stands in for u = 0, where the rates have no spread to integrate over


@dataclass(frozen=True)
class SigmaGrid:
    """u is linear in σ where the data cannot tell σ from 0, and logarithmic beyond.

    The density is smooth and even in u, so the trapezoid rule converges exponentially even from u = 0.
    """

    unit: float
    u: Floats
    log_density: Floats
    """Of u, and not normalised."""

    @property
    def sigma(self) -> Floats:
        return sigma_at(self.u, self.unit)

    def weights(self) -> Floats:
        return np.exp(self._log_masses() - self.log_total())

    def log_total(self) -> float:
        return float(np.logaddexp.reduce(self._log_masses()))

    def is_fine(self) -> bool:
        coarser = SigmaGrid(self.unit, self.u[::2], self.log_density[::2])
        is_dense = self.u.size >= FEWEST_NODES and self.u[1] - self.u[0] <= WIDEST_STEP
        return is_dense and abs(coarser.log_total() - self.log_total()) < AGREEMENT

    def _log_masses(self) -> Floats:
        widths = np.full_like(self.u, (self.u[-1] - self.u[0]) / (self.u.size - 1))
        widths[[0, -1]] /= 2
        return self.log_density + np.log(widths)


def sigma_at(u: Floats, unit: float) -> Floats:
    return unit * np.sinh(np.maximum(u, NEARLY_ZERO))


def sigma_grid(forms: Sequence[PoissonForm], prior: HalfNormal) -> SigmaGrid:
    """For dice that share σ."""
    unit = min(prior.scale, *(float(max(form.counts.max(), form.expected.max())) ** -0.5 for form in forms))

    def log_density(u: Floats) -> Floats:
        sigma = sigma_at(u, unit)
        log_likelihood = sum(form.level_grid(sigma).log_totals() for form in forms)
        return log_likelihood + prior.logpdf(sigma) + np.log(unit * np.cosh(u))

    # Logits of norm y hold σ's mode below √(y × scale), and past it the prior's own tail takes over.
    norm = np.sqrt(sum(form.repeats @ form.offsets**2 for form in forms))
    largest = 11 * prior.scale + 2 * np.sqrt(norm * prior.scale)
    grid = SigmaGrid(unit, *_search(log_density, float(np.arcsinh(largest / unit))))
    while not grid.is_fine():
        if grid.u.size >= MOST_NODES:
            raise ArithmeticError("The integral over the softmax's σ did not converge.")
        between, middles = np.arange(1, grid.u.size), (grid.u[:-1] + grid.u[1:]) / 2
        finer = np.insert(grid.log_density, between, log_density(middles))
        grid = SigmaGrid(unit, np.insert(grid.u, between, middles), finer)
    return grid


def _search(log_density: Callable[[Floats], Floats], high: float) -> tuple[Floats, Floats]:
    """Zoom in until the posterior fills most of a coarse grid."""
    low = 0.0
    for _ in range(MOST_SEARCHES):
        u = np.linspace(low, high, SEARCH_NODES)
        values = log_density(u)
        inside = np.flatnonzero(values > values.max() - DEPTH).tolist()
        if inside[-1] == SEARCH_NODES - 1:
            high += 0.5
            continue
        first, last = max(inside[0] - 1, 0), inside[-1] + 1
        if last - first >= 0.75 * SEARCH_NODES:
            return u, values
        low, high = u[first], u[last]
    raise ArithmeticError("The posterior of the softmax's σ was not found.")
