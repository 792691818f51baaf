"""`exact`: the posterior and the Bayes factor, with no MCMC."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from pyanalysis.core.options import Number, proportion
from pyanalysis.core.results import Description, Table, versions
from pyanalysis.core.words import odds, percent, to_precision
from pyanalysis.counts import Source
from pyanalysis.models.cases import Case, load_case
from pyanalysis.reference.margin import Interval, Posterior
from pyanalysis.report.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture


@dataclass(frozen=True)
class Summary:
    mean: float
    sd: float
    hdi: list[Interval]
    """Two intervals where the density is U-shaped."""
    central: Interval


@dataclass(frozen=True, repr=False)
class Exact(Result):
    case: Case = field(compare=False)
    level: float
    parameters: dict[str, Summary]
    versions: dict[str, str]

    @property
    def posterior(self) -> Posterior:
        """Each parameter's density, CDF and quantiles as `margins[name]`, and independent `draw`s."""
        return self.case.posterior

    @property
    def log_bf10(self) -> float:
        return self.posterior.log_bf10

    def describe(self) -> Description:
        def span(interval: Interval, sd: float) -> str:
            return " to ".join(to_precision(end, sd) for end in interval)

        rows = [
            [
                name,
                to_precision(it.mean, it.sd),
                to_precision(it.sd, it.sd),
                " and ".join(span(interval, it.sd) for interval in it.hdi),
                span(it.central, it.sd),
            ]
            for name, it in self.parameters.items()
        ]
        level = percent(self.level, 4)
        columns = ["parameter", "mean", "sd", f"{level} highest density", f"{level} central"]
        headline = (
            f"For {self.case.name}, the Bayes factor is {odds(self.log_bf10)} (log BF10 {self.log_bf10:.6f})."
        )
        key = (
            "The Bayes factor weighs this model, with its prior, against exact fairness. Another prior "
            "gives another factor: for a verdict, run dice or rate."
        )
        return Description(
            headline, [f"Read {self.case.summary}.", Table("Exact posterior", columns, rows), key]
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "case": self.case.name,
            "log_bf10": self.log_bf10,
            "log_marginal": self.posterior.log_marginal,
            "level": self.level,
            "parameters": {name: asdict(summary) for name, summary in self.parameters.items()},
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame.from_dict(self.to_dict()["parameters"], orient="index")

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.validation.exact.pictures import pictures

        return pictures(self)


def exact(model: str, data: Source, *, level: Number = 0.95, **options: Any) -> Exact:
    """The exact posterior and Bayes factor.

    `options` are the model's (`prior`, `fair`, `scale`, `stopping`) and its reader's (`column`, ...).
    """
    mass = proportion(level, "--level")
    case = load_case(model, data, **options)
    parameters = {
        name: Summary(margin.mean(), margin.std(), margin.hdi(mass), margin.central_interval(mass))
        for name, margin in case.posterior.margins.items()
    }
    return Exact(case, mass, parameters, versions())
