"""Pictures of a plan."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.core.results import Chart, Mark, Series
from pyanalysis.core.words import percent
from pyanalysis.fairness.plans.scenario import WAYS
from pyanalysis.report.plots.canvas import BLUE, Picture
from pyanalysis.report.plots.chart import draw_chart
from pyanalysis.report.plots.labels import number_ticks, wrapped

if TYPE_CHECKING:
    from pyanalysis.fairness.plans.plan import PlanResult


def pictures(result: PlanResult) -> Iterator[Picture]:
    unit = result.scenario.unit.capitalize()
    rolls, chance = result.power_curve()
    if rolls.size:
        yield draw_chart(
            Chart(
                f"The chance of a verdict of {result.claim}",
                f"{unit} so far",
                "Runs with that verdict",
                [Series("Looking as you go", np.append(0, rolls), np.append(0, chance))],
                marks=[Mark(f"Wanted: {percent(result.power, 3)}", y=result.power)],
                percent_y=True,
                caption=f"From {result.first_verdicts.size:,} simulated runs.",
            )
        )
    yield _ways(result, unit)


def _ways(result: PlanResult, unit: str) -> Picture:
    caption = f"For a chance of {percent(result.power, 3)} {result.scenario.aim}."
    picture = Picture(f"{unit} needed, by how you judge", unit, "", caption)
    rows = range(len(result.needed))
    picture.ax.barh(rows, [rolls or 0 for rolls in result.needed.values()], 0.55, color=BLUE)
    picture.ax.set_yticks(rows, [wrapped(WAYS[way], 22) for way in result.needed])
    for row, rolls in enumerate(result.needed.values()):
        if rolls is None:
            picture.ax.text(0, row, " out of reach", va="center")
    picture.ax.invert_yaxis()
    picture.ax.grid(axis="x")
    number_ticks(picture.ax.xaxis, most=3)
    return picture
