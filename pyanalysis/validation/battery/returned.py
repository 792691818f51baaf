"""What a user's kernel or sampler gives back."""

from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.reference.numerics import Floats
from pyanalysis.targets.density import Target


def as_points(given: Any, rows: int, target: Target, role: str) -> Floats:
    """A copy, since the function may use its array again."""
    wanted = (rows, target.dimension)
    try:
        points = np.array(given).astype(float, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        found = "None" if given is None else f"a {type(given).__name__} that is no array of real numbers"
    else:
        if points.shape == wanted or (points.shape, 1) == ((rows,), target.dimension):
            return points.reshape(wanted)
        found = f"the shape {points.shape}"
    raise InputError(
        f"On {target.name}, the {role} must return an array of shape {wanted}, and gave {found}."
    )
