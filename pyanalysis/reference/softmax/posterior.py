"""The softmax model's posterior, each part computed when it is first asked for."""

from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.core.errors import InputError
from pyanalysis.reference.faces import checked_counts, checked_shares, theta_name
from pyanalysis.reference.half_normal import HalfNormal
from pyanalysis.reference.margin import Margin
from pyanalysis.reference.numerics import Floats
from pyanalysis.reference.sampled_margin import SampledMargin
from pyanalysis.reference.softmax.draws import Sampler
from pyanalysis.reference.softmax.level import LevelGrid, PoissonForm
from pyanalysis.reference.softmax.moments import theta_moments
from pyanalysis.reference.softmax.sigma import SigmaGrid, sigma_grid
from pyanalysis.reference.softmax.sigma_margin import SigmaMargin

MOST_FACES = 1000
MOST_ROLLS = 1e12
LEAST_SCALE, MOST_SCALE = 0.01, 10
LEAST_SHARE = 1e-9

VALUES_PER_BLOCK = 30_000
MARGIN_SEED = 0
MARGIN_DRAWS = 200_000
MARGIN_VALUES = 10_000_000  # over all faces: 80 MB


class SoftmaxPosterior:
    """σ ~ half-normal(0, scale), η_k ~ normal(0, σ) and θ ∝ shares × exp(η), given counts.

    Threads may share one: every cached part is deterministic and never changed, so a race only repeats work.
    """

    def __init__(self, counts: ArrayLike, scale: float = 0.5, shares: ArrayLike | None = None) -> None:
        self.counts = checked_counts(counts)
        self.shares = checked_shares(
            np.ones_like(self.counts) if shares is None else shares, self.counts.size
        )
        _check_limits(self.counts, scale, self.shares)
        self.scale = float(scale)
        self.prior_sigma = HalfNormal(self.scale)
        self._has_rolls = bool(self.counts.any())

    @cached_property
    def log_marginal(self) -> float:
        return self._grid.log_total() + self._form.to_log_marginal if self._has_rolls else 0.0

    @cached_property
    def log_bf10(self) -> float:
        return self._grid.log_total() + self._form.to_log_bf10 if self._has_rolls else 0.0

    @cached_property
    def margins(self) -> dict[str, Margin]:
        thetas: dict[str, Margin] = {
            theta_name(face): SampledMargin(partial(self._moments_of, face), partial(self._draws_of, face))
            for face in range(self.counts.size)
        }
        return thetas | {"sigma": self._sigma if self._has_rolls else self.prior_sigma}

    def theta_means(self) -> Floats:
        return self._moments[0].copy()

    def draw(self, rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        draw_block = self._sampler.draw if self._has_rolls else self._draw_prior
        sigma, theta = np.empty(size), np.empty((size, self.counts.size))
        rows = VALUES_PER_BLOCK // self.counts.size
        for start in range(0, size, rows):
            block = slice(start, start + rows)
            sigma[block], weights = draw_block(rng, min(rows, size - start))
            theta[block] = weights / weights.sum(axis=1, keepdims=True)
        return {"theta": theta, "sigma": sigma}

    @cached_property
    def _form(self) -> PoissonForm:
        return PoissonForm(self.counts, self.shares)

    @cached_property
    def _grid(self) -> SigmaGrid:
        return sigma_grid(self._form, self.prior_sigma)

    @cached_property
    def _levels(self) -> LevelGrid:
        return self._form.level_grid(self._grid.sigma)

    @cached_property
    def _sigma(self) -> SigmaMargin:
        return SigmaMargin(self._grid)

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self._form, self._grid, self._sigma, self._levels)

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        if self._has_rolls:
            return theta_moments(self._form, self._levels, self._grid.weights())
        _, faces, kind_of_face = np.unique(self.shares, return_index=True, return_inverse=True)
        means, sds = np.array([self._prior_moments_of(face) for face in faces.tolist()]).T
        return means[kind_of_face], sds[kind_of_face]

    @cached_property
    def _sorted_thetas(self) -> Floats:
        size = min(MARGIN_DRAWS, MARGIN_VALUES // self.counts.size)
        thetas = np.ascontiguousarray(self.draw(np.random.default_rng(MARGIN_SEED), size)["theta"].T)
        thetas.sort()
        return thetas

    def _moments_of(self, face: int) -> tuple[float, float]:
        means, sds = self._moments
        return float(means[face]), float(sds[face])

    def _draws_of(self, face: int) -> Floats:
        return self._sorted_thetas[face]

    def _prior_moments_of(self, face: int) -> tuple[float, float]:
        """E θ is the chance of rolling the face once, and E θ² of rolling it twice."""
        after_one = SoftmaxPosterior(np.arange(self.counts.size) == face, self.scale, self.shares)
        first, second = np.exp(after_one.log_marginal), after_one.theta_means()[face]
        return first, np.sqrt(first * (second - first))

    def _draw_prior(self, rng: np.random.Generator, size: int) -> tuple[Floats, Floats]:
        sigma = self.scale * np.abs(rng.standard_normal(size))
        eta = sigma[:, None] * rng.standard_normal((size, self.counts.size))
        return sigma, self.shares * np.exp(eta - eta.max(axis=1, keepdims=True))


def _check_limits(counts: Floats, scale: float, shares: Floats) -> None:
    """Refuse what the quadrature is not known to do accurately."""
    needs = "The softmax model's exact answer needs"
    if np.any(counts % 1):
        raise InputError(f"{needs} whole counts, not {counts[counts % 1 > 0][0]}.")
    if counts.size > MOST_FACES:
        raise InputError(f"{needs} at most {MOST_FACES:,} faces, not {counts.size:,}.")
    if counts.sum() > MOST_ROLLS:
        raise InputError(f"{needs} at most {MOST_ROLLS:,.0f} rolls, not {counts.sum():,.0f}.")
    if not LEAST_SCALE <= scale <= MOST_SCALE:
        raise InputError(f"{needs} a scale from {LEAST_SCALE} to {MOST_SCALE}, not {scale}.")
    if shares.min() < LEAST_SHARE:
        raise InputError(f"{needs} fair shares of at least {LEAST_SHARE:g}, not {shares.min():.3g}.")
