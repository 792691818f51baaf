"""The rank of the truth among draws that are as good as independent."""

import numpy as np
from numpy.typing import NDArray

from pyanalysis.checks.diagnostics import effective_size
from pyanalysis.draws.rounding import Floats

type Integers = NDArray[np.integer]

DRAWS = 99
RANKS = DRAWS + 1
"""A rank counts the draws below the truth, from 0 to 99, so each stands for one per cent."""


def rank(truth: Floats, draws: Floats, rng: np.random.Generator) -> Integers:
    """Among `DRAWS` evenly spaced draws on the last axis. The truth takes a random place among its ties."""
    spaced = draws[..., np.linspace(0, draws.shape[-1] - 1, DRAWS).round().astype(int)]
    below, tied = (spaced < truth[..., None]).sum(axis=-1), (spaced == truth[..., None]).sum(axis=-1)
    return below + rng.integers(tied + 1)


def least_effective_size(draws: Floats) -> float:
    """The smallest ESS in one chain of (quantity, draw).

    It is taken on the draws' order, which is all that a rank sees, and on their distance from the middle:
    NUTS often jumps from side to side while that distance changes slowly.
    """
    order = np.array([np.searchsorted(np.sort(row), row) for row in draws], dtype=float)
    distance = np.abs(order - order.mean(axis=1, keepdims=True))
    return float(effective_size(np.vstack([order, distance])[:, None]).min())
