"""The one place where counts become a verdict, for real data and simulations alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyanalysis.fairness import anytime, mixture, planned
from pyanalysis.fairness.mixture import Direction, against_the_rest
from pyanalysis.reference.numerics import Floats, floats

type Verdict = Literal["biased", "fair", "undecided"]
type Claim = Literal["biased", "fair"]
type Flags = NDArray[np.bool_]

RISK = 0.05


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
    """For a rate: the only way of being wrong that matters."""
    suspect: int | None = None
    """The position of a face that was suspected beforehand."""
    among: int = 1
    """How many dice share the risk of a false accusation."""
    picked_from: int = 1
    """How many dice this one was picked from for its results. That taints every claim about it."""

    @property
    def bar(self) -> float:
        """The evidence that accuses, and the inverse of the p-value that does."""
        return max(self.among, self.picked_from) / RISK

    @property
    def interval_risk(self) -> float:
        return RISK / self.picked_from

    @property
    def fair_risk(self) -> float:
        """For the intervals behind `fair`. A wrong `fair` needs one given end of one interval to miss."""
        return 2 * self.interval_risk if self.planned else self.interval_risk

    def settings(self) -> dict[str, Any]:
        """What the JSON records of the question."""
        return {
            name: getattr(self, name) for name in ("tolerance", "planned", "direction", "picked_from", "bar")
        }

    def band(self, share: float) -> tuple[float, float]:
        """The chances that count as fair for one share."""
        if self.tolerance is None:
            return share, share
        low = 0.0 if self.direction == "high" else share * (1 - self.tolerance)
        high = 1.0 if self.direction == "low" else min(1.0, share * (1 + self.tolerance))
        return low, high

    def log_evidence(self, counts: ArrayLike) -> Floats:
        """The log of the e-value that the verdict rests on, unless the rolls were planned."""
        counts = floats(counts)
        if self.direction:
            return mixture.log_one_sided_factor(counts, self.shares, self.direction)
        whole = mixture.log_bayes_factor(counts, self.shares)
        if self.suspect is None:
            return whole
        face = mixture.log_bayes_factor(
            against_the_rest(counts[..., self.suspect], counts.sum(axis=-1)),
            against_the_rest(self.shares[self.suspect], 1),
        )
        # Accusing on either would add their risks. Their average keeps to one.
        return mixture.log_mean(np.stack([whole, face], axis=-1))

    def p_value(self, counts: ArrayLike) -> Floats:
        """The p-value that the verdict rests on if the rolls were planned."""
        counts = floats(counts)
        rolls = counts.sum(axis=-1)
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
        return combined_verdict([self], [counts])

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


def combined_log_evidence(rules: Sequence[Rule], counts: Sequence[ArrayLike]) -> Floats:
    """Independent data sets' e-values multiply, in whatever order their trials were made."""
    return np.sum([rule.log_evidence(own) for rule, own in zip(rules, counts, strict=True)], axis=0)


def combined_p_value(rules: Sequence[Rule], counts: Sequence[ArrayLike]) -> Floats:
    p_values = [rule.p_value(own) for rule, own in zip(rules, counts, strict=True)]
    return planned.combined_p_value(np.stack(p_values, axis=-1))


def is_biased_together(rules: Sequence[Rule], counts: Sequence[ArrayLike]) -> Flags:
    """For data sets whose rules differ only in their shares."""
    first = rules[0]
    if len(rules) == 1:
        return first.is_biased(counts[0])
    if first.planned:
        return combined_p_value(rules, counts) <= 1 / first.bar
    return combined_log_evidence(rules, counts) >= math.log(first.bar)


def combined_verdict(rules: Sequence[Rule], counts: Sequence[ArrayLike]) -> Verdict:
    if is_biased_together(rules, counts):
        return "biased"
    all_within = all(rule.is_within_tolerance(own) for rule, own in zip(rules, counts, strict=True))
    return "fair" if all_within else "undecided"
