"""A die's counts are independent Poisson counts, given their total.

That turns a sum over every possible tally into one convolution a face, which Fourier transforms do quickly.
"""

import math

import numpy as np
from scipy.fft import next_fast_len

from pyanalysis.reference.numerics import Floats


def likely_counts(expected: float) -> tuple[np.ndarray, Floats]:
    """The counts that hold all but about 1e-16 of a Poisson distribution, and their chances."""
    reach = _reach(expected)
    counts = np.arange(max(0, math.floor(expected) - reach), math.ceil(expected) + reach)
    # Ratios of neighbours keep more digits than log-gammas of large counts do.
    log_chances = np.concatenate([[0], np.cumsum(np.log(expected / counts[1:]))])
    chances = np.exp(log_chances - log_chances.max())
    return counts, chances / chances.sum()


def period(rolls: int) -> int:
    """A length for circular convolutions at which no other likely total wraps round onto `rolls`."""
    return next_fast_len(_reach(rolls), real=True)


def _reach(expected: float) -> int:
    return math.ceil(8.5 * math.sqrt(expected)) + 25
