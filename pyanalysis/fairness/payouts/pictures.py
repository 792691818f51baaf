"""Pictures of a log of spins."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.core.results import Chart, Mark, Series
from pyanalysis.core.words import percent
from pyanalysis.report.plots.canvas import Picture
from pyanalysis.report.plots.chart import draw_chart

if TYPE_CHECKING:
    from pyanalysis.fairness.payouts.result import PayoutResult

POINTS = 400
FIRST_SHOWN = 0.02  # of the log: before that, the return swings too widely to draw


def pictures(result: PayoutResult) -> Iterator[Picture]:
    spins = np.unique(np.linspace(max(1, FIRST_SHOWN * result.spins), result.spins, POINTS).round()).astype(
        int
    )
    so_far = (np.cumsum(result.data.wins) / np.cumsum(result.data.bets))[spins - 1]
    series = [Series("Paid back so far", spins, so_far)]
    caption = "Each jump is a large prize."
    if np.isfinite(result.interval[1]):
        low, high = ([end] for end in result.interval)
        series.append(Series("Could really be", [result.spins], [result.paid_back], "points", low, high))
    else:
        caption += " Without the top prize, the true return could be any amount higher."
    claim = Mark(f"Claimed: {percent(result.rule.fair, 4)}", y=result.rule.fair)
    title = "The return as the spins came in"
    yield draw_chart(
        Chart(title, "Spins so far", "Wins ÷ bets", series, marks=[claim], percent_y=True, caption=caption)
    )
