"""What a die and a drop rate have in common: counts under a rule.

Each figure is computed when first asked for, so that a large bag stays quick.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyanalysis.counts import Runs, Tally
from pyanalysis.fairness import mixture
from pyanalysis.fairness.order import Order, examine_order
from pyanalysis.fairness.rule import Rule, Verdict
from pyanalysis.fairness.simulate import forecast
from pyanalysis.reference.numerics import Floats

LOG_HINT = math.log(2)  # evidence from which counts look suspicious


@dataclass(frozen=True, eq=False, repr=False)
class Judged[Data: (Tally, Runs)](ABC):
    data: Data
    rule: Rule
    seed: int = 0
    """For forecasts of the rolls needed. Nothing else is simulated."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {self.verdict}, log_bf10={self.log_bf10:.4g})"

    @cached_property
    @abstractmethod
    def counts(self) -> Floats:
        """In the order of the rule's shares."""

    @cached_property
    @abstractmethod
    def sequence(self) -> np.ndarray | None:
        """Each roll as a position in the rule's shares, where the order is known."""

    @property
    def name(self) -> str:
        return self.data.name

    @cached_property
    def verdict(self) -> Verdict:
        # Outcomes that are not random can come up as evenly as they like, and are still not fair.
        is_fair = self.within_tolerance and not self.is_streaky
        return self.rule.verdict_from(self.log_evidence, self.p_value, is_fair)

    @cached_property
    def log_bf10(self) -> float:
        """The mixture's."""
        return float(mixture.log_bayes_factor(self.counts, self.rule.shares))

    @cached_property
    def log_evidence(self) -> float:
        """What an unplanned verdict rests on."""
        return float(self.rule.log_evidence(self.counts))

    @cached_property
    def p_value(self) -> float | None:
        """What a planned verdict rests on."""
        return float(self.rule.p_value(self.counts)) if self.rule.planned else None

    @property
    def rank(self) -> tuple[float, float]:
        """A key that sorts the most suspect first."""
        return self.p_value or 0, -self.log_evidence

    @cached_property
    def within_tolerance(self) -> bool:
        return bool(self.rule.is_within_tolerance(self.counts))

    @cached_property
    def order(self) -> Order | None:
        return examine_order(self.sequence, self.rule.shares, self.rule.bar)

    @property
    def is_streaky(self) -> bool:
        return bool(self.order and self.order.depends_on_last_roll)

    @property
    def looks_odd(self) -> bool:
        """Whether it would be too kind to say that the counts look fair."""
        if self.p_value is not None:
            return self.p_value <= 2 / self.rule.bar
        return self.log_evidence >= LOG_HINT

    @cached_property
    def rolls_for_fair(self) -> int | None:
        """The rolls in all by which half of fair dice have been called fair."""
        return forecast(self.rule, self.rule.shares, "fair", self.seed)

    def overview(self) -> dict[str, Any]:
        """One row of a ranked table."""
        shown = ("name", "verdict", "log_bf10", "log_evidence", "p_value", "within_tolerance")
        return {name: getattr(self, name) for name in shown}
