"""The result of `compare` and `check`, and its words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.results import Description, Table
from pyanalysis.core.verdicts import BUDGET, POWER, Verdict, worst
from pyanalysis.core.words import counted, percent, rounded_up, to_precision
from pyanalysis.report.result import Result
from pyanalysis.validation.evidence.judge import EvidenceCheck
from pyanalysis.validation.posterior import PosteriorCheck
from pyanalysis.validation.posterior.scores import LOCATION
from pyanalysis.validation.wording import MOST_FINDINGS, MOST_QUANTITIES

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture


@dataclass(frozen=True)
class CaseCheck:
    name: str
    posterior: PosteriorCheck
    evidence: EvidenceCheck | None = None

    @property
    def parts(self) -> list[PosteriorCheck | EvidenceCheck]:
        return [self.posterior, self.evidence] if self.evidence else [self.posterior]

    @property
    def verdict(self) -> Verdict:
        return worst(part.verdict for part in self.parts)

    @property
    def findings(self) -> list[str]:
        return [finding for part in self.parts for finding in part.findings]

    @property
    def doubts(self) -> list[str]:
        return [doubt for part in self.parts for doubt in part.doubts]


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    cases: tuple[CaseCheck, ...]
    notes: tuple[str, ...]
    seed: int
    versions: dict[str, str]

    @property
    def verdict(self) -> Verdict:
        return worst(case.verdict for case in self.cases)

    @property
    def resolution(self) -> float:
        """A pass rules out a mean off by this many sd, and an sd off by this share."""
        return max(case.posterior.resolution for case in self.cases)

    def describe(self) -> Description:
        troubled = [case for case in self.cases if case.verdict != "pass"]
        one = len(self.cases) == 1
        tables = [_quantity_table(self.cases[0].posterior) if one else _case_table(self.cases)]
        tables.append(_evidence_table(self.cases))
        risk = f"A correct sampler fails this whole run with probability at most {BUDGET}."
        return Description(
            self._headline(),
            [
                f"{self._ruled_out()} {risk}" if self.verdict == "pass" else risk,
                *filter(None, (_troubles(case, after_headline=one) for case in troubled)),
                *self.notes,
                *(table for table in tables if table.rows),
            ],
        )

    def to_dict(self) -> dict[str, Any]:
        cases = [
            {"name": case.name, "verdict": case.verdict, "posterior": case.posterior.to_dict()}
            | {"evidence": case.evidence and case.evidence.to_dict()}
            for case in self.cases
        ]
        rates = {"false_alarm_rate": BUDGET, "power": POWER, "resolution": self.resolution}
        record = {"notes": self.notes, "seed": self.seed, "versions": self.versions}
        return {"verdict": self.verdict} | rates | {"cases": cases} | record

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(
            {"case": case.name, "verdict": case.verdict, "quantity": quantity.name} | quantity.to_dict()
            for case in self.cases
            for quantity in case.posterior.quantities
        )

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.validation.posterior.pictures import pictures

        return pictures(self)

    def _headline(self) -> str:
        cases = [case for case in self.cases if case.verdict == self.verdict]
        if self.verdict == "pass":
            what = "posterior and Bayes factor agree" if cases[0].evidence else "draws agree"
            where = f"for {cases[0].name}" if len(cases) == 1 else f"in all {len(cases)} cases"
            return f"PASS: {where}, the {what} with the reference."
        share = f" in {len(cases)} of {len(self.cases)} cases" if len(self.cases) > 1 else ""
        trouble = (cases[0].findings or cases[0].doubts)[0]
        return f"{self.verdict.upper()}{share}: for {cases[0].name}, {trouble}."

    def _ruled_out(self) -> str:
        size = rounded_up(self.resolution)
        errors = [f"any parameter's mean off by {size:g} sd", f"any sd off by {percent(size)}"]
        if factors := sorted(case.evidence.resolution for case in self.cases if case.evidence):
            median, most = (percent(rounded_up(factors[i])) for i in (len(factors) // 2, -1))
            by_case = f" in the median case ({most} in the worst)" * (median != most)
            errors.append(f"a Bayes factor off by {median}{by_case}")
        return f"With {POWER:.0%} power, this rules out {', '.join(errors[:-1])} and {errors[-1]}."


def _troubles(case: CaseCheck, *, after_headline: bool) -> str | None:
    more = len(case.findings) - MOST_FINDINGS
    listed = [*case.findings[:MOST_FINDINGS], *[counted(more, "more finding")] * (more > 0), *case.doubts]
    if after_headline:  # it gave the first
        return f"Also, {'; '.join(listed[1:])}." if listed[1:] else None
    return f"For {case.name}: {'; '.join(listed)}."


def _case_table(cases: tuple[CaseCheck, ...]) -> Table:
    columns = ["case", "verdict", "draws", "ESS", "R-hat", "divergent", "resolution"]
    rows = []
    for case in cases:
        check = case.posterior
        mixing = [f"{check.draws:,}", f"{check.ess:,.0f}", f"{check.rhat:.3f}", f"{check.divergences:,}"]
        rows.append([case.name, check.verdict, *mixing, percent(rounded_up(check.resolution))])
    return Table("Posteriors", columns, rows)


def _quantity_table(check: PosteriorCheck) -> Table:
    title = f"{counted(check.draws, 'draw')}, {check.divergences:,} divergent"
    shown = list(check.quantities)
    if len(shown) > MOST_QUANTITIES:
        shown = sorted(shown, key=lambda quantity: quantity.p_values.min())[:MOST_QUANTITIES]
        title += f"; the {MOST_QUANTITIES} of {len(check.quantities)} quantities furthest from the reference"
    rows = [
        [
            quantity.name,
            *(
                to_precision(getattr(quantity, key), quantity.exact_sd)
                for key in ("mean", "exact_mean", "sd", "exact_sd")
            ),
            f"{quantity.ess[LOCATION]:,.0f}",
            f"{quantity.rhat:.3f}",
            f"{np.abs(quantity.t).max():.1f}",
            "FAIL" if quantity.finding else "ok",
        ]
        for quantity in shown
    ]
    return Table(
        title, ["quantity", "mean", "exact", "sd", "exact", "ESS", "R-hat", "worst |t|", "tests"], rows
    )


def _evidence_table(cases: tuple[CaseCheck, ...]) -> Table:
    rows = [
        [
            case.name,
            check.verdict,
            f"{check.estimate:.4f}",
            f"{check.standard_error:.4f}",
            f"{check.exact:.4f}",
            check.no_savage_dickey or f"{check.savage_dickey:.2f}",
        ]
        for case in cases
        if (check := case.evidence)
    ]
    title = (
        "Bayes factors, as log BF10. ArviZ's Savage-Dickey ratio is a kernel density, so it is shown only "
        "for one parameter whose fair value is well inside the draws."
    )
    return Table(title, ["case", "verdict", "bridge", "± se", "exact", "Savage-Dickey"], rows)
