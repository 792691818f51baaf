"""What a die's counts mean at the table: the mean roll, and the chance to meet each target number."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.fairness.mixture import Direction
from pyanalysis.fairness.rule import Rule
from pyanalysis.reference.numerics import Floats


@dataclass(frozen=True, eq=False)
class Chances:
    """Several events side by side: how often each happened, how often it should, and its [low, high]."""

    seen: Floats
    fair: Floats
    intervals: Floats

    @classmethod
    def of(cls, rule: Rule, hits: Floats, rolls: ArrayLike, fair: Floats, risk: float) -> "Chances":
        """Leading axes of `hits`, and all those of `rolls`, are dice."""
        rolls = np.asarray(rolls)[..., None]
        seen = hits / np.where(rolls > 0, rolls, np.nan)
        return cls(seen, fair, rule.interval(hits, rolls, fair, risk))

    def of_die(self, row: int) -> "Chances":
        return Chances(self.seen[row], self.fair, self.intervals[row])

    @property
    def gaps(self) -> Floats:
        """How far from fair each chance could be.

        The largest bounds them all with no widening: it is wrong only if the worst event's interval is.
        """
        return np.abs(self.intervals - self.fair[:, None]).max(axis=1)

    def rows(self) -> list[dict[str, Any]]:
        columns = zip(self.seen.tolist(), self.fair.tolist(), self.intervals, strict=True)
        return [{"share": seen, "fair": fair, "interval": interval} for seen, fair, interval in columns]


@dataclass(frozen=True)
class MeanRoll:
    seen: float
    fair: float
    interval: tuple[float, float]

    @property
    def leans(self) -> Direction | None:
        """Which way the interval shows it to be off."""
        return "low" if self.interval[1] < self.fair else "high" if self.interval[0] > self.fair else None


def target_chances(rule: Rule, counts: Floats) -> Chances:
    """The chance to roll each face or higher, from the second face up."""
    hits, fair = (np.cumsum(values[..., ::-1], axis=-1)[..., -2::-1] for values in (counts, rule.shares))
    return Chances.of(rule, hits, np.round(counts.sum(axis=-1)), np.minimum(fair, 1), rule.interval_risk)
