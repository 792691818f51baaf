"""The values that a model holds for each face, checked."""

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.core.errors import InputError
from pyanalysis.reference.numerics import Floats, floats


def checked_counts(counts: ArrayLike) -> Floats:
    counts = floats(counts).copy()
    if counts.ndim != 1 or counts.size < 2 or not np.all(np.isfinite(counts) & (counts >= 0)):
        raise InputError(f"Counts must be two or more numbers, none negative, not {counts.tolist()}.")
    return counts


def checked_positives(values: ArrayLike, faces: int, what: str) -> Floats:
    values = floats(values).copy()
    if values.shape != (faces,) or not np.all(np.isfinite(values) & (values > 0)):
        raise InputError(f"{what} must be {faces} positive numbers, one a face, not {values.tolist()}.")
    return values


def checked_shares(shares: ArrayLike, faces: int) -> Floats:
    shares = checked_positives(shares, faces, "The fair shares")
    return shares / shares.sum()


def theta_name(*place: int) -> str:
    """Stan's name for a face's chance, given its index from 0, after its die's in a collection."""
    return f"theta[{','.join(str(index + 1) for index in place)}]"
