"""The result of `evidence`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.results import Block, Chart, Description, Mark, Series, Table
from pyanalysis.core.verdicts import Verdict, verdict_of
from pyanalysis.core.words import from_log, percent
from pyanalysis.report.result import Result
from pyanalysis.validation.evidence.bridge_sampling import MarginalLikelihood
from pyanalysis.validation.evidence.widths import Width

if TYPE_CHECKING:
    import pandas as pd

_CHANGES = {"width": "stretched by ½ and 2", "power": "to the powers 2 and ½"}


@dataclass(frozen=True, repr=False)
class Evidence(Result):
    models: tuple[MarginalLikelihood, ...]
    widths: Sequence[Sequence[Width]]
    """For each model."""
    shared_doubts: Sequence[str]

    @property
    def verdict(self) -> Verdict:
        """A pass says that the figures can be trusted, whichever model they favour."""
        return verdict_of((), self.doubts)

    @property
    def doubts(self) -> list[str]:
        return [
            *(f"for {it.name}, {doubt}" for it in self.models for doubt in it.doubts),
            *self.shared_doubts,
        ]

    @property
    def seed(self) -> int:
        return self.models[0].seed

    @property
    def versions(self) -> dict[str, str]:
        return self.models[0].versions

    @property
    def probabilities(self) -> list[float]:
        """If the models were equally likely beforehand."""
        logs = np.array([model.log_marginal for model in self.models])
        return np.exp(logs - np.logaddexp.reduce(logs)).tolist()

    def log_bayes_factor(self, model: int, against: int) -> tuple[float, float]:
        """With its standard error. The models count from 0."""
        one, other = self.models[model], self.models[against]
        return one.log_marginal - other.log_marginal, math.hypot(one.standard_error, other.standard_error) * (
            model != against
        )

    def describe(self) -> Description:
        if self.doubts:
            first, *others = self.doubts
            rough = [
                [it.name, f"{it.log_marginal:.2f}", "in doubt" if it.doubts else f"{it.standard_error:.3f}"]
                for it in self.models
            ]
            table = Table("No Bayes factor is given.", ["program", "log marginal likelihood", "± se"], rough)
            return Description(f"INCONCLUSIVE: {first}.", [*(f"Also, {doubt}." for doubt in others), table])
        blocks: list[Block] = [self._table(), *(note for model in self.models for note in model.notes)]
        if any(self.widths):
            blocks += [self._width_table(), self._chart()]
        return Description(self._headline(), blocks)

    def to_dict(self) -> dict[str, Any]:
        models = [
            row
            | {"doubts": list(model.doubts), "notes": list(model.notes), "priors": list(map(asdict, widths))}
            for row, model, widths in zip(self._rows(), self.models, self.widths, strict=True)
        ]
        return {
            "verdict": self.verdict,
            "doubts": self.doubts,
            "models": models,
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self._rows())

    @property
    def _order(self) -> list[int]:
        return sorted(range(len(self.models)), key=lambda i: -self.models[i].log_marginal)

    def _rows(self) -> list[dict[str, Any]]:
        """Each Bayes factor is against the best model."""
        return [
            {key: getattr(model, key) for key in ("name", "log_marginal", "standard_error", "log_prior_mass")}
            | dict(
                zip(
                    ("log_bayes_factor", "log_bayes_factor_error"),
                    self.log_bayes_factor(i, self._order[0]),
                    strict=True,
                )
            )
            | {"probability": self.probabilities[i]}
            for i, model in enumerate(self.models)
        ]

    def _headline(self) -> str:
        if len(self.models) == 1:
            return self.models[0].describe().headline
        best, second = self._order[:2]
        (factor, error), one, other = (
            self.log_bayes_factor(best, second),
            self.models[best].name,
            self.models[second].name,
        )
        if factor < 2 * error:
            return (
                f"The data favour {one} and {other} equally, to within "
                f"{percent(math.expm1(factor + 2 * error))}."
            )
        return (
            f"The data favour {one} over {other} by a factor of {from_log(factor)}, give or take "
            f"{percent(math.expm1(error), 1)}."
        )

    def _table(self) -> Table:
        rows = [
            [
                row["name"],
                f"{row['log_marginal']:.3f}",
                f"{row['standard_error']:.3f}",
                from_log(row["log_bayes_factor"]),
                percent(math.expm1(row["log_bayes_factor_error"]), 1) if i != self._order[0] else "–",
                percent(row["probability"]) if row["probability"] > 1e-6 else "0%",
            ]
            for i in self._order
            for row in [self._rows()[i]]
        ]
        title = (
            "Bayes factors are against the best. Probabilities take the programs as equally likely "
            "beforehand."
        )
        return Table(title, ["program", "log marginal", "± se", "Bayes factor", "± se", "probability"], rows)

    def _width_table(self) -> Table:
        def times(change: float) -> str:
            return "–" if math.isnan(change) else from_log(change)

        rows = [
            [model.name, width.parameter, _CHANGES[width.by], times(width.narrower), times(width.wider)]
            for model, widths in zip(self.models, self.widths, strict=True)
            for width in widths
        ]
        title = "With one prior changed, each factor in that program's favour is multiplied by:"
        title += " (a dash is a change too large to tell from these draws)" * any("–" in row for row in rows)
        return Table(title, ["program", "prior of", "changed", "narrower", "wider"], rows)

    def _chart(self) -> Chart:
        places = [
            (f"{model.name}: {width.parameter}", model.log_marginal, width)
            for model, widths in zip(self.models, self.widths, strict=True)
            for width in widths
        ]
        labels = [label for label, *_ in places]
        series = [
            Series(
                side.capitalize(),
                labels,
                [level + getattr(width, side) for _, level, width in places],
                "points",
            )
            for side in ("narrower", "wider")
        ]
        marks = [Mark(f"{model.name}, as written", y=model.log_marginal) for model in self.models]
        caption = "A point that crosses another program's line reverses the comparison."
        return Chart(
            "Does the answer hang on a prior?",
            "Prior",
            "Log marginal likelihood",
            series,
            marks=marks,
            caption=caption,
        )
