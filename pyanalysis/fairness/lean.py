"""Does a numbered die roll low, or high? Bets on each roll against the fair mean.

A bet on "low" is fair or losing for every die whose mean is not too low, whatever its faces' shares.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft
from scipy.special import ndtr

from pyanalysis.fairness.mixture import Direction
from pyanalysis.fairness.planned import ROUNDING
from pyanalysis.reference.numerics import Floats, floats

SHIFTS = np.geomspace(0.01, 0.6, 12)  # of the mean, in standard deviations of a roll
MOST_LOST = 0.95  # on one roll
MOST_TOTALS = 2**22
BERRY_ESSEEN = 0.4748  # Shevtsova's constant


def log_factors(counts: ArrayLike, shares: Floats, values: Floats, direction: Direction | None) -> Floats:
    """Each bet's log wealth, on a new last axis: the likelihood ratio of shares × (1 + stake × gain)."""
    score = _standardised(shares, values)
    gains = [gain for way, gain in (("low", -score), ("high", score)) if direction in (None, way)]
    bets = [np.outer(gain, np.minimum(SHIFTS, MOST_LOST / -gain.min())) for gain in gains]
    return floats(counts) @ np.log1p(np.hstack(bets))


def p_value(counts: ArrayLike, shares: Floats, values: Floats, direction: Direction) -> Floats:
    """The chance that a fair die's rolls add up to this little (`low`), or this much (`high`)."""
    counts = floats(counts)
    steps = values - values.min() if direction == "high" else values.max() - values
    rolls, totals = counts.sum(axis=-1), counts @ steps
    p_values = np.ones(rolls.shape)
    for size in np.unique(rolls[rolls > 0]):
        p_values[rolls == size] = _chance_of_at_least(totals[rolls == size], int(size), shares, steps)
    return p_values


def _chance_of_at_least(totals: Floats, rolls: int, shares: Floats, steps: Floats) -> Floats:
    mean = rolls * float(shares @ steps)
    reach = math.ceil(4 * steps.max() * math.sqrt(rolls))  # by Hoeffding, all but 1e-13 lies this near
    if 2 * reach > MOST_TOTALS:
        sd = math.sqrt(rolls * shares @ (steps - shares @ steps) ** 2)
        error = BERRY_ESSEEN * shares @ np.abs(_standardised(shares, steps)) ** 3 / math.sqrt(rolls)
        return np.minimum(1, ndtr((mean - totals) / sd) + error)
    period, least = fft.next_fast_len(2 * reach, real=True), round(mean) - reach
    chances = fft.irfft(fft.rfft(np.bincount(steps.astype(int), shares, period)) ** rolls, period)
    tails = np.cumsum(np.roll(chances, -least)[::-1])[::-1]
    noise = ROUNDING + 1e-15 * rolls  # a power multiplies the transform's rounding
    return np.clip(tails[np.clip(totals - least, 0, period - 1).astype(int)] + noise, noise, 1)


def _standardised(shares: Floats, values: Floats) -> Floats:
    centred = values - shares @ values
    return centred / math.sqrt(shares @ centred**2)
