"""The result of `review`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.results import Block, Description
from pyanalysis.core.verdicts import BUDGET, Verdict, verdict_of
from pyanalysis.core.words import listed
from pyanalysis.draws import Draws
from pyanalysis.report.result import Result
from pyanalysis.validation.review.check import Check

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture

CHECKS = ("sampler", "data", "log_lik", "replicates", "simulator", "prior")
CAN_FAIL = ("data", "log_lik", "replicates", "simulator")


@dataclass(frozen=True)
class Reading:
    """What was found in the program's text."""

    outcomes: Sequence[str]
    replicates: Mapping[str, str]
    lines: Mapping[str, Sequence[int]]
    """Of the `prior`, the `likelihood`, and what could be `either`."""

    def in_words(self) -> str:
        outcomes = [
            f"{it} (replicated by {self.replicates[it]})" if it in self.replicates else it
            for it in self.outcomes
        ]
        found = (
            f"The outcome{'s are' if outcomes[1:] else ' is'} {listed(outcomes)}."
            if outcomes
            else "No outcome was found."
        )
        sides = {"prior": "Prior", "likelihood": "Likelihood", "either": "Could be either"}
        return " ".join(
            [
                found,
                *(
                    f"{sides[side]}: line{'s' * (len(it) > 1)} {listed(list(map(str, it)), 12)}."
                    for side, it in self.lines.items()
                    if it
                ),
            ]
        )


@dataclass(frozen=True, repr=False, eq=False)
class Review(Result):
    name: str
    checks: Mapping[str, Check]
    reading: Reading
    fit: Draws | None
    predictive: Mapping[str, tuple[np.ndarray, np.ndarray]]
    """By outcome: its real values, and some replicates as (draw, ...)."""
    seed: int
    versions: dict[str, str]

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    @property
    def findings(self) -> list[str]:
        return self._said("fail")

    @property
    def doubts(self) -> list[str]:
        is_tested = any(self.checks[name].verdict != "skipped" for name in CAN_FAIL)
        return self._said("inconclusive") + ["no check that could find a bug applies"] * (not is_tested)

    def describe(self) -> Description:
        passed = [name for name in CHECKS[:-1] if self.checks[name].verdict == "pass"]
        missed = [name for name in CAN_FAIL if name not in passed]
        headline = f"PASS: no bug was found in {self.name}. Checked: {listed(passed)}."
        headline += f" Not checked: {listed(missed)}." * bool(missed)
        if self.verdict != "pass":
            headline = f"{self.verdict.upper()}: in {self.name}, {(self.findings or self.doubts)[0]}."
        blocks: list[Block] = [self.reading.in_words()]
        for name, check in self.checks.items():
            told = [_sentence(it) for it in (*check.findings, check.summary) if it not in headline]
            blocks += [f"{name} ({check.verdict}): {' '.join(told)}", *check.charts]
        risk = (
            f"A correct program fails this whole review {BUDGET:.1%} of the time at most. The seed was "
            f"{self.seed}."
        )
        return Description(headline, [*blocks, risk])

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "program": self.name,
            "findings": self.findings,
            "doubts": self.doubts,
            "checks": {name: check.to_dict() for name, check in self.checks.items()},
            **vars(self.reading),
            "false_alarm_rate": BUDGET,
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(
            {"check": name} | check.to_dict() | {"findings": "; ".join(check.findings)}
            for name, check in self.checks.items()
        )

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.validation.review.pictures import pictures

        return pictures(self)

    def _said(self, verdict: Verdict) -> list[str]:
        return [
            finding
            for check in self.checks.values()
            if check.verdict == verdict
            for finding in check.findings
        ]


def _sentence(text: str) -> str:
    """One that starts with a variable's name keeps that name's case."""
    first = text.partition(" ")[0]
    is_word = first in (
        "the",
        "no",
        "each",
        "over",
        "all",
        "give",
        "only",
        "it",
        "not",
        "an",
        "as",
        "this",
        "of",
    )
    return (text[0].upper() + text[1:] if is_word else text).removesuffix(".") + "."
