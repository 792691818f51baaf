"""Which die made these numbers? An unseen face still counts, and a typo does not make a bigger die."""

import math
import re
from collections.abc import Mapping

from pyanalysis.core.errors import InputError

STANDARD_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 100)
FATE = range(-1, 2)
TENS = range(0, 100, 10)
SIZE_IN_NAME = re.compile(r"(?<![a-z0-9])1?d(\d{1,3}|%)(?![a-z0-9])", re.IGNORECASE)
STRAY_SHARE = 0.05
SUMS = {(2, 8): "2d4", (2, 12): "2d6", (3, 18): "3d6", (2, 20): "2d10", (-4, 4): "4dF"}

type Seen = Mapping[int, int]


def numberings(sides: int) -> list[range]:
    """The ways in which a die of this size is numbered, the usual one first."""
    return [range(1, sides + 1), range(sides), *(faces for faces in (FATE, TENS) if len(faces) == sides)]


STANDARD_DICE = [faces for sides in STANDARD_SIDES for faces in numberings(sides)]


def given_die(seen: Seen, sides: int) -> tuple[int, ...]:
    """The faces of a die whose size is known."""
    faces = min(numberings(sides), key=lambda faces: outside(seen, faces))
    is_unbroken = max(seen) - min(seen) + 1 == sides
    if len(seen) == sides and (is_unbroken or not nearly_fits(seen, faces)):
        return tuple(sorted(seen))  # such as the totals 2 to 12, for eleven ratios
    return tuple(faces)


def named_die(seen: Seen, name: str) -> tuple[int, ...] | None:
    """The die that a name such as `white d20` states, if the rolls agree."""
    size = SIZE_IN_NAME.search(name.replace("_", " "))
    if not size:
        return None
    sizes = (10, 100) if size[1] in ("%", "00", "100") else (int(size[1]),)
    options = [faces for sides in sizes if sides >= 2 for faces in numberings(sides)]
    options = [faces for faces in options if len(sizes) == 1 or max(faces) >= 90]
    best = min(options, key=lambda faces: outside(seen, faces), default=None)
    return tuple(best) if best and nearly_fits(seen, best) else None


def assumed_die(seen: Seen, subject: str) -> tuple[int, ...]:
    """The smallest standard die that holds every number, or all but a few strays."""
    holder = smallest_holder(seen)
    for faces in STANDARD_DICE:
        if faces == holder or _rest_are_strays(seen, faces, len(holder) if holder else math.inf):
            # Twenty rolls of a d100 never all stay under 60: this is some other die, or sums.
            if len(faces) == 100 and max(seen) < 60 and sum(seen.values()) >= 20:
                break
            return tuple(faces)
    raise InputError(
        f"{subject} holds {min(seen):,} to {max(seen):,}, which fits no standard die. "
        f"Pass --fair {likely_sum(seen) or '2d6'} or the like for sums of dice, --sides for another die, "
        "or --layout tally for counts."
    )


def smallest_holder(seen: Seen) -> range | None:
    return next((faces for faces in STANDARD_DICE if all(value in faces for value in seen)), None)


def likely_sum(seen: Seen) -> str | None:
    """The dice whose totals have this range."""
    return SUMS.get((min(seen), max(seen)), "4dF" if -4 <= min(seen) < -1 and max(seen) <= 4 else None)


def outside(seen: Seen, faces: range | tuple) -> int:
    return sum(count for value, count in seen.items() if value not in faces)


def nearly_fits(seen: Seen, faces: range | tuple) -> bool:
    strays, rolls = outside(seen, faces), sum(seen.values())
    return strays <= max(1, STRAY_SHARE * rolls) and strays <= rolls / 4


def _rest_are_strays(seen: Seen, faces: range, bigger: float) -> bool:
    """Whether the numbers outside `faces` are far too few for a die of `bigger` sides."""
    sides, rolls, strays = len(faces), sum(seen.values()), outside(seen, faces)
    if not rolls or sides >= bigger or sum(face in seen for face in faces) < 0.75 * sides:
        return False
    larger_dice = [die for die in STANDARD_DICE if len(die) > sides and die.start >= faces.start]
    if any(all(face in seen for face in die) for die in larger_dice):
        return False  # every face of a bigger die came up: it is that die, however loaded
    expected = rolls * (1 - sides / bigger)
    if not nearly_fits(seen, faces) or strays > max(1, expected / 10):
        return False
    # A bound on the chance that the bigger die would keep this much to the smaller one's faces.
    log_chance = strays * math.log(rolls) + (rolls - strays) * math.log(sides / min(bigger, 1000))
    return log_chance < math.log(0.001)
