"""Pictures of an exact posterior."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.core.results import Chart, Mark, Series
from pyanalysis.core.words import percent
from pyanalysis.draws.chains import by_variable
from pyanalysis.report.plots.canvas import Picture
from pyanalysis.report.plots.chart import draw_chart
from pyanalysis.report.plots.densities import grid_for, prior_density, shaded_density
from pyanalysis.validation.variables import element_labels

if TYPE_CHECKING:
    from pyanalysis.validation.exact.exact import Exact


def pictures(result: Exact) -> Iterator[Picture]:
    for variable, names in by_variable(result.parameters).items():
        is_scalar = names == [variable]
        yield draw_chart(_density(result, variable) if is_scalar else _elements(result, variable, names))


def _density(result: Exact, name: str) -> Chart:
    model, data = result.case.model, result.case.data
    margin, prior = result.posterior.margins[name], model.before_data(data).margins[name]
    marks = [Mark("Fair", x=float(fair)) for key, fair in model.fair_parameters(data).items() if key == name]
    grid = grid_for(margin, *(mark.x or 0 for mark in marks), most=float(prior.ppf(1)))
    label = f"Posterior, {percent(result.level, 4)} shaded"
    posterior = shaded_density(label, margin, grid, result.parameters[name].hdi)
    series = [posterior, prior_density("Prior", prior, posterior)]
    return Chart(f"The exact posterior of {name}", name, "Density", series, marks=marks)


def _elements(result: Exact, variable: str, names: Sequence[str]) -> Chart:
    summaries, elements = [result.parameters[name] for name in names], element_labels(names)
    low, high = np.transpose([summary.central for summary in summaries])
    label = f"Mean, with {percent(result.level, 4)} central interval"
    series = [Series(label, elements, [summary.mean for summary in summaries], "points", low, high)]
    marks = []
    if (fair := result.case.model.fair_parameters(result.case.data).get(variable)) is not None:
        if np.ptp(fair):
            series.append(Series("Fair", elements, np.ravel(fair), "points"))
        else:
            marks.append(Mark("Fair", y=float(np.mean(fair))))
    return Chart(
        f"The exact posterior of {variable}", f"Element of {variable}", variable, series, marks=marks
    )
