"""The least error that the rank tests would catch, if every fit had it and the posteriors were normal."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy.special import betainc, ndtr, ndtri

from pyanalysis.core.verdicts import POWER
from pyanalysis.stats.rank_limits import SCORES, sum_limits
from pyanalysis.stats.ranks import DRAWS, Floats

LARGEST_ERROR = 4.0
_TRUTHS = np.linspace(-6, 6, 241)
_WEIGHTS = np.exp(-(_TRUTHS**2) / 2) / np.exp(-(_TRUTHS**2) / 2).sum()


@lru_cache(maxsize=64)
def least_shift(fits: int, alpha: float) -> float:
    """In posterior sd."""
    return _least(lambda error: _power("shift", rank_chances(error, 1), fits, alpha))


@lru_cache(maxsize=64)
def least_width_error(fits: int, alpha: float) -> float:
    """As a share of the sd. Too wide is harder to catch than too narrow by the same share."""
    return _least(lambda error: _power("width", rank_chances(0, 1 + error), fits, alpha))


def rank_chances(shift: float, width: float) -> Floats:
    """Of each rank, for a standard normal truth among draws from normal(shift, width)."""
    below = ndtr((_TRUTHS - shift) / width)
    counts = np.arange(1, DRAWS + 1)[:, None]
    at_least = betainc(counts, DRAWS + 1 - counts, below) @ _WEIGHTS
    return -np.diff([1, *at_least, 0])


def _power(test: str, chances: Floats, fits: int, alpha: float) -> float:
    """As a normal quantile. Both errors push their sum below its lower limit."""
    mean = chances @ SCORES[test]
    variance = chances @ (SCORES[test] - mean) ** 2
    return (sum_limits(test, fits, alpha)[0] - fits * mean) / math.sqrt(fits * variance)


def _least(power: Callable[[float], float]) -> float:
    from scipy.optimize import brentq

    if power(LARGEST_ERROR) < ndtri(POWER):
        return math.inf
    return brentq(lambda error: power(error) - ndtri(POWER), 0, LARGEST_ERROR, xtol=1e-4)
