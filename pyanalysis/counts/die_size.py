"""Which die made these numbers? An unseen face still counts, and a typo does not make a bigger die."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from pyanalysis.counts.headings import SIZE_IN_NAME
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.request import Options, Unclear
from pyanalysis.counts.shares import fair_shares
from pyanalysis.counts.values import Value, key

STANDARD_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 100)
FATE = range(-1, 2)
TENS = range(0, 100, 10)
SUMS = {"2d4": (2, 8), "2d6": (2, 12), "3d6": (3, 18), "4d6kh3": (3, 18), "2d10": (2, 20), "4dF": (-4, 4)}
LOG_CLEAR_ODDS = math.log(100)
SLIPS, SLIPS_OF_A_KNOWN_DIE = 0.02, 0.05
"""The share of the values that may be off the die."""

type Seen = Mapping[int, int]


def numberings(sides: int) -> list[range]:
    """The ways in which a die of this size is numbered, the usual one first."""
    return [range(1, sides + 1), range(sides), *(faces for faces in (FATE, TENS) if len(faces) == sides)]


STANDARD_DICE = [faces for sides in STANDARD_SIDES for faces in numberings(sides)]


def outside(seen: Seen, faces: Sequence[Value]) -> int:
    return sum(count for value, count in seen.items() if value not in faces)


def nearly_fits(seen: Seen, faces: Sequence[Value], slips: float = SLIPS_OF_A_KNOWN_DIE) -> bool:
    strays, rolls = outside(seen, faces), sum(seen.values())
    return strays <= max(1, slips * rolls) and strays <= rolls / 4


def given_die(seen: Seen, sides: int) -> Sequence[int]:
    faces = min(numberings(sides), key=lambda faces: outside(seen, faces))
    is_unbroken = max(seen) - min(seen) + 1 == sides
    if len(seen) == sides and (is_unbroken or sides not in STANDARD_SIDES or not nearly_fits(seen, faces)):
        return sorted(seen)  # such as the totals 2 to 12, for eleven ratios
    return faces


def named_die(seen: Seen, name: str) -> Sequence[int] | None:
    """The die that a name such as `white d20` or `2d6+1` states, if the rolls agree."""
    if not (size := SIZE_IN_NAME.search(name.replace("_", " "))):
        return None
    is_sum = size[1] not in ("", "1") or size[3]
    if is_sum and nearly_fits(seen, fair_shares(size[0]).faces or ()):
        raise Unclear(f"{name!r} could hold totals of {size[0]}.", {"fair": size[0]}, *_sizes(seen))
    dice = [TENS, *numberings(100)] if size[2] in ("%", "00", "100") else numberings(max(2, int(size[2])))
    if not nearly_fits(seen, best := min(dice, key=lambda faces: outside(seen, faces))):
        reason = f"{name!r} holds {min(seen):,} to {max(seen):,}, which no d{size[2]} shows."
        raise Unclear(reason, *({"fair": dice} for dice in _bell_shaped_sums(seen)), *_sizes(seen))
    return best


def fitting_die(seen: Seen) -> range | None:
    """The smallest standard die that holds every number, or all but a few slips."""
    rolls = sum(seen.values())
    holder = next((faces for faces in STANDARD_DICE if all(value in faces for value in seen)), None)
    if holder and ((holder.start == 1 and all(face in seen for face in holder)) or not all(seen.values())):
        return holder  # every face came up, or a tally lists them: it is that die, however loaded
    for faces in STANDARD_DICE:
        if faces == holder:
            return faces
        slips = [count for value, count in seen.items() if value not in faces]
        if nearly_fits(seen, faces, SLIPS) and max(slips, default=0) <= 3:
            # A bound on the chance that the bigger die would keep this much to the smaller one's faces.
            ratio = len(faces) / (len(holder) if holder else 1000)
            log_chance = sum(slips) * math.log(rolls) + (rolls - sum(slips)) * math.log(ratio)
            if sum(face in seen for face in faces) >= 0.75 * len(faces) and log_chance < math.log(0.001):
                return faces
    return None


class Bag:
    """What the dice of one source say about each other."""

    def __init__(self, dice: Sequence[Outcomes]) -> None:
        sizes = [size for die in dice if (size := SIZE_IN_NAME.search(die.name))]
        # Beside a d1, the names d4 and d6 number the dice and say nothing of their size.
        self.names_give_sizes = not any(size[2] == "1" for size in sizes)
        self.is_mixed = self.names_give_sizes and len({key(size[0]) for size in sizes}) > 1
        seen = sum((Counter(d.whole) for d in dice if d.codes is not None), Counter[int]())
        self.die = fitting_die(seen) if seen and len(dice) > 1 else None
        self.size = len(dice)
        self.sums = _bell_shaped_sums(seen) if self.die else []


def reaches_across(seen: Seen, die: range) -> bool:
    """Whether the rolls spread as widely as that die's would."""
    rolls, span = sum(seen.values()), (max(seen) - min(seen)) / die.step + 1
    return len(die) - span <= 1 or rolls * (span / len(die)) ** (rolls - 1) > 1e-3


