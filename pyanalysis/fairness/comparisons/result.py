"""What `versus` returns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.results import Chart, Description, Mark, Series, versions
from pyanalysis.counts import Face
from pyanalysis.fairness.answer import Answer
from pyanalysis.fairness.comparisons.pair import Pair, Verdict
from pyanalysis.fairness.comparisons.words import describe_versus
from pyanalysis.fairness.wording import sure
from pyanalysis.reference.numerics import Floats

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture

MOST_FACES = 20


@dataclass(frozen=True, eq=False, repr=False)
class VersusResult(Answer):
    names: tuple[str, str]
    faces: tuple[Face, ...]
    pair: Pair
    streaky: tuple[str, ...]
    """The names of those whose outcomes depend on the one before."""
    summary: str
    """What was read."""
    versions: dict[str, str] = field(default_factory=versions)

    @property
    def verdict(self) -> Verdict:
        """A proven difference wins, however small."""
        if self.pair.is_different:
            return "different"
        return "same" if self.pair.within_tolerance and not self.streaky else "undecided"

    @property
    def log_evidence(self) -> float:
        return float(self.pair.log_evidence)

    @cached_property
    def clearest_first(self) -> np.ndarray:
        """The outcomes' positions, by how far apart their shares are in standard errors."""
        if len(self.faces) == 2:
            return np.array([0])
        pooled = (self.pair.counts.sum(axis=0) + 0.5) / (self.pair.totals.sum() + 1)
        gaps = np.nan_to_num(np.abs(self.pair.seen[1] - self.pair.seen[0]))
        return np.argsort(-gaps / np.sqrt(pooled * (1 - pooled)), stable=True)

    @cached_property
    def face_intervals(self) -> dict[int, Floats]:
        """By position, for up to 20 of the clearest outcomes."""
        positions = np.sort(self.clearest_first[:MOST_FACES])
        return dict(zip(positions.tolist(), self.pair.intervals(positions), strict=True))

    @property
    def measure(self) -> str:
        """What `seen`, `difference` and `interval` are of: the rate, the mean roll or the clearest face."""
        if self.pair.values is not None:
            return "mean"
        return "rate" if self.pair.is_rate else f"share of {self.faces[self.clearest_first[0]]}"

    @property
    def seen(self) -> Floats:
        pair = self.pair
        return pair.seen[:, self.clearest_first[0]] if pair.values is None else pair.seen @ pair.values

    @property
    def difference(self) -> float:
        """The second less the first."""
        return float(self.seen[1] - self.seen[0])

    @cached_property
    def interval(self) -> tuple[float, float]:
        is_mean = self.pair.values is not None
        low, high = self.pair.mean_interval() if is_mean else self.face_intervals[self.clearest_first[0]]
        return float(low), float(high)

    def describe(self) -> Description:
        return describe_versus(self)

    def to_dict(self) -> dict[str, Any]:
        pair = self.pair
        sets = [
            {"name": name, "trials": int(counts.sum()), "seen": seen}
            | {"counts": dict(zip(self.faces, map(int, counts), strict=True))}
            for name, counts, seen in zip(self.names, pair.counts, self.seen, strict=True)
        ]
        shown = ("verdict", "measure", "difference", "interval", "log_evidence")
        return {name: getattr(self, name) for name in shown} | {
            "within_tolerance": bool(pair.within_tolerance),
            "sets": sets,
            "faces": self._rows(),
            "read": self.summary,
            "tolerance": pair.tolerance,
            "risk": pair.risk,
            "bar": 1 / pair.risk,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        """One row an outcome."""
        import pandas as pd

        return pd.DataFrame(self._rows()).set_index("face")

    def _rows(self) -> list[dict[str, Any]]:
        rows = []
        for position, face in enumerate(self.faces[:1] if self.pair.is_rate else self.faces):
            (a, b), (low, high) = (
                self.pair.seen[:, position],
                self.face_intervals.get(position, (np.nan,) * 2),
            )
            rows.append({"face": face, "a": a, "b": b, "difference": b - a, "low": low, "high": high})
        return rows

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.report.plots.chart import draw_chart

        if not self.pair.totals.all():
            return
        shown = list(self.face_intervals)
        faces, (low, high) = (
            [str(self.faces[i]) for i in shown],
            100 * np.transpose([*self.face_intervals.values()]),
        )
        gaps = 100 * np.diff(self.pair.seen[:, shown], axis=0)[0]
        yield draw_chart(
            Chart(
                "How the two differ",
                "Outcome",
                "Second minus first, in percentage points",
                [Series("Seen, and could be", faces, gaps, "points", low, high)],
                marks=[Mark("No difference", y=0)],
                caption=f"The true differences lie on the lines, with {sure(self.pair)} confidence.",
            )
        )
