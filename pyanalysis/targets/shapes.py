"""Made-up densities, each hard in one way."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from pyanalysis.reference.numerics import LOG_2PI, Floats
from pyanalysis.targets.density import Array, Target


class Normal(Target):
    """Coordinates i and j have the correlation ρ^|i − j|."""

    def __init__(self, name: str, mean: ArrayLike, sd: ArrayLike, correlation: float = 0) -> None:
        self._mean, self._sd = np.broadcast_arrays(np.asarray(mean, float), np.asarray(sd, float))
        super().__init__(name, self._sd.size)
        places = np.arange(self.dimension)
        covariance = correlation ** np.abs(places[:, None] - places) * np.outer(self._sd, self._sd)
        self._root, self._precision = np.linalg.cholesky(covariance), np.linalg.inv(covariance)
        self._is_diagonal = not correlation

    @property
    def log_normaliser(self) -> float:
        return float(self.dimension * LOG_2PI / 2 + np.log(np.diag(self._root)).sum())

    def margins(self) -> Any:
        from scipy import stats

        return stats.norm(self._mean, self._sd)

    def _log_density(self, xp: Any, x: Array) -> Array:
        return xp.einsum("...i,...i", x - self._mean, self._gradient(xp, x)) / 2

    def _gradient(self, xp: Any, x: Array) -> Array:
        return self._times(self._mean - x, self._precision)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        return self._times(rng.standard_normal((size, self.dimension)), self._root.T) + self._mean

    def _times(self, x: Array, matrix: Floats) -> Array:
        return x * matrix.diagonal().copy() if self._is_diagonal else x @ matrix


class Funnel(Target):
    """Neal (2003): v ~ normal(0, 3), and then nine coordinates ~ normal(0, exp(v/2))."""

    SD = 3.0
    has_traps = True

    def __init__(self, name: str) -> None:
        super().__init__(name, 10)

    @property
    def log_normaliser(self) -> float:
        return float(self.dimension * LOG_2PI / 2 + np.log(self.SD))

    def _log_density(self, xp: Any, x: Array) -> Array:
        v, rest = x[..., 0], x[..., 1:]
        return -((v / self.SD) ** 2 + (self.dimension - 1) * v + xp.exp(-v) * (rest**2).sum(axis=-1)) / 2

    def _gradient(self, xp: Any, x: Array) -> Array:
        v, rest = x[..., :1], x[..., 1:]
        pull = -xp.exp(-v) * rest
        along = -v / self.SD**2 - (self.dimension - 1 + (pull * rest).sum(axis=-1, keepdims=True)) / 2
        return xp.concatenate([along, pull], axis=-1)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        v = rng.normal(0, self.SD, (size, 1))
        return np.hstack([v, np.exp(v / 2) * rng.standard_normal((size, self.dimension - 1))])


class Banana(Target):
    """Haario, Saksman and Tamminen (1999): a ~ normal(0, 10), and b ~ normal(0.03 (a² − 100), 1)."""

    SD, BEND = 10.0, 0.03
    has_traps = True

    def __init__(self, name: str) -> None:
        super().__init__(name, 2)

    @property
    def log_normaliser(self) -> float:
        return float(LOG_2PI + np.log(self.SD))

    def _log_density(self, xp: Any, x: Array) -> Array:
        return -((x[..., 0] / self.SD) ** 2 + (x[..., 1] - self._ridge(x[..., 0])) ** 2) / 2

    def _gradient(self, xp: Any, x: Array) -> Array:
        a, off = x[..., 0], x[..., 1] - self._ridge(x[..., 0])
        return xp.stack([a * (2 * self.BEND * off - self.SD**-2), -off], axis=-1)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        a = rng.normal(0, self.SD, size)
        return np.column_stack([a, rng.normal(self._ridge(a))])

    def _ridge(self, a: Array) -> Array:
        return self.BEND * (a**2 - self.SD**2)


class StudentT(Target):
    """Five coordinates that share one scale, with 3 degrees of freedom: a variance, and no kurtosis."""

    DEGREES = 3.0
    has_traps = True

    def __init__(self, name: str) -> None:
        super().__init__(name, 5)

    @property
    def log_normaliser(self) -> float:
        half, halves = self.DEGREES / 2, self.dimension / 2
        return float(gammaln(half) - gammaln(half + halves) + halves * np.log(self.DEGREES * np.pi))

    def margins(self) -> Any:
        from scipy import stats

        return stats.t(np.full(self.dimension, self.DEGREES))

    def _log_density(self, xp: Any, x: Array) -> Array:
        return -(self.DEGREES + self.dimension) / 2 * xp.log1p((x**2).sum(axis=-1) / self.DEGREES)

    def _gradient(self, xp: Any, x: Array) -> Array:
        return x * (-(self.DEGREES + self.dimension) / (self.DEGREES + (x**2).sum(axis=-1, keepdims=True)))

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        precision = rng.chisquare(self.DEGREES, (size, 1)) / self.DEGREES
        return rng.standard_normal((size, self.dimension)) / np.sqrt(precision)


class Skewed(Target):
    """Logs of gamma variables: a long tail on the left, and a wall on the right."""

    SHAPES = np.array([0.5, 1, 2, 4])

    def __init__(self, name: str) -> None:
        super().__init__(name, len(self.SHAPES))

    @property
    def log_normaliser(self) -> float:
        return float(gammaln(self.SHAPES).sum())

    def margins(self) -> Any:
        from scipy import stats

        return stats.loggamma(self.SHAPES)

    def _log_density(self, xp: Any, x: Array) -> Array:
        return (x * self.SHAPES - xp.exp(x)).sum(axis=-1)

    def _gradient(self, xp: Any, x: Array) -> Array:
        return self.SHAPES - xp.exp(x)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        return np.log(rng.standard_gamma(self.SHAPES, (size, self.dimension)))


class Mixture(Target):
    """Two round normals in the plane, of unequal weight and width."""

    WEIGHTS, CENTRES, SDS = np.array([0.75, 0.25]), np.array([-1.0, 2.0]), np.array([1.0, 0.5])
    has_traps = True

    def __init__(self, name: str) -> None:
        super().__init__(name, 2)

    @property
    def log_normaliser(self) -> float:
        return float(LOG_2PI)

    def _log_density(self, xp: Any, x: Array) -> Array:
        return xp.logaddexp(self._log_part(x, 0), self._log_part(x, 1))

    def _gradient(self, xp: Any, x: Array) -> Array:
        first = (1 + xp.tanh((self._log_part(x, 0) - self._log_part(x, 1)) / 2))[..., None] / 2
        pulls = [(centre - x) / sd**2 for centre, sd in zip(self.CENTRES, self.SDS, strict=True)]
        return first * pulls[0] + (1 - first) * pulls[1]

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        part = rng.choice(2, (size, 1), p=self.WEIGHTS)
        return self.CENTRES[part] + self.SDS[part] * rng.standard_normal((size, 2))

    def _log_part(self, x: Array, part: int) -> Array:
        variance = self.SDS[part] ** 2
        squares = ((x - self.CENTRES[part]) ** 2).sum(axis=-1)
        return np.log(self.WEIGHTS[part] / variance) - squares / (2 * variance)
