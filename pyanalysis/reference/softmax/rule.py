"""The quadrature rule for log-concave integrands that end in a wall on the right, like exp(x − eˣ)."""

import math

import numpy as np

from pyanalysis.reference.numerics import Floats

DEPTH = 36.0  # an integrand ends where its log has fallen this far below its peak
WALL_WIDTH = 4.0
FEWEST_NODES = 24
NODES_PER_FOLD = 13


def node_count(low: Floats, high: Floats) -> int:
    """Enough nodes for the widest of these ranges."""
    return FEWEST_NODES + math.ceil(NODES_PER_FOLD * math.log1p(np.max(high - low) / WALL_WIDTH))


def nodes_and_weights(low: Floats, high: Floats, count: int) -> tuple[Floats, Floats]:
    """The trapezoid rule along a new last axis, from `high` down to `low`.

    Nodes are even across the wall and spread out geometrically behind it, where the tail can be
    hundreds of times as long. The integrand vanishes at both ends, so the error falls exponentially.
    """
    step = np.log1p((high - low) / WALL_WIDTH)[..., None] / (count - 1)
    behind = WALL_WIDTH * np.expm1(step * np.arange(count))
    return high[..., None] - behind, step * (behind + WALL_WIDTH)