def assumed_die(seen: Seen, subject: str, bag: Bag) -> range:
    """It asks wherever the wrong die would be enough to make fair rolls look biased."""
    die, rolls = fitting_die(seen), sum(seen.values())
    if (
        bag.die
        and rolls < 3 * len(bag.die)
        and outside(seen, bag.die) < min(2, rolls)
        and reaches_across(seen, bag.die)
    ):
        die = bag.die  # too few rolls to tell it from the rest
    sums: list[Options] = [{"fair": dice} for dice in bag.sums or _bell_shaped_sums(seen)]
    span = f"{subject} holds {min(seen):,} to {max(seen):,}"
    if die is None:
        raise Unclear(f"{span}, which fits no standard die.", *sums, *_sizes(seen), {"layout": "tally"})
    if sums and len(die) > 6 and min(seen) > 0:
        raise Unclear(f"{span}, which pile up as totals of dice do.", *sums, {"sides": len(die)})
    # How often a fair die leaves so many faces unseen. But one may lack its 1, and a d6 has a 1 and a 6.
    unseen = [face for face in die if face not in seen]
    log_chance = math.log(math.comb(len(die), len(unseen))) + rolls * math.log1p(-len(unseen) / len(die))
    log_chance += math.log(bag.size) * (die == bag.die)  # among many dice, some have gaps by luck
    has_gaps = log_chance < math.log(1e-2 if len(unseen) > 1 else 1e-3) or not reaches_across(seen, die)
    if unseen and unseen != [1] and (min(seen), max(seen)) != (1, 6) and rolls >= 10 and has_gaps:
        reason = f"{span}, but never {unseen[-1]}: it may be no d{len(die)}."
        raise Unclear(reason, *sums, *_sizes(seen), {"sides": len(die)})
    return die


def could_be_rolls(cells: Sequence[Value]) -> bool:
    """Counts stay near their mean, while rolls spread evenly over a die. Six numbers are always a tally."""
    numbers = [cell for cell in cells if isinstance(cell, int)]
    if len(cells) > len(numbers) or len(numbers) <= 6:
        return False
    if len(numbers) > 20 and len(numbers) not in STANDARD_SIDES and median(numbers) <= 20:
        return True  # no such die is sold, and these may be sums or hold a typo
    return _log_odds_of_counts(numbers) < LOG_CLEAR_ODDS


def are_plainly_rolls(cells: Sequence[Value]) -> bool:
    numbers = [cell for cell in cells if isinstance(cell, int)]
    return could_be_rolls(cells) and _log_odds_of_counts(numbers) < -LOG_CLEAR_ODDS


def _log_odds_of_counts(numbers: Sequence[int]) -> float:
    distinct = set(numbers)
    die = next((die for die in STANDARD_DICE if distinct <= set(die)), None)
    if die is None or min(numbers) < 0 or len(distinct) <= min(len(numbers), len(die)) / 2:
        return math.inf
    mean = sum(numbers) / len(numbers)
    log_chance_as_counts = sum(n * math.log(mean) - mean - math.lgamma(n + 1) for n in numbers)  # Poisson
    return log_chance_as_counts + len(numbers) * math.log(len(die))


def _sizes(seen: Seen) -> list[Options]:
    """Dice with just the faces that came up, or with all up to the highest."""
    just_these = [len(seen)] if sum(seen.values()) >= 2 * len(seen) else []
    up_to_highest = [max(seen) + (0 in seen)] if len(seen) > max(seen) / 4 else []
    return [{"sides": sides} for sides in just_these + up_to_highest if sides > 1]


def _bell_shaped_sums(seen: Seen) -> list[str]:
    """The dice whose totals could be these, the best fit first, if they fit better than equal shares."""
    fits = {}
    for dice, (least, most) in SUMS.items():
        if least <= min(seen) <= least + 3 and most - 3 <= max(seen) <= most and max(seen) - min(seen) > 2:
            shares = fair_shares(dice).shares
            gain = sum(n * math.log(shares[total - least] * len(shares)) for total, n in seen.items())
            if gain > math.log(10) or least < 0:
                fits[dice] = gain - sum(seen.values()) * math.log(len(shares))
    return sorted(fits, key=lambda dice: -fits[dice])
