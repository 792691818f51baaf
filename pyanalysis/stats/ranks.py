"""The rank of the truth among draws that are as good as independent."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.integer]

DRAWS = 99
RANKS = DRAWS + 1
"""A rank counts the draws below the truth, from 0 to 99, so each stands for one per cent."""


def rank(truth: Floats, draws: Floats, rng: np.random.Generator) -> Integers:
    """Among `DRAWS` evenly spaced draws on the last axis. The truth takes a random place among its ties."""
    spaced = draws[..., np.linspace(0, draws.shape[-1] - 1, DRAWS).round().astype(int)]
    below, tied = (spaced < truth[..., None]).sum(axis=-1), (spaced == truth[..., None]).sum(axis=-1)
    return below + rng.integers(tied + 1)


def significant(values: Floats, digits: int) -> Floats:
    """Rounded, so that values tie when they differ only by how they were computed or printed."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.abs(values))))
        rounded = np.rint(values * scale) / scale
    return np.where(np.isfinite(rounded), rounded, values)


def least_effective_size(draws: Floats) -> float:
    """The smallest ESS in one chain of (quantity, draw).

    It is taken on the draws' order, which is all that a rank sees, and on their distance from the middle:
    NUTS often jumps from side to side while that distance changes slowly.
    """
    order = np.array([np.unique(row, return_inverse=True)[1] for row in draws], dtype=float)
    series = np.vstack([order, np.abs(order - order.mean(axis=1, keepdims=True))])
    return float(series.shape[1] / _autocorrelation_time(series).max())


def _autocorrelation_time(series: Floats) -> Floats:
    """Geyer's initial monotone sequence for every row at once, and never below 1.

    ArviZ has the same estimator, but takes one row at a time, which costs a tenth of a quick fit.
    """
    length = series.shape[1]
    spectrum = np.fft.rfft(series - series.mean(axis=1, keepdims=True), 1 << (2 * length - 1).bit_length())
    covariance = np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[:, : length // 2 * 2]
    pairs = np.minimum.accumulate(covariance[:, ::2] + covariance[:, 1::2], axis=1)
    return np.maximum(2 * np.maximum(pairs, 0).sum(axis=1) / np.maximum(covariance[:, 0], 1) - 1, 1)
