"""How far uniform ranks can stray by chance. The limits are exact, so they hold for any number of fits."""

from functools import lru_cache

import numpy as np
from scipy.special import bdtr, bdtrik, gammaln, ndtri, xlogy

from pyanalysis.stats.ranks import RANKS, Floats, Integers

NORMAL_SCORES = ndtri((np.arange(RANKS) + 0.5) / RANKS)
SCORES = {
    "shift": np.rint(40 * NORMAL_SCORES).astype(int),
    "width": np.rint(40 * NORMAL_SCORES**2).astype(int),
}
"""For each rank. They are whole numbers so that the distribution of their sum can be computed exactly."""

_REACH_IN_SD = 12
_HALVINGS = 14


@lru_cache(maxsize=64)
def sum_limits(test: str, fits: int, alpha: float) -> tuple[int, int]:
    """The sum of the fits' scores leaves these limits with probability at most `alpha`."""
    scores = SCORES[test]
    # A Fourier transform adds modulo its length, so it need only span the sums that are at all likely.
    reach = int(_REACH_IN_SD * scores.std() * fits**0.5) + 4 * int(np.ptp(scores))
    length = 1 << (2 * reach).bit_length()
    one = np.bincount(scores % length, minlength=length) / RANKS
    sums = round(fits * scores.mean()) + np.arange(-reach, reach + 1)
    chances = np.fft.irfft(np.fft.rfft(one) ** fits, length)[sums % length]
    low, high = central(chances, alpha)
    return int(sums[low]), int(sums[high])


@lru_cache(maxsize=64)
def ecdf_band(fits: int, alpha: float) -> tuple[Integers, Integers]:
    """For each rank, the fewest and most fits at or below it.

    The whole curve stays inside with probability at least 1 − `alpha`. As in Säilynoja, Bürkner and
    Vehtari (2022), these are binomial intervals, all at the one level that makes this so.
    """
    shares = np.arange(1, RANKS + 1) / RANKS

    def band(level: float) -> tuple[Integers, Integers]:
        return _quantile(level / 2, fits, shares), fits - _quantile(level / 2, fits, 1 - shares)

    safe, unsafe = alpha / RANKS, alpha
    for _ in range(_HALVINGS):
        level = (safe * unsafe) ** 0.5
        safe, unsafe = (level, unsafe) if _chance_inside(*band(level), fits) >= 1 - alpha else (safe, level)
    return band(safe)


def central(chances: Floats, alpha: float) -> tuple[int, int]:
    """The first and last index that leave at most `alpha` / 2 of the chance beyond each."""
    first, from_end = (int(np.argmax(np.cumsum(side) > alpha / 2)) for side in (chances, chances[::-1]))
    return first, len(chances) - 1 - from_end


def _quantile(tail: float, trials: int, chances: Floats) -> Integers:
    """Of a binomial. scipy.stats has it, but takes as long to load as thirty fits take to run."""
    with np.errstate(invalid="ignore"):
        real = np.where(bdtr(0, trials, chances) >= tail, 0, bdtrik(tail, trials, chances))
    return np.where(chances == 1, trials, np.ceil(real)).astype(int)


def _chance_inside(fewest: Integers, most: Integers, fits: int) -> float:
    """The counts of the ranks are independent Poisson counts, given their total."""
    mean = fits / RANKS
    step = _poisson(np.arange(int(mean + _REACH_IN_SD * mean**0.5) + 30), mean)
    chances, start = np.ones(1), 0
    for low, high in zip(fewest, most, strict=True):
        chances, start = np.convolve(chances, step)[low - start : high - start + 1], low
    return float(chances.sum() / _poisson(np.array(fits), fits))


def _poisson(count: Integers, mean: float) -> Floats:
    return np.exp(xlogy(count, mean) - mean - gammaln(count + 1))
