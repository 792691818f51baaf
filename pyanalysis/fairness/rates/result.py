"""What `rate` returns."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyanalysis.core.results import Description, versions
from pyanalysis.fairness.answer import Answer
from pyanalysis.fairness.mixture import log_mean
from pyanalysis.fairness.planned import combined_p_value
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rates.one_rate_words import describe_rate
from pyanalysis.fairness.rates.pulls import Pulls
from pyanalysis.fairness.rates.pulls_words import describe_pulls
from pyanalysis.fairness.rates.several_rates_words import MOST_IN_FULL, describe_sets
from pyanalysis.fairness.rule import Rule, Verdict

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture


@dataclass(frozen=True, repr=False)
class RateResult(Answer):
    """One answer for all the data sets. Each of `sets` also has its own, as a die in a bag does."""

    sets: tuple[Drops, ...]
    summary: str
    """What was read."""
    seed: int
    independent: bool = True
    """If not, the sets may describe the same trials, and their evidence is averaged instead of multiplied."""
    versions: dict[str, str] = field(default_factory=lambda: versions("mpmath"))

    @property
    def successes(self) -> int | None:
        return sum(drops.successes for drops in self.sets) if self.independent else None

    @property
    def trials(self) -> int | None:
        return sum(drops.trials for drops in self.sets) if self.independent else None

    @property
    def rule(self) -> Rule:
        """The first data set's, as it stands in the one answer."""
        return replace(self.sets[0].rule, among=1)  # together they face one accusation, not one each

    @cached_property
    def verdict(self) -> Verdict:
        all_fair = all(drops.within_tolerance and not drops.is_streaky for drops in self.sets)
        return self.rule.verdict_from(self.log_evidence, self.p_value, all_fair)

    @property
    def log_bf10(self) -> float:
        """The mixture's, whatever the prior."""
        return self._together([drops.log_bf10 for drops in self.sets])

    @property
    def log_evidence(self) -> float:
        return self._together([drops.log_evidence for drops in self.sets])

    @property
    def p_value(self) -> float | None:
        if not self.rule.planned:
            return None
        p_values = [drops.p_value or 0 for drops in self.sets]
        if self.independent and len(p_values) > 1:
            return float(combined_p_value(p_values))
        return min(1.0, len(p_values) * min(p_values))

    @property
    def log_hornbeck_factor(self) -> float | None:
        factors = [drops.log_hornbeck_factor for drops in self.sets]
        return None if None in factors or not self.independent else math.fsum(filter(None, factors))

    @property
    def hornbeck_factor(self) -> float | None:
        """Fair ÷ cheat. Where a float cannot hold it, see its log."""
        log_factor = self.log_hornbeck_factor
        return None if log_factor is None or log_factor > 709 else math.exp(log_factor)

    def describe(self) -> Description:
        first, *others = self.sets
        if others:
            return describe_sets(self)
        if isinstance(first, Pulls):
            return describe_pulls(first, self.summary, self.details)
        return describe_rate(first, self.summary, self.details)

    def to_dict(self) -> dict[str, Any]:
        shown = ("successes", "trials", "verdict", "log_bf10", "log_evidence", "p_value")
        return {
            **{name: getattr(self, name) for name in (*shown, "hornbeck_factor", "log_hornbeck_factor")},
            "sets": [drops.to_dict(in_full=len(self.sets) <= MOST_IN_FULL) for drops in self.sets],
            "read": self.summary,
            **self.rule.settings(),
            "level": self.sets[0].level,
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        """One row a data set."""
        import pandas as pd

        rows = [
            drops.overview() | {"low": drops.interval[0], "high": drops.interval[1]} for drops in self.sets
        ]
        return pd.DataFrame(rows).set_index("name")

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.fairness.rates.pictures import pictures

        return pictures(self)

    def _together(self, logs: list[float]) -> float:
        """Independent data sets' e-values multiply, in whatever order their trials were made."""
        return sum(logs) if self.independent or math.inf in logs else float(log_mean(logs))
