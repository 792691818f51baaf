"""Bets against the claim that independent numbers in [−1, 1] have mean zero.

A stake λ turns wealth 1 into Π(1 + λX). For |λ| < 1 that is at least exp(λ ΣX − ψ ΣX²), with
ψ = −log(1 − |λ|) − |λ| (Fan, Grama and Liu, 2015), so two sums are all that must be kept. If the claim is
true, any average of such wealths ever reaches 1/α with probability α at most (Ville's inequality).
"""

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.reference.numerics import Floats

_SIZES = np.geomspace(0.005, 0.9, 10)
STAKES = np.concatenate([_SIZES, -_SIZES])
_COSTS = -np.log1p(-np.abs(STAKES)) - np.abs(STAKES)


def log_wealth(sums: ArrayLike, squares: ArrayLike) -> Floats:
    """Averaged over the stakes."""
    each = np.expand_dims(sums, -1) * STAKES - np.expand_dims(squares, -1) * _COSTS
    most = each.max(axis=-1)
    return most + np.log(np.exp(each - most[..., None]).mean(axis=-1))


def winning_sum(squares: ArrayLike, log_goal: ArrayLike) -> Floats:
    """A sum that is large enough for the wealth to reach this goal."""
    needed = np.asarray(log_goal)[..., None] + np.log(len(STAKES)) + np.expand_dims(squares, -1) * _COSTS
    return (needed / np.abs(STAKES)).min(axis=-1)
