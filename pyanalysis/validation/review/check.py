"""What each of a review's checks gives back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pyanalysis.core.results import Chart, Mark, Series
from pyanalysis.core.verdicts import Verdict, verdict_of
from pyanalysis.stats.bets import Bets

NEVER_GENERATED = "it is never set, or `generated quantities` stops with an error"

type Outcome = Verdict | Literal["skipped"]


@dataclass(frozen=True)
class Check:
    verdict: Outcome
    findings: Sequence[str]
    """What is wrong or in doubt. For the prior, what is worth knowing."""
    summary: str
    """What was tested and what that could have caught, or why nothing was."""
    charts: Sequence[Chart] = ()

    @classmethod
    def of(
        cls, findings: Sequence[str], doubts: Sequence[str], summary: str, charts: Sequence[Chart] = ()
    ) -> "Check":
        return cls(verdict_of(findings, doubts), tuple(findings or doubts), summary, tuple(charts))

    def to_dict(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "findings": list(self.findings), "summary": self.summary}


def skipped(reason: str) -> Check:
    return Check("skipped", (), reason)


def evidence_chart(title: str, counted: str, bets: dict[str, Bets]) -> Chart:
    """Each line is scaled so that its own bar is at 1."""
    series = [
        Series(
            label, np.arange(1, len(it.history) + 1), np.exp(np.clip(np.array(it.history) - it.bar, -25, 200))
        )
        for label, it in bets.items()
    ]
    risk = sum(it.risk for it in bets.values())
    caption = (
        f"For a correct program, a line reaches the bar at most once in {math.floor(1 / risk):,} runs, "
        "however long."
    )
    marks = [Mark("Proof", y=1)]
    return Chart(
        title, counted, "Evidence of a bug, over the bar", series, marks=marks, log_y=True, caption=caption
    )
