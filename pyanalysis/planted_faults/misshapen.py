"""Targets that are not built in, and draws that have the wrong shape or dependence for them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pyanalysis.draws.rounding import Floats

type Source = Callable[[np.random.Generator, int], Floats]
"""Independent draws, one a row."""


def normal(rng: np.random.Generator, size: int) -> Floats:
    return rng.normal(size=size)


def without_its_middle(rng: np.random.Generator, size: int) -> Floats:
    """The central 24% of a normal is pushed out to just beyond its edges."""
    x = rng.normal(size=size)
    return np.where(np.abs(x) < 0.3, np.sign(x) * rng.uniform(0.3, 0.31, size), x)


def with_far_mode(share: float, distance: float) -> Source:
    return lambda rng, size: rng.normal(size=size) + distance * (rng.random(size) < share)


def correlated(correlation: float) -> Source:
    return lambda rng, size: rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], size)


def funnel(rng: np.random.Generator, size: int) -> Floats:
    """Neal's. The two are uncorrelated, though one sets the other's spread."""
    log_variance = rng.normal(0, 3, size)
    return np.column_stack([log_variance, rng.normal(0, np.exp(log_variance / 2))])


def shuffled_funnel(rng: np.random.Generator, size: int) -> Floats:
    return rng.permuted(funnel(rng, size), axis=0)


def _choice(chances: list[float], rng: np.random.Generator, size: int) -> Floats:
    return rng.choice(len(chances), size, p=chances).astype(float)


d20 = partial(_choice, [0.05] * 20)
d20_with_a_face_skipped = partial(_choice, [0.05] * 8 + [0.075, 0, 0.075] + [0.05] * 9)
rare_event = partial(_choice, [0.99, 0.01])
no_event = partial(_choice, [1.0])
