"""Arithmetic that keeps its digits when counts are huge."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

type Floats = NDArray[np.float64]

LOG_2PI = float(np.log(2 * np.pi))
STIRLING_FROM = 30  # four terms of the series are good to 1e-16 from here


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def log_gamma_peak(x: ArrayLike) -> Floats:
    """x log x − x − log Γ(x): the peak log density of the log of a Gamma(x) variable."""
    x = floats(x)
    large = np.maximum(x, STIRLING_FROM)
    square = (1 / large) ** 2
    series = (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680))) / large
    peak, is_small = np.asarray((np.log(large) - LOG_2PI) / 2 - series), x < STIRLING_FROM
    small = x[is_small]
    peak[is_small] = small * np.log(small) - small - gammaln(small)
    return peak


def log_dirichlet_height(shapes: Floats, theta: Floats) -> Floats:
    """log(Dirichlet density at θ × Π θ), over the last axis, for θ > 0.

    Log-gammas of 1e15 are each wrong by several units. Here their large parts cancel on paper,
    which leaves a divergence between θ and the mean that is small wherever the density is not.
    """
    total = shapes.sum(axis=-1, keepdims=True)
    ratio = theta * (total / shapes)
    divergence = shapes * (ratio - 1 - np.log(ratio))
    return (log_gamma_peak(shapes) - divergence).sum(axis=-1) - log_gamma_peak(total[..., 0])


def sum_of_others(values: Floats) -> Floats:
    """For each entry of the last axis, the sum of the rest, without subtracting from a large total."""
    others = np.zeros_like(values)
    others[..., 1:] += np.cumsum(values[..., :-1], axis=-1)
    others[..., :-1] += np.cumsum(values[..., :0:-1], axis=-1)[..., ::-1]
    return others


def crossing(is_past: Callable[[Floats], np.ndarray], low: ArrayLike, high: ArrayLike) -> Floats:
    """The first double in (low, high] at which `is_past` holds, or else `high`. Both ends are ≥ 0.

    Doubles that are not negative sort as their bits do, so halving the bits takes 63 steps at any scale.
    """
    below, above = floats(low).view(np.int64), floats(high).view(np.int64)
    while np.any(above - below > 1):
        middle = above - (above - below) // 2
        past = is_past(middle.view(np.float64))
        below, above = np.where(past, below, middle), np.where(past, middle, above)
    return above.view(np.float64)[()]
