"""The softmax model's posterior, each part computed when it is first asked for."""

from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.core.errors import InputError
from pyanalysis.reference.faces import checked_counts, checked_shares, theta_name
from pyanalysis.reference.half_normal import HalfNormal
from pyanalysis.reference.margin import Margin
from pyanalysis.reference.numerics import Floats, floats
from pyanalysis.reference.sampled_margin import SampledMargin
from pyanalysis.reference.softmax.draws import Sampler
from pyanalysis.reference.softmax.level import LevelGrid, PoissonForm
from pyanalysis.reference.softmax.moments import theta_moments
from pyanalysis.reference.softmax.sigma import SigmaGrid, sigma_at, sigma_grid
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

    Counts with one row a die are a collection, whose dice share σ. θ has the shape of the counts.
    Threads may share one: every cached part is deterministic and never changed, so a race only repeats work.
    """

    def __init__(self, counts: ArrayLike, scale: float = 0.5, shares: ArrayLike | None = None) -> None:
        rows = np.array([checked_counts(row) for row in np.atleast_2d(floats(counts))])
        self.counts, faces = rows.reshape(np.shape(counts)), rows.shape[1]
        self.shares = checked_shares(np.ones(faces) if shares is None else shares, faces)
        _check_limits(self.counts, scale, self.shares)
        self.scale = float(scale)
        self.prior_sigma = HalfNormal(self.scale)
        self._has_rolls = bool(self.counts.any())

    @cached_property
    def log_marginal(self) -> float:
        return self._log_total + sum(form.to_log_marginal for form in self._forms)

    @cached_property
    def log_bf10(self) -> float:
        return self._log_total + sum(form.to_log_bf10 for form in self._forms)

    @cached_property
    def margins(self) -> dict[str, Margin]:
        thetas: dict[str, Margin] = {
            theta_name(*place): SampledMargin(partial(self._moments_of, face), partial(self._draws_of, face))
            for face, place in enumerate(np.ndindex(self.counts.shape))
        }
        return thetas | {"sigma": self._sigma if self._has_rolls else self.prior_sigma}

    def theta_means(self) -> Floats:
        return self._moments[0].reshape(self.counts.shape).copy()

    def draw(self, rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        draw_block = self._draw_posterior if self._has_rolls else self._draw_prior
        sigma, theta = np.empty(size), np.empty((size, *self.counts.shape))
        rows = VALUES_PER_BLOCK // self.counts.size
        for start in range(0, size, rows):
            block = slice(start, start + rows)
            sigma[block], weights = draw_block(rng, min(rows, size - start))
            theta[block] = (weights / weights.sum(axis=-1, keepdims=True)).reshape(-1, *self.counts.shape)
        return {"theta": theta, "sigma": sigma}

    @cached_property
    def _forms(self) -> list[PoissonForm]:
        return [PoissonForm(row, self.shares) for row in np.atleast_2d(self.counts) if self._has_rolls]

    @cached_property
    def _grid(self) -> SigmaGrid:
        return sigma_grid(self._forms, self.prior_sigma)

    @property
    def _log_total(self) -> float:
        return self._grid.log_total() if self._has_rolls else 0.0

    @cached_property
    def _levels(self) -> list[tuple[PoissonForm, LevelGrid]]:
        return [(form, form.level_grid(self._grid.sigma)) for form in self._forms]

    @cached_property
    def _sigma(self) -> SigmaMargin:
        return SigmaMargin(self._grid)

    @cached_property
    def _samplers(self) -> list[Sampler]:
        return [Sampler(form, self._grid, levels) for form, levels in self._levels]

    @cached_property
    def _moments(self) -> Floats:
        """The means, and the sds, of every die's faces in turn."""
        if self._has_rolls:
            return np.hstack(
                [theta_moments(form, levels, self._grid.weights()) for form, levels in self._levels]
            )
        _, faces, kind_of_face = np.unique(self.shares, return_index=True, return_inverse=True)
        moments = np.array([self._prior_moments_of(face) for face in faces.tolist()]).T
        return np.tile(moments[:, kind_of_face], self.counts.size // self.shares.size)

    @cached_property
    def _sorted_thetas(self) -> Floats:
        size = min(MARGIN_DRAWS, MARGIN_VALUES // self.counts.size)
        thetas = np.ascontiguousarray(
            self.draw(np.random.default_rng(MARGIN_SEED), size)["theta"].reshape(size, -1).T
        )
        thetas.sort()
        return thetas

    def _moments_of(self, face: int) -> tuple[float, float]:
        means, sds = self._moments
        return float(means[face]), float(sds[face])

    def _draws_of(self, face: int) -> Floats:
        return self._sorted_thetas[face]

    def _prior_moments_of(self, face: int) -> tuple[float, float]:
        """E θ is the chance of rolling the face once, and E θ² of rolling it twice."""
        after_one = SoftmaxPosterior(np.arange(self.shares.size) == face, self.scale, self.shares)
        first, second = np.exp(after_one.log_marginal), after_one.theta_means()[face]
        return first, np.sqrt(first * (second - first))

    def _draw_posterior(self, rng: np.random.Generator, size: int) -> tuple[Floats, Floats]:
        u = self._sigma.draw_u(rng, size)
        return sigma_at(u, self._grid.unit), np.stack([die.draw(rng, u) for die in self._samplers], axis=1)

    def _draw_prior(self, rng: np.random.Generator, size: int) -> tuple[Floats, Floats]:
        sigma = self.scale * np.abs(rng.standard_normal(size))
        eta = sigma[:, None, None] * rng.standard_normal((size, *np.atleast_2d(self.counts).shape))
        return sigma, self.shares * np.exp(eta - eta.max(axis=-1, keepdims=True))


def _check_limits(counts: Floats, scale: float, shares: Floats) -> None:
    """Refuse what the quadrature is not known to do accurately."""
    needs = "The softmax model's exact answer needs"
    if np.any(counts % 1):
        raise InputError(f"{needs} whole counts, not {counts[counts % 1 > 0][0]}.")
    if counts.size > MOST_FACES:
        raise InputError(f"{needs} at most {MOST_FACES:,} faces in all, not {counts.size:,}.")
    if counts.any() and not counts.any(axis=-1).all():
        raise InputError(f"{needs} rolls of every die, or of none.")
    if counts.sum() > MOST_ROLLS:
        raise InputError(f"{needs} at most {MOST_ROLLS:,.0f} rolls, not {counts.sum():,.0f}.")
    if not LEAST_SCALE <= scale <= MOST_SCALE:
        raise InputError(f"{needs} a scale from {LEAST_SCALE} to {MOST_SCALE}, not {scale}.")
    if shares.min() < LEAST_SHARE:
        raise InputError(f"{needs} fair shares of at least {LEAST_SHARE:g}, not {shares.min():.3g}.")
