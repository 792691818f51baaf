"""The gap between two log densities at some points, and whether it is a constant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pyanalysis.backends.stan.source.split import at_lines
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.parts import Parts

FAR_SHARE = 0.25
"""Of the points far out, that must differ. At a few, one form of a density may just have lost its digits."""
GROSS = 0.05
"""Of the density's own size. Lost digits do not explain that much."""


@dataclass(frozen=True, eq=False)
class Gaps:
    points: Draws
    old: Floats
    new: Floats
    allowed: Floats
    """What rounding could explain at each point."""

    @property
    def gap(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.new - self.old


@dataclass(frozen=True)
class Agreement:
    near: Gaps
    """At posterior draws."""
    far: Sequence[Gaps]
    finding: str | None = None
    point: dict[str, float] | None = None
    """One that shows the finding."""
    size: float = 0
    """How far the gap there is from its usual value."""

    @property
    def constant(self) -> float:
        gaps = self.near.gap[np.isfinite(self.near.gap)]
        return float(np.median(gaps)) if gaps.size else np.nan

    @property
    def count(self) -> int:
        return sum(int(np.isfinite(gaps.gap).sum()) for gaps in (self.near, *self.far))

    @property
    def resolution(self) -> float:
        return float(np.median(self.near.allowed))

    @property
    def worst(self) -> tuple[Gaps, int] | None:
        """The set of points, and the one of them, that prove a difference."""
        for gaps in (self.near, *self.far):
            excess = self._departures(gaps) / (gaps.allowed + self.resolution)
            if (excess > 1).sum() > (
                0 if gaps is self.near else max(1, FAR_SHARE * np.isfinite(gaps.gap).sum())
            ):
                return gaps, int(np.nan_to_num(excess).argmax())
        return None

    @property
    def doubts(self) -> list[str]:
        if not np.isfinite(self.constant):
            return ["the densities could not be compared at any posterior draw"]
        gross = sum(
            int((self._departures(gaps) > gaps.allowed + GROSS * np.abs(gaps.old) + 1).sum())
            for gaps in self.far
        )
        return [
            f"the densities agree near the posterior, but are far apart at {gross} of the points far from it"
        ] * bool(gross)

    def failing(self, finding: str, gaps: Gaps, row: int) -> Self:
        point = dict(zip(gaps.points.names, gaps.points.values[0, row].tolist(), strict=True))
        return replace(self, finding=finding, point=point, size=float(gaps.gap[row] - self.constant))

    def _departures(self, gaps: Gaps) -> Floats:
        return np.where(np.isfinite(gaps.gap), np.abs(gaps.gap - self.constant), 0)


def side_in_words(old: Parts, new: Parts, gap: Floats, likelihood_gap: Floats, allowed: float) -> str:
    """Whether the prior differs, or the likelihood."""
    both = np.isfinite(gap) & np.isfinite(likelihood_gap)
    if both.sum() < 2 or any(it.split.doubts or not it.split.outcomes for it in (old, new)):
        return "the log densities differ"
    likelihood_differs, prior_differs = (
        np.ptp(it[both]) > allowed for it in (likelihood_gap, gap - likelihood_gap)
    )
    if likelihood_differs and not prior_differs:
        return f"the likelihoods differ ({at_lines(new.split.likelihood)} of {new.name})"
    if prior_differs and not likelihood_differs:
        return "the priors differ"
    return "the log densities differ, in both prior and likelihood as the text divides them"
