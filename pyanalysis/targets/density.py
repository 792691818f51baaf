"""What every target offers, and the count of its evaluations."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import whole
from pyanalysis.reference.numerics import LOG_2PI, Floats

type Array = Any
"""NumPy's or JAX's. Each formula takes its functions from `xp`, the array's own library."""

PILOT_DRAWS = 4000
WITHIN_ONE_SD = 0.6827


class Target(ABC):
    """A density on unconstrained space. A point is the last axis of `x`, and other axes are kept."""

    has_traps = False
    """Whether it has a neck, a far tail or a mode that a right chain can miss for a very long time."""

    def __init__(self, name: str, dimension: int) -> None:
        self.name, self.dimension = name, dimension
        self.counts: Counter[str] = Counter()
        """The `densities` and `gradients` taken on NumPy, calls `traced`, and gradients `reported`."""

    def log_density(self, x: Array) -> Array:
        """Up to `log_normaliser`. It is −inf, and never NaN, where the arithmetic overflows."""

        def formula(xp: Any, x: Array) -> Array:
            value = self._log_density(xp, x)
            return xp.where(xp.isnan(value), -np.inf, value)[()]

        return self._evaluated(formula, x, "densities")

    def gradient(self, x: Array) -> Array:
        return self._evaluated(self._gradient, x, "gradients")

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Independent exact draws, as (size, dimension)."""
        return self._draw(rng, whole(size, "The number of draws", least=0))

    @property
    @abstractmethod
    def log_normaliser(self) -> float:
        """The log of the integral of exp(log_density). For a posterior, the log marginal likelihood."""

    @cached_property
    def scale(self) -> Floats:
        """A step that suits each coordinate: for a normal, its sd given the others."""
        scale = 1 / np.quantile(np.abs(self._gradient(np, self.pilot)), WITHIN_ONE_SD, axis=0)
        scale.flags.writeable = False
        return scale

    @cached_property
    def pilot(self) -> Floats:
        """Some exact draws that are always the same. They set scales, and are no part of any test."""
        draws = self._draw(np.random.default_rng(list(self.name.encode())), PILOT_DRAWS)
        draws.flags.writeable = False
        return draws

    def margins(self) -> Any:
        """The coordinates' exact distributions as one of SciPy's, or None."""
        return None

    def count_gradients(self, gradients: int) -> None:
        """For a compiled sampler, whose evaluations the target cannot see."""
        self.counts["reported"] += int(gradients)

    def __repr__(self) -> str:
        return f"pyanalysis.target({self.name!r})"

    @abstractmethod
    def _log_density(self, xp: Any, x: Array) -> Array: ...

    @abstractmethod
    def _gradient(self, xp: Any, x: Array) -> Array: ...

    @abstractmethod
    def _draw(self, rng: np.random.Generator, size: int) -> Floats: ...

    def _evaluated(self, formula: Callable[[Any, Array], Array], x: Array, kind: str) -> Array:
        xp = x.__array_namespace__() if hasattr(x, "__array_namespace__") else np
        if xp is np:
            x = np.asarray(x, dtype=float)
        if x.shape[-1:] != (self.dimension,):
            raise InputError(f"Points of {self.name} have the shape (..., {self.dimension}), not {x.shape}.")
        if xp is np:
            self.counts[kind] += x.size // self.dimension
        else:
            self.counts["traced"] += 1
        with np.errstate(all="ignore"):  # a diverging trajectory overflows, and is then rejected
            return formula(xp, x)


def log_normal(x: Array, log_sd: Array, xp: Any) -> Array:
    """The log density of normal(0, sd), with its constant."""
    return -((x * xp.exp(-log_sd)) ** 2 + LOG_2PI) / 2 - log_sd
