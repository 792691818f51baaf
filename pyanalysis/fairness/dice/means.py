"""Which dice of a bag roll higher than which? Their intervals hold all at once, so any two compare."""

from collections.abc import Sequence

import numpy as np

from pyanalysis.fairness.dice.collection import sorted_by
from pyanalysis.fairness.dice.one_die import Die

MOST_LISTED = 100


def differences(dice: Sequence[Die]) -> dict[Die, list[Die]]:
    """For each die, those with the same faces whose mean is shown to be another, the furthest first."""
    found: dict[Die, list[Die]] = {die: [] for die in dice}
    for same in sorted_by([die for die in dice if die.mean], lambda die: die.data.faces).values():
        low, high = np.transpose([die.mean.interval for die in same if die.mean])
        for place in np.flatnonzero((low > high.min()) | (high < low.max())):
            gaps = np.maximum(low - high[place], low[place] - high)
            found[same[place]] = [same[other] for other in np.argsort(-gaps)[:MOST_LISTED] if gaps[other] > 0]
    return found
