"""Tails and windows of the exact distribution, whose shares of the draws show holes and missing modes."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, rel_entr

from pyanalysis.draws.rounding import Floats

_EQUAL_BINS = 256
_FAR = 2.0 ** np.arange(-21, -8, 0.5)
EDGES = np.concatenate([[0], _FAR, np.arange(1, _EQUAL_BINS) / _EQUAL_BINS, 1 - _FAR[::-1], [1]])
"""The exact CDF at the ends of the bins. They are equal, but halve again and again in the tails."""
BINS = len(EDGES) - 1
_INNER_Z = ndtri(EDGES[1:-1])

_EVEN = np.searchsorted(EDGES, np.arange(_EQUAL_BINS + 1) / _EQUAL_BINS)
_TAILS = [*range(1, _EVEN[1]), *_EVEN[[1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64]]]
_WINDOWS = [
    (_EVEN[start], _EVEN[start + width])
    for width in (1, 2, 4, 8, 16, 32, 64)
    for start in range(0, _EQUAL_BINS - width + 1, max(1, width // 2))
    if 0 < start < _EQUAL_BINS - width
]
STARTS, ENDS = np.transpose(
    [*((0, end) for end in _TAILS), *((BINS - end, BINS) for end in _TAILS), *_WINDOWS]
)
"""Each region, as bins from a start up to an end: the lower tails, the upper tails, then the windows."""
KINDS = (len(_TAILS), len(_TAILS), len(_WINDOWS))
EXACT_SHARES = EDGES[ENDS] - EDGES[STARTS]
ARE_WIDE = EXACT_SHARES > 0.04


def bins_of(z: Floats) -> NDArray[np.intp]:
    return np.searchsorted(_INNER_Z, z)


def in_regions(counts: np.ndarray) -> Floats:
    """From bins to regions, on the last axis."""
    running = np.zeros((*counts.shape[:-1], BINS + 1))
    np.cumsum(counts, axis=-1, out=running[..., 1:])
    return running[..., ENDS] - running[..., STARTS]


def signed_root(shares: Floats, size: Floats, exact: Floats, exact_size: Floats | None) -> Floats:
    """The signed root of the binomial deviance, which is near normal even where few draws are due.

    `exact_size` is the number of draws that the exact shares come from, if they do.
    """
    if exact_size is None:
        deviance = size * _divergence(shares, exact)
    else:
        pooled = (size * shares + exact_size * exact) / (size + exact_size)
        deviance = size * _divergence(shares, pooled) + exact_size * _divergence(exact, pooled)
    return np.sign(shares - exact) * np.sqrt(2 * np.maximum(deviance, 0))


def largest_unseen(cdf: Floats, noticed: NDArray[np.bool_]) -> tuple[float, float]:
    """The most probability in a tail, and in any range, that holds no whole one of the `noticed` regions."""
    first_end = np.full(BINS + 1, BINS)
    np.minimum.at(first_end, STARTS[noticed], ENDS[noticed])
    first_end = np.minimum.accumulate(first_end[::-1])[::-1]
    lower = cdf[ENDS[noticed & (STARTS == 0)].min(initial=BINS)]
    upper = 1 - cdf[STARTS[noticed & (ENDS == BINS)].max(initial=0)]
    return float(max(lower, upper)), float(max(lower, upper, (cdf[first_end[1:]] - cdf[:-1]).max()))


def _divergence(seen: Floats, due: Floats) -> Floats:
    due = np.clip(due, 1e-15, 1 - 1e-15)
    return rel_entr(seen, due) + rel_entr(1 - seen, 1 - due)
