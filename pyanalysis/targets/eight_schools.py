"""Rubin's (1981) eight schools: μ ~ normal(0, 5), τ ~ half-Cauchy(0, 5), θ ~ normal(μ, τ), y ~ normal(θ, se).

Given τ, all is normal. So μ and θ integrate out, and exact draws need only a draw of τ.
"""

from typing import Any

import numpy as np

from pyanalysis.reference.numerics import LOG_2PI, Floats
from pyanalysis.targets.density import Array, Target, log_normal

EFFECTS = np.array([28.0, 8, -3, 7, -1, 1, 18, 12])
ERRORS = np.array([15.0, 10, 16, 11, 9, 11, 10, 18])
MU_SD, TAU_SCALE = 5.0, 5.0
LOG_TAUS = np.linspace(-40, 15, 551)
"""The integrand is smooth and vanishes at both ends, so an even grid is exact to rounding."""
HEADROOM = 0.01
"""Over the likelihood's highest value on that grid, so that it bounds the likelihood between the nodes."""


class _EightSchools(Target):
    def __init__(self, name: str) -> None:
        super().__init__(name, 2 + len(EFFECTS))
        self._log_likelihoods = _given_tau(np.exp(LOG_TAUS))[0]

    @property
    def log_normaliser(self) -> float:
        total = np.logaddexp.reduce(self._log_likelihoods + _log_tau_prior(np, LOG_TAUS))
        return float(total + np.log(LOG_TAUS[1] - LOG_TAUS[0]))

    def _draw_parts(self, rng: np.random.Generator, size: int) -> tuple[Floats, Floats, Floats]:
        """μ, τ and (θ − μ)/τ. τ comes from its prior, by rejection."""
        tau, mu, waiting = np.empty((size, 1)), np.empty((size, 1)), np.arange(size)
        while waiting.size:
            tau[waiting, 0] = TAU_SCALE * np.abs(rng.standard_cauchy(waiting.size))
            log_likelihood, mean, precision = _given_tau(tau[waiting, 0])
            mu[waiting, 0] = rng.normal(mean, precision**-0.5)
            shortfall = self._log_likelihoods.max() + HEADROOM - log_likelihood
            waiting = waiting[shortfall > rng.standard_exponential(waiting.size)]
        variance = 1 / (1 + (tau / ERRORS) ** 2)
        noise = np.sqrt(variance) * rng.standard_normal(variance.shape)
        return mu, tau, variance * tau * (EFFECTS - mu) / ERRORS**2 + noise


class Centred(_EightSchools):
    """A point is μ, log τ, θ."""

    has_traps = True

    def _log_density(self, xp: Any, x: Array) -> Array:
        mu, log_tau, theta = x[..., :1], x[..., 1:2], x[..., 2:]
        return _log_rest(xp, x, theta) + log_normal(theta - mu, log_tau, xp).sum(axis=-1)

    def _gradient(self, xp: Any, x: Array) -> Array:
        mu, log_tau, theta = x[..., :1], x[..., 1:2], x[..., 2:]
        pull = (theta - mu) * xp.exp(-2 * log_tau)
        return _with_priors(xp, x, pull, pull * (theta - mu) - 1, (EFFECTS - theta) / ERRORS**2 - pull)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        mu, tau, z = self._draw_parts(rng, size)
        return np.hstack([mu, np.log(tau), mu + tau * z])


class NonCentred(_EightSchools):
    """A point is μ, log τ, (θ − μ)/τ."""

    def _log_density(self, xp: Any, x: Array) -> Array:
        mu, tau, z = x[..., :1], xp.exp(x[..., 1:2]), x[..., 2:]
        return _log_rest(xp, x, mu + tau * z) + log_normal(z, 0.0, xp).sum(axis=-1)

    def _gradient(self, xp: Any, x: Array) -> Array:
        mu, tau, z = x[..., :1], xp.exp(x[..., 1:2]), x[..., 2:]
        pull = (EFFECTS - mu - tau * z) / ERRORS**2
        return _with_priors(xp, x, pull, pull * tau * z, pull * tau - z)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        mu, tau, z = self._draw_parts(rng, size)
        return np.hstack([mu, np.log(tau), z])


def _log_tau_prior(xp: Any, log_tau: Array) -> Array:
    ratio = log_tau - np.log(TAU_SCALE)
    return np.log(2 / np.pi) - xp.logaddexp(ratio, -ratio)


def _log_rest(xp: Any, x: Array, theta: Array) -> Array:
    """The priors of μ and log τ, and the likelihood."""
    priors = log_normal(x[..., 0], np.log(MU_SD), xp) + _log_tau_prior(xp, x[..., 1])
    return priors + log_normal(theta - EFFECTS, np.log(ERRORS), xp).sum(axis=-1)


def _with_priors(xp: Any, x: Array, on_mu: Array, on_log_tau: Array, on_schools: Array) -> Array:
    """The whole gradient, from each school's part in it."""
    mu = on_mu.sum(axis=-1, keepdims=True) - x[..., :1] / MU_SD**2
    log_tau = on_log_tau.sum(axis=-1, keepdims=True) - xp.tanh(x[..., 1:2] - np.log(TAU_SCALE))
    return xp.concatenate([mu, log_tau, on_schools], axis=-1)


def _given_tau(tau: Floats) -> tuple[Floats, Floats, Floats]:
    """The log likelihood of τ alone, and μ's mean and precision."""
    weights = 1 / (ERRORS[:, None] ** 2 + tau**2)
    precision = weights.sum(axis=0) + MU_SD**-2
    mean = EFFECTS @ weights / precision
    squares = EFFECTS**2 @ weights - precision * mean**2
    log_determinant = np.log(precision * MU_SD**2) - np.log(weights).sum(axis=0)
    return -(squares + log_determinant + len(EFFECTS) * LOG_2PI) / 2, mean, precision
