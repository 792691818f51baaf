"""What a fair die would do: shares by name, ratios such as 9:3:3:1, or dice notation such as 2d20kh1."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import Numbers, number
from pyanalysis.counts import limits
from pyanalysis.counts.grids.files import pairs_in_file
from pyanalysis.counts.tallies import Face
from pyanalysis.counts.values import key, listed, quoted, values_of

NOTATION = re.compile(
    r"(?P<dice>\d{1,9})?d(?P<sides>\d{1,9}|f|%)"
    r"(?:(?P<keep>kh|kl|k)(?P<kept>\d{1,9})?)?"
    r"(?P<bonus>[+-]\d{1,9})?"
)


@dataclass(frozen=True)
class FairShares:
    """`shares` sum to 1. Bare ratios have no `faces`: they go with the data's faces, in order."""

    faces: tuple[Face, ...] | None
    shares: tuple[float, ...]
    label: str
    by_name: bool = False


type Fair = Numbers | Mapping[Any, Any] | PathLike | FairShares


def fair_shares(value: Fair) -> FairShares:
    """From `red=18,black=18,green=1`, a mapping, a labelled Series, a file of names and weights,
    ratios such as `9:3:3:1`, or dice such as `d20`, `4dF`, `4d6kh3`, `3d6+2` and `d%`.
    """
    if isinstance(value, FairShares):
        return value
    text = "".join(value.split()) if isinstance(value, str) else ""
    is_file = isinstance(value, str) and os.path.isfile(os.path.expanduser(value))  # noqa: PTH111, PTH113
    if isinstance(value, os.PathLike) or (is_file and not NOTATION.fullmatch(text.lower())):
        return _by_name(pairs_in_file(str(value)))
    if "=" in text:
        return _by_name(part.rpartition("=")[::2] for part in re.split("[,;]", str(value)) if part.strip())
    if re.search(r"\.[a-z]{3,5}$", text):
        raise InputError(f"There is no file {value!r} of names and weights for --fair.")
    if "d" in text.lower():
        return _from_notation(text)
    # A Series that was given no labels has 0, 1, 2 and so on.
    if hasattr(value, "items") and (isinstance(value, Mapping) or not _has_no_labels(value)):
        return _by_name(value.items())
    parts: Any = re.split("[,:]", text) if isinstance(value, str) else value
    ratios = [number(x, "Each ratio of --fair") for x in (parts if isinstance(parts, Iterable) else [parts])]
    if len(ratios) == 1 and 0 < ratios[0] < 1:  # a rate is a die with two faces: success, then failure
        ratios.append(1 - ratios[0])
    return FairShares(None, _normalised(ratios), ":".join(f"{ratio:g}" for ratio in ratios))


def die_shares(fair: Fair, sides: int | None, *, allow_zero: bool = False) -> FairShares:
    """`fair_shares`, for a die whose number of faces may be known."""
    shares = fair_shares(fair)
    if sides not in (None, len(shares.shares)):
        raise InputError(
            f"--sides {sides} disagrees with --fair, which has {len(shares.shares):,} faces. Drop one."
        )
    if 0 in shares.shares and not allow_zero:
        raise InputError("Each share of --fair must be positive here: only `dice` takes a share of 0.")
    return shares


def _has_no_labels(series: Any) -> bool:
    return type(series.index).__name__ == "RangeIndex" and series.index.start == 0


def _by_name(pairs: Iterable[tuple[Any, Any]]) -> FairShares:
    weights: dict[Face, float] = {}
    pairs = list(pairs)
    for face, (_, weight) in zip(values_of([name for name, _ in pairs]), pairs, strict=True):
        if not isinstance(face, int | str) or key(face) in map(key, weights):
            raise InputError("--fair must name each face once, as in red=18,black=18,green=1.")
        weights[face] = number(weight, f"The share of {quoted([face])}")
        if len(weights) > limits.MOST_FACES:
            break
    label = listed((f"{face}={weight:g}" for face, weight in weights.items()), most=12)
    return FairShares(tuple(weights), _normalised(list(weights.values())), label, by_name=True)


def _normalised(ratios: list[float]) -> tuple[float, ...]:
    if not 2 <= len(ratios) <= limits.MOST_FACES:
        raise InputError(
            f"--fair needs one ratio a face, for 2 to {limits.MOST_FACES:,} faces, such as 9:3:3:1, "
            f"or dice such as 2d6. It has {len(ratios):,}."
        )
    if min(ratios) < 0 or sorted(ratios)[-2] == 0:
        raise InputError("No share of --fair may be below 0, and two or more must be positive.")
    largest = max(ratios)
    scaled = [ratio / largest for ratio in ratios]  # so that their sum cannot overflow
    if min(filter(None, ratios)) / largest < 1e-300:
        raise InputError("The ratios of --fair are too far apart: the smallest share rounds to 0.")
    total = math.fsum(scaled)
    return tuple(ratio / total for ratio in scaled)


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
