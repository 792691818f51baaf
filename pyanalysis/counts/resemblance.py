"""Whether numbers that are about to be taken as counts, or as one die's rolls, look like something else."""

import math
from collections.abc import Sequence
from statistics import median

from pyanalysis.counts.die_size import STANDARD_SIDES, SUMS, Seen
from pyanalysis.counts.shares import fair_shares
from pyanalysis.counts.values import Value

USUAL_DICE = sorted([range(2), range(10), range(100), *(range(1, k + 1) for k in STANDARD_SIDES)], key=len)
LOG_CLEAR_ODDS = math.log(100)


def could_be_rolls(cells: Sequence[Value]) -> bool:
    """Counts stay near their mean, while rolls spread evenly over a die. Six numbers are always a tally."""
    numbers = [cell for cell in cells if isinstance(cell, int)]
    if len(cells) > len(numbers) or len(numbers) <= 6:
        return False
    if len(numbers) > 20 and len(numbers) not in STANDARD_SIDES and median(numbers) <= 20:
        return True  # no such die is sold, and these may be sums or hold a typo
    distinct = set(numbers)
    die = next((die for die in USUAL_DICE if distinct <= set(die)), None)
    if die is None or len(distinct) <= min(len(numbers), len(die)) / 2:
        return False
    mean = sum(numbers) / len(numbers)
    log_chance_as_counts = sum(n * math.log(mean) - mean - math.lgamma(n + 1) for n in numbers)  # Poisson
    log_chance_as_rolls = -len(numbers) * math.log(len(die))
    return log_chance_as_counts - log_chance_as_rolls < LOG_CLEAR_ODDS


def bell_shaped_sum(seen: Seen) -> str | None:
    """The dice, such as 2d6, whose totals explain these rolls far better than equal shares would."""
    fits = {}
    for (least, most), dice in SUMS.items():
        # Totals must also reach across the range, or a d6 with no 1 would pass for 2d4.
        if least <= min(seen) <= least + 3 and max(most - 3, 7) <= max(seen) <= most:
            shares = fair_shares(dice).shares
            log_chance = sum(count * math.log(shares[total - least]) for total, count in seen.items())
            if log_chance + sum(seen.values()) * math.log(len(shares)) > LOG_CLEAR_ODDS:
                fits[dice] = log_chance
    return max(fits, key=lambda dice: fits[dice], default=None)
