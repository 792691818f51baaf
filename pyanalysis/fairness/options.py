"""Options that the commands check in the same way."""

import os
import re
from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, proportion, whole
from pyanalysis.counts import Face
from pyanalysis.fairness.anytime import RAREST
from pyanalysis.fairness.mixture import Direction
from pyanalysis.fairness.rule import RISK, Rule
from pyanalysis.reference.numerics import Floats

DICE_TOLERANCE = 0.1
MOST_SUSPECTS = 10**15
LEAST_RISK, MOST_RISK = 1e-9, 0.25


def chosen_tolerance(tolerance: Number | None) -> float | None:
    return None if tolerance is None else proportion(tolerance, "--tolerance")


def chosen_risk(risk: Number | None) -> float:
    chance = RISK if risk is None else proportion(risk, "--risk")
    if not LEAST_RISK <= chance <= MOST_RISK:
        raise InputError(f"--risk must be from {LEAST_RISK:g} to {MOST_RISK:.0%}, not {risk}.")
    return chance


def chosen_picked_from(picked_from: int | None) -> int:
    return 1 if picked_from is None else whole(picked_from, "--picked-from", most=MOST_SUSPECTS)


def chosen_direction(direction: str | None) -> Direction | None:
    if direction is None:
        return None
    if direction not in ("low", "high"):
        raise InputError(f"--direction must be low or high, not {direction!r}.")
    return "low" if direction == "low" else "high"


def face_values(faces: Sequence[Face]) -> Floats | None:
    """The numbers of a die that can roll low or high: more than two, in ascending order."""
    numbers = [face for face in faces if isinstance(face, int)]
    return np.array(numbers, dtype=float) if len(faces) > 2 and [*faces] == sorted(numbers) else None


def check_direction(rule: Rule) -> Rule:
    if rule.direction and not rule.is_rate and rule.values is None:
        raise InputError(
            "--direction is for a die with three or more numbered faces. "
            "Name a suspected face with --face, or judge a coin with the rate command."
        )
    if rule.direction and rule.suspect is not None:
        raise InputError("--direction and --face each say what you suspected: give one of them.")
    return rule


def is_a_rate(fair: object) -> bool:
    """Whether --fair is one number, and not a die's shares."""
    return isinstance(fair, Real) or (isinstance(fair, str) and bool(re.fullmatch(r"[-+\d\s./%eE]+", fair)))


def is_file(source: object) -> bool:
    # Unlike Path's method, this answers for a text that is too long to be a file's name.
    return isinstance(source, str | os.PathLike) and os.path.isfile(source)  # noqa: PTH113


def refuse_repeated_files(sources: Sequence[Any]) -> None:
    files = [Path(source).resolve() for source in sources if is_file(source)]
    if len(set(files)) < len(files):
        raise InputError("The same file is given twice, which would count its trials twice.")


def rate_shares(rate: Number, what: str = "--fair") -> Floats:
    """A rate as the shares of success and failure."""
    chance = proportion(rate, what)
    if min(chance, 1 - chance) < RAREST:
        raise InputError(f"{what} must be at least {RAREST:g} from both 0 and 1, not {rate}.")
    return np.array([chance, 1 - chance])


def position_of(face: Face | None, faces: Sequence[Face]) -> int | None:
    """Where the face that --face names stands among a die's faces."""
    if face is None:
        return None
    names, wanted = [str(name) for name in faces], str(face).strip().removeprefix("+")
    for spelling in (names, [name.lower() for name in names], [name.upper() for name in names]):
        if wanted in spelling:
            return spelling.index(wanted)
    raise InputError(
        f"--face {face} is not a face of this die, whose faces run from {faces[0]} to {faces[-1]}."
    )
