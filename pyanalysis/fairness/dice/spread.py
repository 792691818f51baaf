"""How uneven the dice of a collection typically are, and what that says about each of them.

This is the `collection` model, with each die's softmax replaced by the Dirichlet distribution of the same
spread, which needs no quadrature. It is an estimate under a prior, and no verdict rests on it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyanalysis.fairness.mixture import log_fair_factors
from pyanalysis.reference.half_normal import HalfNormal
from pyanalysis.reference.numerics import Floats

PRIOR = HalfNormal(0.5)
LARGEST = 10.0
CELLS = 24
DEPTH = 9.0  # cells whose log density is this far below the peak are dropped
MOST_ZOOMS = 12


@dataclass(frozen=True, eq=False)
class Spread:
    """The posterior of σ: how far a typical face is from its fair share, as a part of that share."""

    sigma: Floats
    weights: Floats
    interval: tuple[float, float]
    """The central 95%."""

    @property
    def mean(self) -> float:
        return float(self.weights @ self.sigma)

    def best_guess(self, counts: Floats, shares: Floats) -> Floats:
        """One die's posterior mean shares."""
        shapes = _shapes(self.sigma, shares) + counts
        return self.weights @ (shapes / shapes.sum(axis=-1, keepdims=True))


def spread_of(kinds: Sequence[tuple[Floats, Floats]]) -> Spread:
    """From (counts, fair shares) for each kind of die, where the counts have one row a die."""
    unit = min(PRIOR.scale, max(1, *(counts.max() for counts, _ in kinds)) ** -0.5)
    low, high = 0.0, np.arcsinh(LARGEST / unit)
    for _ in range(MOST_ZOOMS):
        edges = np.linspace(low, high, CELLS + 1)
        middles = (edges[:-1] + edges[1:]) / 2
        sigma = unit * np.sinh(middles)
        log_mass = PRIOR.logpdf(sigma) + np.log(np.cosh(middles))
        for counts, shares in kinds:
            log_mass += log_fair_factors(counts, _shapes(sigma, shares)).sum(axis=0)
        first, last = np.flatnonzero(log_mass > log_mass.max() - DEPTH)[[0, -1]]
        if last - first >= CELLS / 2:
            break
        low, high = edges[max(first - 1, 0)], edges[min(last + 2, CELLS)]
    weights = np.exp(log_mass - np.logaddexp.reduce(log_mass))
    least, most = unit * np.sinh(np.interp([0.025, 0.975], np.append(0, np.cumsum(weights)), edges))
    return Spread(sigma, weights, (float(least), float(most)))


def _shapes(sigma: Floats, shares: Floats) -> Floats:
    """The log of a Gamma(a) variable has a variance of about 1/a + 1/2a², and a typical face's is σ²."""
    typical = (1 + np.sqrt(1 + 2 * sigma**2)) / (2 * sigma**2)
    return np.outer(typical, shares / np.exp(np.log(shares).mean()))
