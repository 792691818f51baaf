"""What a fair die would do: ratios such as 9:3:3:1, or dice notation such as 2d20kh1."""

import math
import re
from dataclasses import dataclass

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Numbers, positives
from pyanalysis.counts import limits
from pyanalysis.counts.tallies import Face

NOTATION = re.compile(
    r"(?P<dice>\d{1,9})?d(?P<sides>\d{1,9}|f|%)"
    r"(?:(?P<keep>kh|kl|k)(?P<kept>\d{1,9})?)?"
    r"(?P<bonus>[+-]\d{1,9})?"
)


@dataclass(frozen=True)
class FairShares:
    """`shares` sum to 1. Ratios name no `faces`: they go with the data's faces, in order."""

    faces: tuple[Face, ...] | None
    shares: tuple[float, ...]
    label: str


def fair_shares(value: Numbers | FairShares) -> FairShares:
    """From `9:3:3:1`, `9,3,3,1`, a sequence, `d20`, `2d6`, `4dF`, `4d6kh3`, `2d20kl1`, `3d6+2` or `d%`."""
    if isinstance(value, FairShares):
        return value
    if isinstance(value, str) and "d" in value.lower():
        return _from_notation("".join(value.split()))
    ratios = positives(value, "Each ratio of --fair")
    if len(ratios) == 1 and ratios[0] < 1:  # a rate is a die with two faces: success, then failure
        ratios = (ratios[0], 1 - ratios[0])
    if not 2 <= len(ratios) <= limits.MOST_FACES:
        raise InputError(
            f"--fair needs one ratio a face, for 2 to {limits.MOST_FACES:,} faces, such as 9:3:3:1, "
            f"or dice such as 2d6. It has {len(ratios):,}."
        )
    largest = max(ratios)
    scaled = [ratio / largest for ratio in ratios]  # so that their sum cannot overflow
    if min(scaled) < 1e-300:
        raise InputError("The ratios of --fair are too far apart: the smallest share rounds to 0.")
    total = math.fsum(scaled)
    label = ":".join(f"{ratio:g}" for ratio in ratios)
    return FairShares(None, tuple(ratio / total for ratio in scaled), label)


def die_shares(fair: Numbers | FairShares, sides: int | None) -> FairShares:
    """`fair_shares`, for a die whose number of faces may be known."""
    shares = fair_shares(fair)
    if sides not in (None, len(shares.shares)):
        raise InputError(
            f"--sides {sides} disagrees with --fair, which has {len(shares.shares):,} faces. Drop one."
        )
    return shares


def _from_notation(text: str) -> FairShares:
    parts = NOTATION.fullmatch(text.lower())
    if not parts:
        raise InputError(
            f"--fair {text} is not dice notation that can be read. Write it like d20, 2d6, 3d6+2, 4dF, d%, "
            "2d20kh1 (keep the highest) or 2d20kl1, or give ratios such as 9:3:3:1."
        )
    dice = int(parts["dice"] or 1)
    kept = int(parts["kept"] or 1) if parts["keep"] else dice
    faces = range(-1, 2) if parts["sides"] == "f" else range(1, int(parts["sides"].replace("%", "100")) + 1)
    _check_size(text, dice, kept, len(faces))

    import icepool

    die = icepool.Die(faces)
    if kept == dice:
        total = dice @ die
    else:
        total = die.lowest(dice, kept) if parts["keep"] == "kl" else die.highest(dice, kept)
    bonus = int(parts["bonus"] or 0)
    return FairShares(
        tuple(outcome + bonus for outcome in total.outcomes()),
        tuple(ways / total.denominator() for ways in total.quantities()),
        text,
    )


def _check_size(text: str, dice: int, kept: int, sides: int) -> None:
    if sides < 2 or not 1 <= kept <= dice:
        raise InputError(
            f"--fair {text} must roll dice of 2 or more sides, and keep from one to all of them."
        )
    if dice > limits.MOST_DICE_SUMMED or kept * (sides - 1) + 1 > limits.MOST_FACES:
        raise InputError(
            f"--fair {text} is past the limit of {limits.MOST_DICE_SUMMED} dice "
            f"and {limits.MOST_FACES:,} different totals."
        )
    if kept < dice and (dice > limits.MOST_DICE_KEPT_FROM or sides > limits.MOST_SIDES_KEPT_FROM):
        raise InputError(
            f"--fair {text} is past the limit for kh and kl: "
            f"{limits.MOST_DICE_KEPT_FROM} dice of {limits.MOST_SIDES_KEPT_FROM} sides."
        )
