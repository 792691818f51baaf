"""The one place where counts become a verdict, for real data and simulations alike."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyanalysis.fairness import anytime, lean, mixture, planned
from pyanalysis.fairness.mixture import Direction, against_the_rest
from pyanalysis.fairness.rare import with_rare
from pyanalysis.reference.numerics import Floats, floats

type Verdict = Literal["biased", "fair", "undecided"]
type Claim = Literal["biased", "fair"]
type Flags = NDArray[np.bool_]

RISK = 0.05
LEAN = 1 / 3
"""The part of a numbered die's evidence that goes to its rolling low or high."""


@dataclass(frozen=True, eq=False)
class Rule:
    """A question, fixed before the rolls. Its methods take counts with faces on the last axis."""

    shares: Floats
    tolerance: float | None = None
    """How far a fair face may be from its share, as a part of that share. With None, nothing is fair."""
    planned: bool = False
    """The number of rolls was fixed beforehand, so one-look tests apply."""
    is_rate: bool = False
    """The outcomes are success and failure, and the tolerance applies to success alone."""
    direction: Direction | None = None
    """For a rate or a numbered die: the only way of being wrong that counts as biased."""
    suspect: int | None = None
    """The position of a face that was suspected beforehand."""
    among: int = 1
    """How many dice share the risk of a false accusation."""
    picked_from: int = 1
    """How many dice this one was picked from for its results. That taints every claim about it."""
    values: Floats | None = None
    """The faces' numbers, if the die can be said to roll low or high."""
    risk: float = RISK

    @property
    def bar(self) -> float:
        """The evidence that accuses, and the inverse of the p-value that does."""
        return max(self.among, self.picked_from) / self.risk

    @property
    def interval_risk(self) -> float:
        return self.risk / self.picked_from

    @property
    def fair_risk(self) -> float:
        """For the intervals behind `fair`. A wrong `fair` needs one given end of one interval to miss."""
        return 2 * self.interval_risk if self.planned else self.interval_risk

    def settings(self) -> dict[str, Any]:
        """What the JSON records of the question."""
        shown = ("tolerance", "planned", "direction", "picked_from", "bar", "risk")
        return {name: getattr(self, name) for name in shown}

    def band(self, share: float) -> tuple[float, float]:
        """The chances that count as fair for one share."""
        if self.tolerance is None:
            return share, share
        side = self.direction if self.values is None else None
        low = 0.0 if side == "high" else share * (1 - self.tolerance)
        high = 1.0 if side == "low" else min(1.0, share * (1 + self.tolerance))
        return low, high

    def log_evidence(self, counts: ArrayLike) -> Floats:
        """The log of the e-value that the verdict rests on, unless the rolls were planned."""
        counts = floats(counts)
        if self.direction and self.values is None:
            one_side = mixture.log_one_sided_factor(counts, self.shares, self.direction)
            return with_rare(one_side, counts, self.shares, self.direction)
        if self.direction:
            return self.log_lean(counts)
        whole = with_rare(mixture.log_bayes_factor(counts, self.shares), counts, self.shares, None)
        if self.values is not None:
            whole = np.logaddexp(math.log1p(-LEAN) + whole, math.log(LEAN) + self.log_lean(counts))
        if self.suspect is None:
            return whole
        face = mixture.log_bayes_factor(
            against_the_rest(counts[..., self.suspect], counts.sum(axis=-1)),
            against_the_rest(self.shares[self.suspect], 1),
        )
        # Accusing on either would add their risks. Their average keeps to one.
        return mixture.log_mean(np.stack([whole, face], axis=-1))

    def log_lean(self, counts: ArrayLike) -> Floats:
        """The log of the e-value for rolling low or high."""
        assert self.values is not None
        return mixture.log_mean(lean.log_factors(counts, self.shares, self.values, self.direction))

    def p_value(self, counts: ArrayLike) -> Floats:
        """The p-value that the verdict rests on if the rolls were planned."""
        counts = floats(counts)
        rolls = counts.sum(axis=-1)
        if self.direction and self.values is not None:
            return lean.p_value(counts, self.shares, self.values, self.direction)
        if self.direction:
            return planned.tail(counts[..., 0], rolls, self.shares[0], self.direction)
        whole = planned.p_value(counts, self.shares)
        if self.suspect is None or self.shares.size == 2:
            return whole
        face = planned.binomial_p_value(counts[..., self.suspect], rolls, self.shares[self.suspect])
        return np.minimum(1, 2 * np.minimum(whole, face))

    def interval(self, hits: ArrayLike, rolls: ArrayLike, share: ArrayLike, risk: float) -> Floats:
        """[low, high] for the chance of an event whose fair chance is `share`."""
        if self.planned:
            return planned.interval(hits, rolls, risk)
        return anytime.interval(hits, rolls, share, risk)

    def is_biased(self, counts: ArrayLike) -> Flags:
        counts = floats(counts)
        if self.planned:
            return np.asarray(self.p_value(counts) <= 1 / self.bar)
        # Surprise is cheap and never below the evidence, so it spares simulations most of their work.
        biased = np.asarray(mixture.surprise(counts, self.shares) >= math.log(self.bar))
        if biased.any():
            biased[biased] = self.log_evidence(counts[biased]) >= math.log(self.bar)
        return biased

    def is_within_tolerance(self, counts: ArrayLike) -> Flags:
        """Whether every face's interval, at `fair_risk`, lies inside its band."""
        counts = floats(counts)
        rolls = np.asarray(counts.sum(axis=-1))
        within = np.asarray((rolls > 0) & (self.tolerance is not None))
        for hits, share, edge, side in self._edges(counts):
            within &= hits > rolls * edge if side == "high" else hits < rolls * edge
            if within.any():
                within[within] = self._rules_out(hits[within], rolls[within], share, edge, side)
        return within

    def gives(self, claim: Claim, counts: ArrayLike) -> Flags:
        """Whether the verdict is `claim`. A proven bias wins, however small."""
        counts = floats(counts)
        if claim == "biased":
            return self.is_biased(counts)
        fair = self.is_within_tolerance(counts)
        if fair.any():
            fair[fair] = ~self.is_biased(counts[fair])
        return fair

    def verdict(self, counts: ArrayLike) -> Verdict:
        return (
            "biased"
            if self.is_biased(counts)
            else "fair"
            if self.is_within_tolerance(counts)
            else "undecided"
        )

    def verdict_from(self, log_evidence: float, p_value: float | None, is_within: bool) -> Verdict:
        """The same, from figures that are at hand."""
        is_biased = log_evidence >= math.log(self.bar) if p_value is None else p_value <= 1 / self.bar
        return "biased" if is_biased else "fair" if is_within else "undecided"

    def _edges(self, counts: Floats) -> Iterator[tuple[Floats, float, float, Direction]]:
        """Each edge of a band, the count nearest to it, and the side on which that count must lie."""
        watched = self.shares[:1] if self.is_rate else self.shares
        for share in np.unique(watched):
            alike = counts[..., np.flatnonzero(watched == share)]
            low, high = self.band(share)
            if low > 0:
                yield np.asarray(alike.min(axis=-1)), share, low, "high"
            if high < 1:
                yield np.asarray(alike.max(axis=-1)), share, high, "low"

    def _rules_out(self, hits: Floats, rolls: Floats, share: float, edge: float, side: Direction) -> Flags:
        if self.planned:
            return planned.tail(hits, rolls, edge, side) <= self.fair_risk / 2
        return anytime.rules_out(hits, rolls, share, edge, self.fair_risk)
