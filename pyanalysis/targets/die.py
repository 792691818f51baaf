"""The Dirichlet and softmax posteriors for Foletta's die."""

from typing import Any

import numpy as np
from scipy.linalg import helmert

from pyanalysis.counts import published
from pyanalysis.reference.dirichlet import DirichletPosterior
from pyanalysis.reference.numerics import Floats
from pyanalysis.reference.softmax import SoftmaxPosterior
from pyanalysis.targets.density import Array, Target, log_normal

COUNTS = np.array(published()["foletta"].data.split(","), float)
FACES, ROLLS = len(COUNTS), COUNTS.sum()
BASIS = helmert(FACES)
"""Orthonormal rows that each sum to zero. Log chances matter only up to a constant."""


class Dirichlet(Target):
    """θ ~ Dirichlet(1). A point is log θ in that basis, in tenths, which brings its sd near 1."""

    UNIT = 0.1

    def __init__(self, name: str) -> None:
        super().__init__(name, FACES - 1)
        self._posterior = DirichletPosterior(COUNTS, np.ones(FACES), np.ones(FACES))
        # The flat prior's height is (K − 1)!, and the Jacobian is √K × Πθ for each unit of volume.
        self._constant = np.log(np.arange(1, FACES) * self.UNIT).sum() + np.log(FACES) / 2

    @property
    def log_normaliser(self) -> float:
        return self._posterior.log_marginal

    def _log_density(self, xp: Any, x: Array) -> Array:
        return _log_chances(xp, x * self.UNIT) @ (COUNTS + 1) + self._constant

    def _gradient(self, xp: Any, x: Array) -> Array:
        return self.UNIT * _pull(xp, x * self.UNIT, COUNTS + 1)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        return np.log(self._posterior.draw(rng, size)["theta"]) @ BASIS.T / self.UNIT


class Softmax(Target):
    """σ ~ half-normal(0, ½), η ~ normal(0, σ), θ = softmax(η). A point is log σ and z, as in softmax.stan.

    The counts are roughly one normal observation y of η, of precision h. So η = s²hy + sz, with
    s² = σ² / (1 + σ²h), leaves z nearly standard normal.
    """

    SCALE, PRECISION = 0.5, ROLLS / FACES
    OBSERVED = BASIS @ np.log(COUNTS + 0.5)

    def __init__(self, name: str) -> None:
        super().__init__(name, FACES)
        self._posterior = SoftmaxPosterior(COUNTS, self.SCALE)

    @property
    def log_normaliser(self) -> float:
        return self._posterior.log_marginal

    def _log_density(self, xp: Any, x: Array) -> Array:
        log_sigma, (spread, centre) = x[..., 0], self._given_sigma(xp, x[..., :1])
        eta = centre + spread * x[..., 1:]
        of_sigma = log_normal(xp.exp(log_sigma), np.log(self.SCALE), xp) + np.log(2) + log_sigma
        of_eta = (log_normal(eta, x[..., :1], xp) + xp.log(spread)).sum(axis=-1)
        return of_sigma + of_eta + _log_chances(xp, eta) @ COUNTS

    def _gradient(self, xp: Any, x: Array) -> Array:
        variance, (spread, centre) = xp.exp(2 * x[..., :1]), self._given_sigma(xp, x[..., :1])
        eta = centre + spread * x[..., 1:]
        on_eta = _pull(xp, eta, COUNTS) - eta / variance
        growth = spread**2 / variance  # of log s with log σ
        each = growth * (on_eta * (eta + centre) + 1) + eta**2 / variance - 1
        on_log_sigma = 1 - variance / self.SCALE**2 + each.sum(axis=-1, keepdims=True)
        return xp.concatenate([on_log_sigma, spread * on_eta], axis=-1)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        drawn = self._posterior.draw(rng, size)
        log_sigma = np.log(drawn["sigma"])[:, None]
        spread, centre = self._given_sigma(np, log_sigma)
        return np.hstack([log_sigma, (np.log(drawn["theta"]) @ BASIS.T - centre) / spread])

    def _given_sigma(self, xp: Any, log_sigma: Array) -> tuple[Array, Array]:
        variance = 1 / (xp.exp(-2 * log_sigma) + self.PRECISION)
        return xp.sqrt(variance), variance * (self.PRECISION * self.OBSERVED)


def _log_chances(xp: Any, eta: Array) -> Array:
    logits = eta @ BASIS
    logits = logits - logits.max(axis=-1, keepdims=True)
    return logits - xp.log(xp.exp(logits).sum(axis=-1, keepdims=True))


def _pull(xp: Any, eta: Array, counts: Floats) -> Array:
    """The gradient of Σ counts × log θ."""
    return (counts - counts.sum() * xp.exp(_log_chances(xp, eta))) @ BASIS.T
