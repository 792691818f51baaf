"""Tests by betting, which may stop at any time.

If a gain is at least −1 and its mean is at most 0, the wealth Π(1 + stake × gain) ever reaches 1/α with
probability at most α (Ville's inequality). So does a weighted mean of such wealths.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

STAKES = np.array([0.05, 0.1, 0.2, 0.4, 0.8])


@dataclass
class Bets:
    weights: Floats
    """One for each bet. They sum to 1 at most."""
    risk: float
    history: list[float] = field(default_factory=list)
    """The log of the whole wealth after each round."""
    _wealth: Floats = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._wealth = np.zeros((len(self.weights), len(STAKES)))

    def play(self, gains: Floats) -> None:
        """One round. A gain that could not be found, NaN, counts as the worst."""
        self._wealth += np.log1p(np.outer(np.nan_to_num(gains, nan=-1), STAKES))
        self.history.append(float(np.logaddexp.reduce(self.each + np.log(self.weights))))

    @property
    def each(self) -> Floats:
        """Each bet's own log wealth."""
        return np.asarray(np.logaddexp.reduce(self._wealth, axis=1)) - math.log(len(STAKES))

    @property
    def bar(self) -> float:
        return -math.log(self.risk)

    @property
    def proved_at(self) -> int | None:
        """The round in which the wealth first passed the bar."""
        return next((round for round, wealth in enumerate(self.history, 1) if wealth >= self.bar), None)


def least_error(gains: Callable[[float], Floats], rounds: int, risk: float, power: float) -> float:
    """The smallest error that one bet proves with this power, where `gains` are equally likely under it.

    The bet's weight is part of `risk`. Log wealth is taken as normal, and only its last value counts.
    """
    from scipy.special import ndtri

    for error in np.geomspace(0.02, 5, 120):
        growth = np.log1p(np.outer(gains(error), STAKES))
        reached = rounds * growth.mean(axis=0) - ndtri(power) * math.sqrt(rounds) * growth.std(axis=0)
        if reached.max() >= math.log(len(STAKES) / risk):
            return float(error)
    return math.inf


def normal_quantiles(count: int = 400) -> Floats:
    """Equally likely values of a standard normal."""
    from scipy.special import ndtri

    return ndtri((np.arange(count) + 0.5) / count)
