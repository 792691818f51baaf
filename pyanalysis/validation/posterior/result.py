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
from pyanalysis.validation.posterior.judging import findings
from pyanalysis.validation.wording import MOST_FINDINGS, MOST_QUANTITIES

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture


@dataclass(frozen=True)
class CaseCheck:
    name: str
    posterior: PosteriorCheck
    evidence: EvidenceCheck | None = None
    poor_reference: tuple[str, ...] = ()
    """What is wrong with the fit that made the reference. A difference could then be its fault."""

    @property
    def parts(self) -> list[PosteriorCheck | EvidenceCheck]:
        return [self.posterior, self.evidence] if self.evidence else [self.posterior]

    @property
    def verdict(self) -> Verdict:
        return "inconclusive" if self.poor_reference else worst(part.verdict for part in self.parts)

    @property
    def findings(self) -> list[str]:
        return [finding for part in self.parts for finding in part.findings if not self.poor_reference]

    @property
    def doubts(self) -> list[str]:
        return [*self.poor_reference, *(doubt for part in self.parts for doubt in part.doubts)]


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    cases: tuple[CaseCheck, ...]
    notes: tuple[str, ...]
    seed: int
    versions: dict[str, str]
    tolerance: float | None = None

    @property
    def verdict(self) -> Verdict:
        return worst(case.verdict for case in self.cases)

    @property
    def resolution(self) -> float:
        """A pass rules out a shift of this many sd, and a width off by this share."""
        return max(case.posterior.resolution for case in self.cases)

    def describe(self) -> Description:
        troubled = [case for case in self.cases if case.verdict != "pass"]
        one = len(self.cases) == 1
        tables = [_quantity_table(self.cases[0].posterior) if one else _case_table(self.cases)]
        tables.append(_evidence_table(self.cases))
        risk = f"The whole run is set to fail a correct sampler {BUDGET:.1%} of the time at most."
        return Description(
            self._headline(),
            [
                *self._size_of_error(),
                f"{self._ruled_out()} {risk}" if self.verdict == "pass" and not self.tolerance else risk,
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
        rates |= {"tolerance": self.tolerance} if self.tolerance else {}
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
        from pyanalysis.validation.posterior.pictures.overview import pictures

        return pictures(self)

    def _headline(self) -> str:
        cases = [case for case in self.cases if case.verdict == self.verdict]
        if self.verdict == "pass":
            what = "posterior and Bayes factor agree" if cases[0].evidence else "draws agree"
            where = f"for {cases[0].name}" if len(cases) == 1 else f"in all {len(cases)} cases"
            within = f", to within {percent(self.tolerance)}" if self.tolerance else ""
            return f"PASS: {where}, the {what} with the reference{within}."
        share = f" in {len(cases)} of {len(self.cases)} cases" if len(self.cases) > 1 else ""
        trouble = (cases[0].findings or cases[0].doubts)[0]
        return f"{self.verdict.upper()}{share}: for {cases[0].name}, {trouble}."

    def _size_of_error(self) -> list[str]:
        parameters = [it for case in self.cases for it in case.posterior.parameters]
        if not (self.tolerance and parameters):
            return []
        shift = findings.shifted(max(parameters, key=lambda it: abs(it.shift)))
        width = findings.widened(max(parameters, key=lambda it: abs(it.width - 1)))
        held = sorted(it.coverage(0.9) for it in parameters)
        span = " to ".join(dict.fromkeys(f"{share:.1%}" for share in (held[0], held[-1])))
        return [f"At worst, {shift}, and {width}. The draws' 90% intervals hold {span} of the posterior."]

    def _ruled_out(self) -> str:
        size = rounded_up(self.resolution)
        errors = [f"a shift of {size:g} sd in any parameter", f"a change of {percent(size)} in its width"]
        if factors := sorted(case.evidence.resolution for case in self.cases if case.evidence):
            median, most = (percent(rounded_up(factors[i])) for i in (len(factors) // 2, -1))
            by_case = f" in the median case ({most} in the worst)" * (median != most)
            errors.append(f"a Bayes factor off by {median}{by_case}")
        unseen = np.max([case.posterior.largest_unseen for case in self.cases], axis=0)
        tail, anywhere = (percent(rounded_up(share)) for share in unseen)
        elsewhere = f", or up to {anywhere} elsewhere" * (tail != anywhere)
        jointly = " The dependence between parameters passed its tests too." * any(
            case.posterior.dependence for case in self.cases
        )
        return (
            f"This rules out {', '.join(errors[:-1])} and {errors[-1]}: each would have been caught "
            f"{POWER:.0%} of the time.{jointly} "
            f"The draws could still lack a region that holds up to {tail} of a parameter's probability in a "
            f"tail{elsewhere}. If that lies far out, their raw mean and sd can be off by more."
        )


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
        diverged = "unknown" if check.divergences is None else f"{check.divergences:,}"
        mixing = [f"{check.draws:,}", f"{check.ess:,.0f}", f"{check.rhat:.3f}", diverged]
        rows.append([case.name, check.verdict, *mixing, percent(rounded_up(check.resolution))])
    return Table("Posteriors", columns, rows)


def _quantity_table(check: PosteriorCheck) -> Table:
    diverged = (
        "with no record of divergences" if check.divergences is None else f"{check.divergences:,} divergent"
    )
    title = f"{counted(check.draws, 'draw')}, {diverged}"
    shown = [*check.quantities, *[it for it in check.suspects if it.joint][:1]]
    if len(shown) > MOST_QUANTITIES:
        shown = sorted(shown, key=lambda quantity: -quantity.excess.max())[:MOST_QUANTITIES]
        title += f"; the {MOST_QUANTITIES} of {len(check.quantities)} quantities furthest from the reference"
    rows = [
        [
            quantity.name,
            *(
                to_precision(getattr(quantity, key), quantity.exact_sd)
                for key in ("mean", "exact_mean", "sd", "exact_sd")
            ),
            f"{quantity.ess.min():,.0f}",
            f"{quantity.rhat:.3f}",
            f"{quantity.excess.max():.2f}",
            "FAIL" if quantity.proved else "in doubt" if quantity.is_suspect else "ok",
        ]
        for quantity in shown
    ]
    title += ". ESS is how many independent draws they are worth, and an error past its limit is suspect."
    return Table(
        title, ["quantity", "mean", "exact", "sd", "exact", "ESS", "R-hat", "error ÷ limit", "tests"], rows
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
        "Log Bayes factors against fair: estimated from the draws by bridge sampling, and exact. "
        "ArviZ's rougher "
        "Savage-Dickey estimate is shown only for one parameter whose fair value is well inside the draws."
    )
    return Table(title, ["case", "verdict", "bridge", "± se", "exact", "Savage-Dickey"], rows)
