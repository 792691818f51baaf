"""The error of a mean of dependent draws, by ways that do not trust a chain's first autocorrelations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import fft

type Floats = NDArray[np.float64]

ECHO_SIGMAS = 5
HIGHEST_FLOOR = 0.3
"""A correlation above this counts, however few effective draws it comes from."""


def echo_time(series: Floats) -> Floats:
    """Each row's autocorrelation time, from all its plain positive correlations. 1 if it has no echo.

    An echo is autocorrelation that comes back after a pause. An ESS stops at the first pause, so it misses
    walkers that take turns, and chains that mirror each other.
    """
    size = series.shape[-1]
    padded = fft.next_fast_len(2 * size, real=True)
    spectrum = fft.rfft((series - series.mean(axis=-1, keepdims=True)).astype(np.float32), padded)
    covariance = fft.irfft(spectrum.real**2 + spectrum.imag**2, padded)[:, :size]
    correlation = covariance[:, 1:] / np.maximum(covariance[:, :1], 1e-30)
    # Bartlett's standard error. Summed over every lag, the noise counts as much again as the signal.
    floor = ECHO_SIGMAS * np.sqrt((0.5 + np.einsum("sl,sl->s", correlation, correlation)) / size)
    floor = np.minimum(floor, HIGHEST_FLOOR)
    times = np.ones(len(series))
    for row, is_heard in enumerate(np.abs(correlation) > floor[:, None]):
        lags = np.flatnonzero(is_heard)
        if lags.size and lags[-1] >= lags.size:
            # Of a geometric decay, the part below the floor is that share of the whole.
            times[row] = (1 + 2 * correlation[row, lags].clip(min=0).sum()) / (1 - floor[row])
    return times


def batch_variances(series: Floats, batches: Sequence[int]) -> Floats:
    """(cut, row): the variance of a row's mean times its length, from the scatter between equal batches."""
    size = series.shape[-1]
    running = np.zeros((len(series), size + 1))
    np.cumsum(series - series.mean(axis=-1, keepdims=True), axis=-1, out=running[:, 1:])
    variances = []
    for count in batches:
        at_edges = running[:, np.arange(count + 1) * size // count]
        sums = at_edges[:, 1:] - at_edges[:, :-1]
        variances.append((sums * sums).sum(axis=-1) * count / ((count - 1) * size))
    return np.array(variances)
