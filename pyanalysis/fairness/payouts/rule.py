"""The one place where spins become a verdict. A prize is a win divided by its bet.

Each spin is one bet of ours on its prize, so the player's own bets may follow any system. Ours are in
proportion to the player's. So they are about the money, and hold even if each size of bet has its own return.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.fairness import bets, mixture
from pyanalysis.fairness.mixture import Direction
from pyanalysis.fairness.rule import RISK, Claim, Flags
from pyanalysis.reference.numerics import Floats, floats

SIZES = np.append(0, bets.STEP ** np.arange(12, -bets.STAKES.size - 1, -1))  # of a bet, over the first one
WAYS: dict[Direction, float] = {"low": 0.8, "high": 0.2}  # their parts of the risk: few machines pay too much
EACH_SPIN = 0.9  # of the evidence for too little, which counts spins alike: that finds a shortfall sooner


@dataclass(frozen=True, eq=False)
class PayoutRule:
    """Its methods take counts with `prizes` on the last axis.

    `by_size` splits them, on the axis before the last, by `SIZES`. Without it, the bets are equal.
    """

    prizes: Floats
    fair: float
    """The return that is claimed."""
    top_prize: float | None = None
    chances: Floats | None = None
    """Of each prize, where a paytable gives them."""
    tolerance: float | None = None
    direction: Direction | None = None
    picked_from: int = 1
    risk: float = RISK
    planned: ClassVar[bool] = False

    @property
    def bar(self) -> float:
        return self.picked_from / self.risk

    @property
    def band(self) -> tuple[float, float]:
        """The returns that count as fair."""
        slack = self.fair * (self.tolerance or 0)
        low = 0.0 if self.direction == "high" else self.fair - slack
        return low, math.inf if self.direction == "low" else self.fair + slack

    def settings(self) -> dict[str, Any]:
        shown = ("top_prize", "tolerance", "planned", "direction", "picked_from", "bar", "risk")
        return {name: getattr(self, name) for name in shown}

    def log_evidence(self, counts: ArrayLike, by_size: Floats | None = None) -> Floats:
        evidence = self.log_off_return(counts, by_size)
        if self.chances is None or self.direction:
            return evidence
        return mixture.log_mean(np.stack([evidence, mixture.log_bayes_factor(counts, self.chances)], axis=-1))

    def log_off_return(self, counts: ArrayLike, by_size: Floats | None = None) -> Floats:
        """The part of the evidence that is about the return alone."""
        if self.direction:
            return self.log_one_way(self.direction, counts, by_size)
        return np.logaddexp(
            *(math.log(part) + self.log_one_way(way, counts, by_size) for way, part in WAYS.items())
        )

    def log_one_way(self, way: Direction, counts: ArrayLike, by_size: Floats | None = None) -> Floats:
        """The log e-value for a return that is too high overall, or too low at some size of bet."""
        overall = self.log_overall(way, self.fair, counts, by_size)
        if by_size is None or way == "high":
            return overall
        each = self.log_overall(way, self.fair, counts)
        is_short = by_size @ (self.prizes - self.fair) @ SIZES < 0
        each = np.where(is_short, each, np.minimum(each, 0))  # never against what the money shows
        return np.logaddexp(math.log(EACH_SPIN) + each, math.log1p(-EACH_SPIN) + overall)

    def log_overall(
        self, way: Direction, mean: float, counts: ArrayLike, by_size: Floats | None = None
    ) -> Floats:
        """The log e-value for a return on all the money that is lower, or higher, than `mean`."""
        counts, prizes, sizes = self._cells(counts, by_size)
        if way == "high":
            return bets.log_wealth(counts, prizes, mean, bets.WILD, sizes)
        if self.top_prize is None:  # a prize that is large and rare enough could make up any shortfall
            return np.zeros(counts.shape[:-1])
        return bets.log_wealth(counts, self.top_prize - prizes, self.top_prize - mean, bets.STEADY, sizes)

    def interval(self, counts: Floats, by_size: Floats | None = None) -> tuple[float, float]:
        """For the true return on all the money. Without a top prize, it has no upper end."""
        (counts, prizes, sizes), top = self._cells(counts, by_size), self.top_prize
        low = bets.least_mean(counts, prizes, WAYS["high"] / self.bar, bets.WILD, sizes)
        if top is None:
            return low, math.inf
        return low, top - bets.least_mean(counts, top - prizes, WAYS["low"] / self.bar, bets.STEADY, sizes)

    def is_within_tolerance(self, counts: ArrayLike, by_size: Floats | None = None) -> Flags:
        """Whether `interval` lies inside the band."""
        counts, (low, high) = floats(counts), self.band
        within = np.asarray((counts.sum(axis=-1) > 0) & (self.tolerance is not None))
        if low > 0:
            within &= self.log_overall("high", low, counts, by_size) >= math.log(self.bar / WAYS["high"])
        if high < (self.top_prize or math.inf):
            within &= self.log_overall("low", high, counts, by_size) >= math.log(self.bar / WAYS["low"])
        return within

    def gives(self, claim: Claim, counts: ArrayLike) -> Flags:
        """Whether equal bets get this verdict. A proven bias wins, however small."""
        biased = np.asarray(self.log_evidence(counts) >= math.log(self.bar))
        return biased if claim == "biased" else self.is_within_tolerance(counts) & ~biased

    def _cells(self, counts: ArrayLike, by_size: Floats | None) -> tuple[Floats, Floats, ArrayLike]:
        """The counts on one axis, with the prize and the size of bet of each."""
        if by_size is None:
            return floats(counts), self.prizes, 1.0
        size, prize = np.nonzero(by_size.reshape(-1, *by_size.shape[-2:]).any(axis=0))
        return by_size[..., size, prize], self.prizes[prize], SIZES[size]
