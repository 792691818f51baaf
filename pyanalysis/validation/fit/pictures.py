"""Pictures of a fit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyanalysis.core.results import Chart, Series
from pyanalysis.draws.chains import by_variable
from pyanalysis.report.plots.canvas import Picture
from pyanalysis.report.plots.chart import draw_chart
from pyanalysis.validation import draw_pictures
from pyanalysis.validation.variables import element_labels

if TYPE_CHECKING:
    from pyanalysis.validation.fit.fit import Fit


def pictures(result: Fit) -> Iterator[Picture]:
    table, margins = result.to_frame(), result.case.posterior.margins
    for variable, names in by_variable(margins).items():
        if names == [variable]:
            margin = margins[variable]
            yield from draw_pictures.over_exact(
                result.draws, variable, margin.cdf, margin.central_interval(0.999)
            )
        else:
            yield draw_chart(_elements(variable, table.loc[names]))
    slowest_first = list(table["ess_bulk"].sort_values().index)
    yield from draw_pictures.ranks(result.draws, slowest_first[0])
    yield from draw_pictures.divergences(result.draws, slowest_first)


def _elements(variable: str, table: pd.DataFrame) -> Chart:
    def series(label: str, mean: np.ndarray, sd: np.ndarray) -> Series:
        return Series(label, element_labels(table.index), mean, "points", mean - sd, mean + sd)

    return Chart(
        f"Stan's {variable} beside the exact one",
        f"Element of {variable}",
        "Mean ± sd",
        [
            series("Draws", table["mean"], table["sd"]),
            series("Exact", table["exact_mean"], table["exact_sd"]),
        ],
    )
