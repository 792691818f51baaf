"""The Dirichlet-categorical model, in closed form."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, softmax, xlogy

from pyanalysis.reference.beta_margin import Beta
from pyanalysis.reference.faces import checked_counts, checked_positives, checked_shares, theta_name
from pyanalysis.reference.numerics import Floats, floats, log_dirichlet_height, sum_of_others

_TINY_SHAPE = 0.1


def log_likelihood(counts: ArrayLike, theta: ArrayLike) -> Floats:
    """Σ c log θ over the last axis, where 0 log 0 is 0."""
    return xlogy(floats(counts), floats(theta)).sum(axis=-1)


def log_multinomial_coefficient(counts: ArrayLike) -> Floats:
    """The log of the number of orders in which the rolls could have come, over the last axis."""
    counts = floats(counts)
    return gammaln(counts.sum(axis=-1) + 1) - gammaln(counts + 1).sum(axis=-1)


def log_bayes_factor(counts: ArrayLike, prior: ArrayLike, shares: ArrayLike) -> Floats:
    """log BF10 of Dirichlet(prior) against shares that sum to 1. Faces are the last axis; others broadcast.

    It is the prior's density at the shares over the posterior's.
    """
    counts, prior, shares = floats(counts), floats(prior), floats(shares)
    prior = np.broadcast_to(prior, np.broadcast_shapes(prior.shape, counts.shape[-1:]))
    return log_dirichlet_height(prior, shares) - log_dirichlet_height(prior + counts, shares)


def draw_dirichlet(rng: np.random.Generator, shapes: Floats, *size: int) -> Floats:
    """NumPy's draws, but for tiny shapes: there it breaks sticks, and late faces round to 0 (numpy#24475)."""
    if shapes.max() >= _TINY_SHAPE:
        return rng.dirichlet(shapes, size)
    # Gamma(a) is Gamma(a + 1) × U^(1/a), whose log cannot underflow.
    whole = (*size, len(shapes))
    return softmax(np.log(rng.standard_gamma(shapes + 1, whole)) - rng.exponential(size=whole) / shapes, -1)


class DirichletPosterior:
    """θ ~ Dirichlet(prior), given counts: Dirichlet(prior + counts)."""

    def __init__(self, counts: ArrayLike, prior: ArrayLike, shares: ArrayLike) -> None:
        self.counts = checked_counts(counts)
        self.prior = checked_positives(prior, self.counts.size, "The prior")
        self.shares = checked_shares(shares, self.counts.size)
        self.shapes = self.prior + self.counts

    @cached_property
    def margins(self) -> dict[str, Beta]:
        pairs = zip(self.shapes, sum_of_others(self.shapes), strict=True)
        return {theta_name(face): Beta(own, others) for face, (own, others) in enumerate(pairs)}

    @cached_property
    def log_bf10(self) -> float:
        return float(log_bayes_factor(self.counts, self.prior, self.shares))

    @cached_property
    def log_marginal(self) -> float:
        # Likelihood × Bayes factor is the same at any θ, and at the posterior mean nothing large cancels.
        log_means = -np.log1p(sum_of_others(self.shapes) / self.shapes)
        return float(self.counts @ log_means + log_bayes_factor(self.counts, self.prior, np.exp(log_means)))

    def draw(self, rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        return {"theta": draw_dirichlet(rng, self.shapes, size)}
