"""What a die's counts mean at the table: the mean roll, and the chance to meet each target number."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyanalysis.fairness.anytime import mean_interval
from pyanalysis.fairness.rule import Rule
from pyanalysis.reference.numerics import Floats


@dataclass(frozen=True, eq=False)
class Chances:
    """Several events side by side: how often each happened, how often it should, and its [low, high]."""

    seen: Floats
    fair: Floats
    intervals: Floats

    @classmethod
    def of(cls, rule: Rule, hits: Floats, rolls: int, fair: Floats, risk: float) -> "Chances":
        seen = hits / rolls if rolls else np.full(hits.shape, np.nan)
        return cls(seen, fair, rule.interval(hits, rolls, fair, risk))

    @property
    def gaps(self) -> Floats:
        """How far from fair each chance could be.

        The largest bounds them all with no widening: it is wrong only if the worst event's interval is.
        """
        return np.abs(self.intervals - self.fair[:, None]).max(axis=1)

    def row(self, position: int) -> dict[str, Any]:
        return {
            "share": self.seen[position],
            "fair": self.fair[position],
            "interval": self.intervals[position],
        }


@dataclass(frozen=True)
class MeanRoll:
    seen: float
    fair: float
    interval: tuple[float, float]


def target_chances(rule: Rule, counts: Floats) -> Chances:
    """The chance to roll each face or higher, from the second face up."""
    hits, fair = (np.cumsum(values[::-1])[::-1][1:] for values in (counts, rule.shares))
    return Chances.of(rule, hits, round(counts.sum()), np.minimum(fair, 1), rule.interval_risk)


def mean_roll(rule: Rule, counts: Floats, values: Floats) -> MeanRoll:
    seen = counts @ values / counts.sum() if counts.any() else np.nan
    return MeanRoll(
        float(seen), float(rule.shares @ values), mean_interval(counts, values, rule.interval_risk)
    )
