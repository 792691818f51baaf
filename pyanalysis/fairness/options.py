"""Options that `dice`, `rate` and `plan` check in the same way."""

from collections.abc import Sequence

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, proportion, whole
from pyanalysis.counts import Face
from pyanalysis.fairness.anytime import RAREST
from pyanalysis.fairness.mixture import Direction
from pyanalysis.reference.numerics import Floats

DICE_TOLERANCE = 0.1
MOST_SUSPECTS = 10**15


def chosen_tolerance(tolerance: Number | None) -> float | None:
    return None if tolerance is None else proportion(tolerance, "--tolerance")


def chosen_picked_from(picked_from: int | None) -> int:
    return 1 if picked_from is None else whole(picked_from, "--picked-from", most=MOST_SUSPECTS)


def chosen_direction(direction: str | None) -> Direction | None:
    if direction is None:
        return None
    if direction not in ("low", "high"):
        raise InputError(f"--direction must be low or high, not {direction!r}.")
    return "low" if direction == "low" else "high"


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
