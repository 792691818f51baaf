"""The result of `faults`: how often each rule catches each planted fault, and how often it cries wolf."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pyanalysis.core.results import Description, Table
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.core.words import counted
from pyanalysis.planted_faults.trials import OURS, RULES, Outcome
from pyanalysis.reference.beta import Beta
from pyanalysis.report.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture

RELIABLE = 0.95


@dataclass(frozen=True)
class Rate:
    rejected: int
    runs: int

    @property
    def share(self) -> float:
        return self.rejected / self.runs

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's, at 95%."""
        hits, misses = self.rejected, self.runs - self.rejected
        low = Beta(hits, misses + 1).ppf(0.025) if hits else 0
        return float(low), float(Beta(hits + 1, misses).ppf(0.975) if misses else 1)

    def __str__(self) -> str:
        low, high = (round(100 * end) for end in self.interval)
        return f"{self.rejected}/{self.runs} ({low}–{high}%)"


@dataclass(frozen=True)
class Row:
    name: str
    kind: str
    draws: int
    """In the median run."""
    rates: dict[str, Rate]
    """By rule, for the rules that apply."""
    inconclusive: int = 0
    """The runs that we neither failed nor passed."""

    @classmethod
    def of(cls, name: str, kind: str, outcomes: Sequence[Outcome]) -> Row:
        by_rule = {rule: [o.rejected[rule] for o in outcomes if rule in o.rejected] for rule in RULES}
        rates = {
            rule: Rate(sum(rejections), len(rejections)) for rule, rejections in by_rule.items() if rejections
        }
        return cls(
            name,
            kind,
            statistics.median_low(outcome.draws for outcome in outcomes),
            rates,
            sum(o.inconclusive for o in outcomes),
        )

    def to_dict(self) -> dict[str, Any]:
        rates = {rule: vars(rate) | {"interval": rate.interval} for rule, rate in self.rates.items()}
        return vars(self) | {"rates": rates}


@dataclass(frozen=True, repr=False)
class Audit(Result):
    faults: tuple[Row, ...]
    false_alarms: Row
    narrowings: dict[float, Row]
    """By the share that the sd is too small."""
    seed: int
    versions: dict[str, str]

    rules = RULES

    def caught(self, rule: str) -> int:
        """How many faults the rule caught in at least 19 runs of 20."""
        return sum(rule in row.rates and row.rates[rule].share >= RELIABLE for row in self.faults)

    def describe(self) -> Description:
        def table(title: str, rows: Sequence[Row]) -> Table:
            cells = [
                [
                    row.name,
                    row.kind,
                    f"{row.draws:,}",
                    str(row.rates[OURS]),
                    str(row.inconclusive),
                    *(str(row.rates.get(r, "–")) for r in RULES[1:]),
                ]
                for row in rows
            ]
            return Table(title, ["fault", "kind", "draws", OURS, "inconclusive", *RULES[1:]], cells)

        alarms, best = self.false_alarms.rates[OURS], max(RULES[1:], key=self.caught)
        headline = (
            f"pyanalysis caught {self.caught(OURS)} of {counted(len(self.faults), 'planted fault')} in at "
            f"least {RELIABLE:.0%} of their runs, with {counted(alarms.rejected, 'false alarm')} in "
            f"{alarms.runs:,} runs of correct samplers."
        )
        if in_draws := sum(best in row.rates for row in self.faults):
            headline += (
                f" The best rule in common use ({best}) caught {self.caught(best)} of the {in_draws} that "
                "it can test."
            )
        reading = (
            "Each fault was put into a correct sampler or program, and every rule then saw the same draws. "
            f"Only a FAIL counts as caught by {OURS}. It calls chains that mix badly inconclusive, which has "
            f"its own column. It is set to fail a correct run {BUDGET:.1%} of the time at most. The other "
            "rules do not test Bayes factors or programs."
        )
        bugs = [
            [row.name, str(row.rates[OURS]), str(row.inconclusive)]
            for row in self.faults
            if row.kind == "program"
        ]
        others = [row for row in self.faults if row.kind != "program"]
        tables = [
            table(
                "Runs in which each rule raised the alarm, with 95% intervals", [*others, self.false_alarms]
            ),
            Table("Bugs in Stan programs, for `review`", ["bug", "failed", "inconclusive"], bugs),
            table("Alarms raised against one fault at several sizes", list(self.narrowings.values())),
        ]
        return Description(headline, [reading, *(it for it in tables if it.rows)])

    def to_dict(self) -> dict[str, Any]:
        return {
            "faults": [row.to_dict() for row in self.faults],
            "false_alarms": self.false_alarms.to_dict(),
            "narrowings": [{"size": size} | row.to_dict() for size, row in self.narrowings.items()],
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(
            {"fault": row.name, "kind": row.kind, "rule": rule, **vars(rate)}
            | dict(zip(("low", "high"), rate.interval, strict=True))
            for row in (*self.faults, self.false_alarms)
            for rule, rate in row.rates.items()
        )

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.planted_faults.pictures import pictures

        return pictures(self)
