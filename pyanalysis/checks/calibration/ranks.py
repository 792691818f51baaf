"""The rank of the truth among draws that are as good as independent."""

import numpy as np
from numpy.typing import NDArray

from pyanalysis.checks.diagnostics import effective_size
from pyanalysis.draws.rounding import Floats

type Integers = NDArray[np.integer]

DRAWS = 99
RANKS = DRAWS + 1
"""A rank counts the draws below the truth, from 0 to 99, so each stands for one per cent."""
CANDIDATES = 2
PLAINLY_ENOUGH = 1.5 * DRAWS


def rank(truth: Floats, draws: Floats, rng: np.random.Generator) -> Integers:
    """Among `DRAWS` evenly spaced draws on the last axis. The truth takes a random place among its ties."""
    spaced = draws[..., np.linspace(0, draws.shape[-1] - 1, DRAWS).round().astype(int)]
    below, tied = (spaced < truth[..., None]).sum(axis=-1), (spaced == truth[..., None]).sum(axis=-1)
    return below + rng.integers(tied + 1)


def least_effective_size(draws: Floats) -> float:
    """The smallest ESS in one chain of (quantity, draw).

    It is taken on the draws' order, which is all that a rank sees, and on their distance from the middle:
    NUTS often jumps from side to side while that distance changes slowly.
    """
    order = np.array([np.unique(row, return_inverse=True)[1] for row in draws], dtype=float)
    series = np.vstack([order, np.abs(order - order.mean(axis=1, keepdims=True))])
    # ArviZ takes one series at a time, which costs a tenth of a quick fit. So it gets only the close calls.
    slowness = _slowness(series)
    rough = series.shape[1] / max(2 * slowness.max() - 1, 1)
    if rough >= PLAINLY_ENOUGH:
        return float(rough)
    slowest = np.argsort(slowness, kind="stable")[-CANDIDATES:]
    return float(effective_size(series[slowest, None]).min())


def _slowness(series: Floats) -> Floats:
    """Each row's autocorrelations, summed in pairs while those are positive. 0 for a constant."""
    length = series.shape[1]
    spectrum = np.fft.rfft(series - series.mean(axis=1, keepdims=True), 1 << (2 * length - 1).bit_length())
    covariance = np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[:, : length // 2 * 2]
    pairs = covariance[:, ::2] + covariance[:, 1::2]
    total = pairs.sum(axis=1, where=np.logical_and.accumulate(pairs > 0, axis=1))
    return total / np.maximum(covariance[:, 0], 1)
