"""The five tests of one quantity."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from pyanalysis.core.verdicts import POWER
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.posterior.judging.errors import Errors
from pyanalysis.validation.posterior.judging.running_totals import RunningTotals
from pyanalysis.validation.posterior.scoring import regions, scores
from pyanalysis.validation.posterior.scoring.dependence import Joint
from pyanalysis.validation.posterior.scoring.scale import Scale
from pyanalysis.validation.posterior.scoring.scores import LOCATION, SPREAD, TESTS

STATISTICS = np.array([1, 1, *regions.KINDS])
"""How many each test has: a score, or a region each. They share its error rate."""
_FIRST = np.append(0, STATISTICS.cumsum())


@dataclass(frozen=True, eq=False)
class QuantityCheck:
    """Unless it says otherwise, an array holds one entry for each of `TESTS`."""

    name: str
    ours: Errors = field(repr=False)
    theirs: Errors | None = field(repr=False)
    """The reference's, where the CDF comes from its draws."""
    alphas: Floats
    """The error rate of each test."""
    tolerance: float
    """The shift in sd, change of width, and change of a region's probability that count as no error."""
    mean: float
    sd: float
    exact_mean: float
    exact_sd: float
    scale: Scale = field(repr=False)
    """The exact CDF."""
    joint: Joint | None = field(repr=False)
    proved: bool = False
    """Whether a test fails however the error is reckoned, and on fresh runs where those can be had."""

    @classmethod
    def of(cls, name: str, running: RunningTotals, budget: float, tolerance: float) -> QuantityCheck:
        ours, theirs, centre = running.errors[name], running.baselines.get(name), running.centre(name)
        exact = theirs.totals.mean_and_sd(centre) if theirs else running.reference.moments[name]
        moments = (*ours.totals.mean_and_sd(centre), *exact)
        scorer = running.scorer
        return cls(
            name,
            ours,
            theirs,
            budget * scores.SHARES,
            tolerance,
            *moments,
            scorer.scales[name],
            scorer.joint.get(name),
        )

    def cautious(self, slowest: float, their_slowest: float) -> QuantityCheck:
        theirs = self.theirs and self.theirs.cautious(their_slowest)
        return replace(self, ours=self.ours.cautious(slowest), theirs=theirs)

    @property
    def ess(self) -> Floats:
        """Of the two scores."""
        return self.ours.ess

    @property
    def rhat(self) -> float:
        """The mean over the batches."""
        return self.ours.totals.rhat / self.ours.totals.size

    @cached_property
    def standard_errors(self) -> Floats:
        """Of the two scores."""
        return np.sqrt(np.sum([side.variances for side in self._sides], axis=0))

    @cached_property
    def degrees(self) -> float:
        variances = np.array([side.variances.sum() for side in self._sides])
        return float(variances.sum() ** 2 / (variances**2 / [side.degrees for side in self._sides]).sum())

    @cached_property
    def statistics(self) -> Floats:
        """Each is a Student t for correct draws: the two scores', then every region's."""
        errors, (shares, exact) = self._errors, self.region_shares
        if self.tolerance:
            errors = _beyond(np.array([self.shift, self.width - 1]), self.tolerance) * self._slopes
            shares = exact + _beyond(shares - exact, self.tolerance)
        their_sizes = self.theirs.region_sizes(exact < shares) if self.theirs else None
        roots = regions.signed_root(shares, self.ours.region_sizes(shares < exact), exact, their_sizes)
        return np.concatenate([errors / self.standard_errors, roots])

    @property
    def region_shares(self) -> tuple[Floats, Floats]:
        """The draws', and what they should be."""
        return self.ours.totals.shares, self.theirs.totals.shares if self.theirs else regions.EXACT_SHARES

    @cached_property
    def worst(self) -> list[int]:
        """Each test's furthest statistic."""
        sizes = np.abs(self.statistics)
        return [start + int(sizes[start:end].argmax()) for start, end in pairwise(_FIRST)]

    @property
    def t(self) -> Floats:
        return self.statistics[self.worst]

    @cached_property
    def limits(self) -> Floats:
        """The |t| past which each test fails."""
        return -stdtrit(self.degrees, self.alphas / (2 * STATISTICS))

    @property
    def excess(self) -> Floats:
        """Each test's error, over what chance allows it."""
        return np.abs(self.t) / self.limits

    @property
    def is_suspect(self) -> bool:
        return not self.excess.max() <= 1

    @property
    def shift(self) -> float:
        """In sd, on the normal scale."""
        return self._shift_and_width[0]

    @property
    def width(self) -> float:
        """The draws' sd over the exact sd, on the normal scale."""
        return self._shift_and_width[1]

    @property
    def largest_error(self) -> float:
        """The shift, and the change of width, are each below this with the confidence of `POWER`."""
        margins = stdtrit(self.degrees, POWER) * self.standard_errors / self._slopes
        return float(np.max(np.abs([self.shift, self.width - 1]) + margins))

    def coverage(self, level: float) -> float:
        """The exact probability in the draws' central interval of this level."""
        low, high = np.interp([(1 - level) / 2, (1 + level) / 2], self.ours.totals.cdf, self.exact_cdf)
        return float(high - low)

    @property
    def exact_cdf(self) -> Floats:
        """At the regions' edges."""
        return self.theirs.totals.cdf if self.theirs else regions.EDGES

    @property
    def resolution(self) -> float:
        """The least shift in sd, and share of the sd, that the tests would each catch."""
        return self._resolution(self.standard_errors, self.limits)

    @property
    def finest_resolution(self) -> float:
        """What the reference's draws allow, however many the sampler makes."""
        if not self.theirs:
            return 0
        return self._resolution(
            np.sqrt(self.theirs.variances), -stdtrit(self.theirs.degrees, self.alphas / 2)
        )

    @property
    def largest_unseen(self) -> tuple[float, float]:
        """The most probability that a tail, and any range, could hold with no draws and no test failing."""
        exact, none = self.region_shares[1], np.zeros(len(regions.STARTS))
        their_sizes = self.theirs.region_sizes(none > 0) if self.theirs else None
        roots = regions.signed_root(none, none + self.ess.min(), exact, their_sizes)
        unseen = np.array(
            regions.largest_unseen(self.exact_cdf, -roots > np.repeat(self.limits, STATISTICS)[2:])
        )
        if self.theirs:  # its draws may understate the probability
            unseen += ndtri(POWER) * np.sqrt(unseen / self.theirs.ess.min())
        return min(float(unseen[0]), 1), min(float(unseen[1]), 1)

    def to_dict(self) -> dict[str, Any]:
        fields = ("mean", "sd", "exact_mean", "exact_sd", "shift", "width", "rhat")
        tests = {f"t_{test.replace(' ', '_')}": t for test, t in zip(TESTS, self.t, strict=True)}
        ess = self.ess[LOCATION]
        more = {"ess": ess, "mcse": self.sd / ess**0.5, "coverage_90": self.coverage(0.9)}
        return {key: getattr(self, key) for key in fields} | more | tests

    @property
    def _sides(self) -> list[Errors]:
        return [self.ours, self.theirs] if self.theirs else [self.ours]

    @property
    def _errors(self) -> Floats:
        return self.ours.totals.means - (self.theirs.totals.means if self.theirs else scores.NULL_MEANS)

    @cached_property
    def _shift_and_width(self) -> tuple[float, float]:
        return scores.shift_and_width(scores.NULL_MEANS + self._errors)

    @property
    def _slopes(self) -> Floats:
        """How fast the scores' means move with the shift and with the width. Clipping slows them."""
        width = max(self.width, 1)
        return np.array([scores.LOCATION_SLOPE, 2 * scores.SPREAD_SLOPE / width**0.5])

    @staticmethod
    def _resolution(standard_errors: Floats, limits: Floats) -> float:
        reach = (ndtri(POWER) + limits[:2]) * standard_errors
        # Too wide is the harder side: the score's own scatter grows with the variance.
        lost = reach[SPREAD] / scores.SPREAD_SLOPE
        widening = (1 - lost) ** -0.5 - 1 if lost < 1 else np.inf
        return float(max(reach[LOCATION] / scores.LOCATION_SLOPE, widening))


def _beyond(errors: Floats, tolerance: float) -> Floats:
    return errors - np.clip(errors, -tolerance, tolerance)
