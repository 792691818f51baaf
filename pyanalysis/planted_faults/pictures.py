"""Pictures of the planted faults."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from pyanalysis.core.results import Chart, Series
from pyanalysis.report.plots.canvas import BLUE, INK, ORANGE, Picture
from pyanalysis.report.plots.chart import draw_chart
from pyanalysis.report.plots.labels import literal
from pyanalysis.report.plots.rows import row_picture

if TYPE_CHECKING:
    from pyanalysis.planted_faults.result import Audit


def pictures(result: Audit) -> Iterator[Picture]:
    yield _catches(result)
    if result.narrowings:
        yield draw_chart(_power(result))


def _catches(result: Audit) -> Picture:
    rows = [*result.faults, result.false_alarms]
    caption = (
        "The percentage of runs that each rule rejected. It should be 100 for a fault, and 0 in the last "
        "row, which counts false alarms. A dash means that the rule does not test for this. Runs that "
        "pyanalysis called inconclusive, as it does when chains mix badly, are not counted here."
    )
    names = [row.name + " (1 run)" * (row.rates[result.rules[0]].runs == 1) for row in rows]
    picture = row_picture("Which rule catches which fault", names, "", caption, longest=40)
    picture.set_figheight(picture.get_figheight() + 0.04 * len(rows))
    ax = picture.ax
    for y, row in enumerate(rows):
        colour = ORANGE if row is result.false_alarms else BLUE
        shade = LinearSegmentedColormap.from_list("", ["#f4f6f8", colour])
        for x, rule in enumerate(result.rules):
            if rate := row.rates.get(rule):
                ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=shade(float(rate.share)), ec="white"))
            text_colour = "white" if rate and rate.share > 0.7 else INK
            text = _whole_percent(rate.share) if rate else "–"
            ax.text(x, y, text, ha="center", va="center_baseline", fontsize=8, color=text_colour)
    ax.set_xlim(-0.5, len(result.rules) - 0.5)
    ax.set_xticks(range(len(result.rules)), map(literal, result.rules), rotation=90, fontsize=8.5)
    ax.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
    ax.spines["bottom"].set_visible(False)
    ax.grid(False)
    return picture


def _whole_percent(share: float) -> str:
    """Never rounded to none or to all."""
    return f"{np.clip(100 * share, 1, 99) if 0 < share < 1 else 100 * share:.0f}"


def _power(result: Audit) -> Chart:
    sizes, rows = list(result.narrowings), result.narrowings.values()
    ours, *peers = result.rules
    low, high = np.transpose([row.rates[ours].interval for row in rows])

    def shares(rule: str) -> list[float]:
        return [row.rates[rule].share for row in rows]

    return Chart(
        "Power against the size of a fault",
        "How much too small the sd is",
        "Runs rejected",
        [
            Series(ours, sizes, shares(ours), "line", low, high),
            *(Series(it, sizes, shares(it)) for it in peers),
        ],
        percent_x=True,
        percent_y=True,
        caption=f"Every rule saw the same draws. The band is the 95% interval for {ours}.",
    )
