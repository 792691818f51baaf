"""What `payout` returns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyanalysis.core.results import Description, versions
from pyanalysis.counts.spins import Spins
from pyanalysis.fairness.answer import Answer
from pyanalysis.fairness.mixture import Direction
from pyanalysis.fairness.payouts.rule import WAYS, PayoutRule
from pyanalysis.fairness.payouts.words import describe_payout
from pyanalysis.fairness.rule import Verdict
from pyanalysis.fairness.simulate import growth_until
from pyanalysis.reference.numerics import Floats

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture


@dataclass(frozen=True, eq=False, repr=False)
class PayoutResult(Answer):
    data: Spins
    rule: PayoutRule
    by_size: Floats
    """The spins, by the size of their bet and by their prize."""
    summary: str
    """What was read."""
    versions: dict[str, str] = field(default_factory=versions)

    @property
    def spins(self) -> int:
        return self.data.bets.size

    @cached_property
    def counts(self) -> Floats:
        return self.by_size.sum(axis=0)

    @property
    def paid_back(self) -> float:
        """All the wins over all the bets: `return` in JSON."""
        return float(self.data.wins.sum() / self.data.bets.sum())

    @property
    def per_spin(self) -> float:
        """The mean of win over bet, which counts each spin alike."""
        return float(self.counts @ self.rule.prizes / self.spins)

    @cached_property
    def interval(self) -> tuple[float, float]:
        return self.rule.interval(self.counts, self.by_size)

    @cached_property
    def log_evidence(self) -> float:
        return float(self.rule.log_evidence(self.counts, self.by_size))

    @cached_property
    def within_tolerance(self) -> bool:
        return bool(self.rule.is_within_tolerance(self.counts, self.by_size))

    @property
    def verdict(self) -> Verdict:
        if self.log_evidence >= math.log(self.rule.bar):
            return "biased"
        return "fair" if self.within_tolerance else "undecided"

    @cached_property
    def pays(self) -> Direction | None:
        """Whether its return is shown to be too `low` or too `high`."""
        rule, tallies = self.rule, (self.counts, self.by_size)
        if self.verdict != "biased" or rule.log_off_return(*tallies) < math.log(rule.bar):
            return None
        return rule.direction or max(WAYS, key=lambda way: float(rule.log_one_way(way, *tallies)))

    @cached_property
    def spins_for_proof(self) -> int | None:
        """Roughly the spins in all that would prove bias, if prizes kept coming as they have."""
        rule, log_bar = self.rule, math.log(self.rule.bar)
        return self._spins_until(lambda counts, by_size: rule.log_evidence(counts, by_size) >= log_bar)

    @cached_property
    def spins_for_fair(self) -> int | None:
        return self._spins_until(self.rule.is_within_tolerance)

    def describe(self) -> Description:
        return describe_payout(self)

    def to_dict(self) -> dict[str, Any]:
        more = {"interval": self.interval, "read": self.summary, **self.rule.settings()}
        return self._figures() | more | {"versions": self.versions}

    def to_frame(self) -> pd.DataFrame:
        """One row."""
        import pandas as pd

        return pd.DataFrame([self._figures() | dict(zip(("low", "high"), self.interval, strict=True))])

    def _spins_until(self, is_proved: Callable[[Floats, Floats], object]) -> int | None:
        growth = growth_until(lambda by: is_proved(by * self.counts, by * self.by_size))
        return None if growth is None else math.ceil(growth * self.spins)

    def _figures(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "return": self.paid_back,
            "return_per_spin": self.per_spin,
            "fair": self.rule.fair,
            "pays": self.pays,
            "spins": self.spins,
            "wagered": float(self.data.bets.sum()),
            "won": float(self.data.wins.sum()),
            "log_evidence": self.log_evidence,
            "within_tolerance": self.within_tolerance,
        }

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.fairness.payouts.pictures import pictures

        return pictures(self)
