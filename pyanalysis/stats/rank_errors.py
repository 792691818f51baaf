"""The size of the error behind a set of ranks, read as if the posteriors were normal.

A shift is in posterior sd, and a width is the draws' sd over the right one.
"""

import itertools
from functools import cache

import numpy as np
from scipy.special import bdtr, bdtrc, betainc, ndtr

from pyanalysis.stats.rank_limits import NORMAL_SCORES
from pyanalysis.stats.rank_power import rank_chances
from pyanalysis.stats.ranks import DRAWS, RANKS, Floats, Integers

LARGEST_SHIFT, NARROWEST, WIDEST = 5.0, 0.02, 20.0

_POWERS = np.array([NORMAL_SCORES, NORMAL_SCORES**2])
_PLACES = np.linspace(-5, 5, 401)
"""Of the truth, in the draws' own sd from their mean."""


def shift_and_width(counts: Integers) -> tuple[Floats, Floats]:
    """The pair that gives these ranks' mean normal score and mean square, and the pair's standard errors."""
    from scipy.optimize import least_squares

    fits = counts.sum()
    seen = _POWERS @ counts / fits
    bounds = ([-LARGEST_SHIFT, NARROWEST], [LARGEST_SHIFT, WIDEST])
    found = least_squares(lambda error: _expected_powers(*error) - seen, [0, 1], bounds=bounds)
    # The larger of two scatters: a run that missed the tails by chance would understate its own.
    scatters = [np.cov(_POWERS, aweights=w, ddof=0) for w in (counts, np.maximum(rank_chances(*found.x), 0))]
    slopes = np.linalg.pinv(found.jac, rcond=0)
    variances = np.max([np.diag(slopes @ scatter @ slopes.T) for scatter in scatters], axis=0)
    return found.x, np.sqrt(np.abs(variances) / fits)


def leaves_envelope(counts: Integers, unknown: int, tolerance: float, alpha: float) -> bool:
    """Whether no shift and width within the tolerance could give this ECDF, whatever the `unknown` ranks."""
    fewest, most = _envelope(tolerance)
    total, at_or_below = int(counts.sum()) + unknown, counts.cumsum()[:-1]
    tails = [bdtr(at_or_below + unknown, total, fewest), bdtrc(at_or_below - 1, total, most)]
    return bool(np.min(tails) < alpha / (2 * DRAWS))


@cache
def _envelope(tolerance: float) -> tuple[Floats, Floats]:
    corners = itertools.product((-tolerance, tolerance), np.linspace(1 - tolerance, 1 + tolerance, 5))
    curves = np.clip([rank_chances(*corner).cumsum()[:-1] for corner in corners], 0, 1)
    return curves.min(axis=0), curves.max(axis=0)


def _expected_powers(shift: float, width: float) -> Floats:
    edges = np.concatenate([[-np.inf], (_PLACES[1:] + _PLACES[:-1]) / 2, [np.inf]])
    return _powers_by_place() @ np.diff(ndtr(shift + width * edges))


@cache
def _powers_by_place() -> Floats:
    counts = np.arange(1, RANKS)[:, None]
    at_least = betainc(counts, RANKS - counts, ndtr(_PLACES))
    return _POWERS @ -np.diff(at_least, axis=0, prepend=1, append=0)
