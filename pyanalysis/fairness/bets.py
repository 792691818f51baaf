"""Bets on the mean of amounts that cannot be negative, such as wins.

Staking a part f of one's wealth at the fair price m multiplies it by 1 − f + f·x/m. While the mean is m or
less, the wealth is an e-value. For a mean that may be too low, bet on what is left below the largest amount.
Amounts are tallied: `counts` has one entry for each of `amounts` on its last axis.
"""

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.fairness.mixture import log_sum
from pyanalysis.reference.numerics import Floats, floats

STEP = 0.6
STAKES = 0.95 * STEP ** np.arange(24)
# How the one unit is split between the stakes. Where the amounts stay near their mean, large stakes pay best.
# Where a few are far above it, the best stake may be of any size.
STEADY = np.append([0.24, 0.3, 0.2], 0.62 / (np.arange(STAKES.size - 3) + 2.5) ** 2)
STEADY /= STEADY.sum()
WILD = np.full(STAKES.size, 1 / STAKES.size)
HALVINGS = 30
LOG_NOTHING = -700.0


def log_wealth(
    counts: ArrayLike, amounts: Floats, mean: float, purses: Floats, sizes: ArrayLike = 1.0
) -> Floats:
    """The log e-value against a mean of `mean` or less.

    `sizes` scale each amount's stake, and so weight the mean. A stake that could not cover one is forfeit.
    """
    counts, stakes = floats(counts), np.outer(np.broadcast_to(floats(sizes), amounts.shape), STAKES)
    is_covered = stakes < 1
    wealth = counts @ np.log1p((amounts / mean - 1)[:, None] * stakes * is_covered)
    if not is_covered.all():
        wealth = np.where(counts @ ~is_covered > 0, LOG_NOTHING, wealth)
    return log_sum(wealth, purses)


def least_mean(
    counts: Floats, amounts: Floats, risk: float, purses: Floats = STEADY, sizes: ArrayLike = 1.0
) -> float:
    """The chance that the true mean is ever below this is at most `risk`."""
    weights = counts * floats(sizes)
    low, high = 0.0, float(weights @ amounts / max(weights.sum(), 1))
    for _ in range(HALVINGS if high > 0 else 0):
        middle = (low + high) / 2
        low, high = (
            (middle, high)
            if log_wealth(counts, amounts, middle, purses, sizes) >= -np.log(risk)
            else (low, middle)
        )
    return low
