"""Evidence from the first sighting of a very rare outcome.

Each of the mixture's priors has the fair shares as its mean, so it learns nothing from one roll, however
unlikely. These likelihood ratios are for a rare outcome that is really far more common.
"""

import math

import numpy as np

from pyanalysis.fairness.mixture import Direction, log_mean
from pyanalysis.reference.numerics import Floats

RARE = 1e-3  # of the largest share
WEIGHT = 0.05
CHANCES = 0.5 * 0.1 ** np.arange(14)
LEAST_RATIO = 100  # of such a chance to the share. The mixture sees to anything nearer


def with_rare(log_evidence: Floats, counts: Floats, shares: Floats, direction: Direction | None) -> Floats:
    """The evidence, with a small part moved to the rare outcomes, if any. `direction` is a rate's."""
    is_rare = shares < RARE * shares.max()
    if direction:
        is_rare &= [direction == "high", direction == "low"]
    if not is_rare.any():
        return log_evidence
    face, step = np.nonzero(is_rare[:, None] & (LEAST_RATIO * shares[:, None] <= CHANCES))
    hits, share, chance = counts[..., face], shares[face], CHANCES[step]
    misses = counts.sum(axis=-1, keepdims=True) - hits
    ratios = hits * np.log(chance / share) + misses * (np.log1p(-chance) - np.log1p(-share))
    return np.logaddexp(math.log1p(-WEIGHT) + log_evidence, math.log(WEIGHT) + log_mean(ratios))
