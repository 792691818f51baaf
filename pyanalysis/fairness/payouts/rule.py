"""The one place where spins become a verdict. A prize is a win divided by its bet.

Each spin is one bet of ours on its prize, so the player's own bets may follow any system.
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

SIZES = 0.5 ** np.arange(11)  # of a bet, as a part of the largest so far
WAYS: dict[Direction, float] = {"low": 0.8, "high": 0.2}  # their parts of the risk: few machines pay too much
BY_SIZE = 0.1  # the part of the evidence that stakes more on larger bets, in case only those are cheated


@dataclass(frozen=True, eq=False)
class PayoutRule:
    """Its methods take counts with `prizes` on the last axis."""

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
        """`by_size` splits the counts, on the axis before the last, by `SIZES`. Else the bets are equal."""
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
        """The log e-value for a return that is too low, or too high."""
        each = self._log_wealth(way, self.fair, floats(counts), self.prizes)
        if by_size is None:
            return each
        flat, sizes = by_size.reshape(*by_size.shape[:-2], -1), np.repeat(SIZES, self.prizes.size)
        sized = self._log_wealth(way, self.fair, flat, np.tile(self.prizes, SIZES.size), sizes)
        return np.logaddexp(math.log1p(-BY_SIZE) + each, math.log(BY_SIZE) + sized)

    def interval(self, counts: Floats) -> tuple[float, float]:
        """For the true return. Without a top prize, it has no upper end."""
        low, top = bets.least_mean(counts, self.prizes, WAYS["high"] / self.bar, bets.WILD), self.top_prize
        return low, math.inf if top is None else top - bets.least_mean(
            counts, top - self.prizes, WAYS["low"] / self.bar
        )

    def is_within_tolerance(self, counts: ArrayLike) -> Flags:
        """Whether `interval` lies inside the band."""
        counts, (low, high) = floats(counts), self.band
        within = np.asarray((counts.sum(axis=-1) > 0) & (self.tolerance is not None))
        if low > 0:
            within &= self._log_wealth("high", low, counts, self.prizes) >= math.log(self.bar / WAYS["high"])
        if high < (self.top_prize or math.inf):
            within &= self._log_wealth("low", high, counts, self.prizes) >= math.log(self.bar / WAYS["low"])
        return within

    def gives(self, claim: Claim, counts: ArrayLike) -> Flags:
        """Whether equal bets get this verdict. A proven bias wins, however small."""
        biased = np.asarray(self.log_evidence(counts) >= math.log(self.bar))
        return biased if claim == "biased" else self.is_within_tolerance(counts) & ~biased

    def _log_wealth(
        self, way: Direction, mean: float, counts: Floats, prizes: Floats, sizes: ArrayLike = 1.0
    ) -> Floats:
        if way == "high":
            return bets.log_wealth(counts, prizes, mean, bets.WILD, sizes)
        if self.top_prize is None:  # a prize that is large and rare enough could make up any shortfall
            return np.zeros(counts.shape[:-1])
        return bets.log_wealth(counts, self.top_prize - prizes, self.top_prize - mean, bets.STEADY, sizes)
