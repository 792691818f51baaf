"""The five tests of a quantity, and the two scores on the normal scale that show location and spread."""

import numpy as np
from scipy.special import chdtr, ndtr

from pyanalysis.draws.rounding import Floats

TESTS = ("location", "spread", "lower tail", "upper tail", "shape")
LOCATION, SPREAD, LOWER_TAIL, UPPER_TAIL, SHAPE = range(5)
SHARES = np.array([0.4, 0.4, 0.05, 0.05, 0.1])
"""Of a quantity's budget. Location and spread set the resolution, so they get the most."""
CLIP = 3.0
"""Unclipped, a few far draws would decide a mean, and it would not be normal far enough out."""

_CLIPPED = 2 * ndtr(-CLIP)
LOCATION_SLOPE = 1 - _CLIPPED
"""How much of a small shift the clipped score keeps."""
SPREAD_SLOPE = chdtr(3, CLIP**2)
"""The same for a small change of variance."""

_SECOND_MOMENT = SPREAD_SLOPE + CLIP**2 * _CLIPPED
_FOURTH_MOMENT = 3 * chdtr(5, CLIP**2) + CLIP**4 * _CLIPPED
NULL_MEANS = np.array([0, _SECOND_MOMENT])
NULL_VARIANCES = np.array([_SECOND_MOMENT, _FOURTH_MOMENT - _SECOND_MOMENT**2])


def scores(z: Floats) -> Floats:
    """The two scores, along a new first axis."""
    z = np.clip(z, -CLIP, CLIP)
    return np.stack([z, z * z])


def shift_and_width(means: Floats) -> tuple[float, float]:
    """The mean and sd of the normal whose scores have these means. Past about 3, they are understated."""
    variance = max(means[SPREAD] - means[LOCATION] ** 2, 1e-12)
    shift, width = float(means[LOCATION]), float(np.sqrt(variance))
    for _ in range(12):  # each round undoes more of the clipping
        ends = (np.array([-CLIP, CLIP]) - shift) / width
        below, above = ndtr(ends * [1, -1])
        inside, heights = 1 - below - above, np.exp(-(ends**2) / 2) / np.sqrt(2 * np.pi)
        first = shift * inside + width * (heights[0] - heights[1]) + CLIP * (above - below)
        second = (shift**2 + width**2) * inside + CLIP**2 * (above + below)
        second += width * (heights[0] * (shift - CLIP) - heights[1] * (shift + CLIP))
        shift += float(means[LOCATION] - first)
        width *= float(np.sqrt(variance / max(second - first**2, 1e-12)).clip(0.5, 2))
    return shift, width
