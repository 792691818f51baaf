"""One face's Poisson rate, given σ and the level: its integral, its moments and exact draws."""

from dataclasses import dataclass

import numpy as np
from scipy.special import wrightomega

from pyanalysis.reference.numerics import LOG_2PI, Floats
from pyanalysis.reference.softmax.rule import DEPTH, node_count, nodes_and_weights

NEWTON_STEPS = 3
LEAST_LOG_RATE = -600.0  # keeps 1 / rate finite


def anchors(counts: Floats) -> Floats:
    """Log rates are measured from the log of the count, so that no large terms are left to cancel."""
    return np.maximum(counts, 1)


@dataclass(frozen=True)
class Rates:
    """Rates whose logs lie d from their modes with density ∝ exp(−d²/2σ² − mode × (eᵈ − 1 − d))."""

    sigma: Floats
    mode: Floats
    log_peak: Floats

    @classmethod
    def given(cls, counts: Floats, prior_mean: Floats, sigma: Floats) -> "Rates":
        """For a Poisson count, and a prior z ~ normal(prior_mean, σ) on z = log(rate / anchor)."""
        anchor, variance = anchors(counts), sigma**2
        log_precision_ratio = np.log(variance * anchor)
        omega = wrightomega(prior_mean + variance * counts + log_precision_ratio)
        # Two forms of the same mode: each cancels where the other does not.
        pull = np.where(
            omega < 1,
            variance * counts - omega,
            np.log(np.maximum(omega, 1)) - log_precision_ratio - prior_mean,
        )
        z = prior_mean + pull
        log_peak = (counts - anchor) * z - anchor * (np.expm1(z) - z) - pull**2 / (2 * variance)
        return cls(sigma, anchor * np.exp(np.maximum(z, LEAST_LOG_RATE)), log_peak)

    def log_integral(self) -> Floats:
        """The log of the prior mean of exp(count × z − rate + anchor)."""
        _, masses = self._quadrature()
        return self.log_peak + np.log(masses.sum(axis=-1) / self.sigma) - LOG_2PI / 2

    def mean_and_variance(self) -> Floats:
        growth, masses = self._quadrature()
        masses /= masses.sum(axis=-1, keepdims=True)
        excess = self.mode[..., None] * growth
        mean_excess = np.vecdot(masses, excess)
        variance = np.vecdot(masses, (excess - mean_excess[..., None]) ** 2)
        return np.stack([self.mode + mean_excess, variance], axis=-1)

    def draw(self, rng: np.random.Generator) -> Floats:
        """One of each rate, by rejection: propose from the narrower factor and accept by the other."""
        sigma, mode = np.broadcast_to(self.sigma, self.mode.shape).ravel(), self.mode.ravel()
        gamma_is_narrower = sigma * mode * np.minimum(sigma, 2) > 1
        ratios = np.empty_like(mode)
        for propose, chosen in ((_from_gamma, gamma_is_narrower), (_from_normal, ~gamma_is_narrower)):
            waiting = np.flatnonzero(chosen)
            while waiting.size:
                ratios[waiting], penalty = propose(rng, sigma[waiting], mode[waiting])
                waiting = waiting[np.flatnonzero(penalty > rng.standard_exponential(waiting.size))]
        return self.mode * ratios.reshape(self.mode.shape)

    def _quadrature(self) -> tuple[Floats, Floats]:
        """eᵈ − 1 at each node, and the node's mass."""
        low, high = self._ends()
        d, weights = nodes_and_weights(low, high, node_count(low, high))
        growth = np.expm1(d)
        fall = self.mode[..., None] * (growth - d) + d**2 * (0.5 / self.sigma**2)[..., None]
        return growth, weights * np.exp(-fall)

    def _ends(self) -> tuple[Floats, Floats]:
        """Where the density has fallen by DEPTH. The fall is convex, so Newton's method errs outwards."""
        precision = self.sigma**-2
        if_normal = np.sqrt(2 * DEPTH / (precision + self.mode))
        past_wall = np.log1p(DEPTH / self.mode + np.sqrt(2 * DEPTH / self.mode))
        d = np.stack([-if_normal, np.minimum(if_normal, past_wall)])
        for _ in range(NEWTON_STEPS):
            growth = np.expm1(d)
            fall = precision * d**2 / 2 + self.mode * (growth - d)
            d -= (fall - DEPTH) / (precision * d + self.mode * growth)
        return d[0], d[1]


def _from_normal(rng: np.random.Generator, sigma: Floats, mode: Floats) -> tuple[Floats, Floats]:
    """Proposals for eᵈ, and minus the log of the chance of accepting each."""
    d = sigma * rng.standard_normal(sigma.size)
    with np.errstate(over="ignore"):
        ratio = np.exp(d)
    return ratio, mode * (ratio - 1 - d)


def _from_gamma(rng: np.random.Generator, sigma: Floats, mode: Floats) -> tuple[Floats, Floats]:
    ratio = rng.standard_gamma(mode) / mode
    with np.errstate(divide="ignore"):
        return ratio, (np.log(ratio) / sigma) ** 2 / 2
