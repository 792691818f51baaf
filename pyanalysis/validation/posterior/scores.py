"""Four scores of a draw on the normal scale, whose means show location, spread and each tail."""

import numpy as np
from scipy.special import chdtr, ndtr, ndtri

from pyanalysis.draws.rounding import Floats

TESTS = ("location", "spread", "lower tail", "upper tail")
LOCATION, SPREAD, LOWER_TAIL, UPPER_TAIL = range(4)
SHARES = np.array([0.4, 0.4, 0.1, 0.1])
"""Of a quantity's budget. Location and spread set the resolution, so they get the most."""
TAIL = 0.05
CLIP = 3.0
"""Unclipped, a few far draws would decide a mean, and it would not be normal far enough out."""

_CLIPPED = 2 * ndtr(-CLIP)
LOCATION_SLOPE = 1 - _CLIPPED
"""How much of a small shift the clipped score keeps."""
SPREAD_SLOPE = chdtr(3, CLIP**2)
"""The same for a small change of variance."""

_SECOND_MOMENT = SPREAD_SLOPE + CLIP**2 * _CLIPPED
_FOURTH_MOMENT = 3 * chdtr(5, CLIP**2) + CLIP**4 * _CLIPPED
NULL_MEANS = np.array([0, _SECOND_MOMENT, TAIL, TAIL])
NULL_VARIANCES = np.array([_SECOND_MOMENT, _FOURTH_MOMENT - _SECOND_MOMENT**2, *[TAIL * (1 - TAIL)] * 2])


def scores(z: Floats) -> Floats:
    """The four scores, along a new first axis."""
    z = np.clip(z, -CLIP, CLIP)
    return np.stack([z, z * z, z < ndtri(TAIL), z > -ndtri(TAIL)])
