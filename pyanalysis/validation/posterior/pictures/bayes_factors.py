"""Estimated against exact Bayes factors."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.report.plots.canvas import GREY, INK, PALE_GREEN, Picture
from pyanalysis.report.plots.labels import number_ticks
from pyanalysis.report.plots.rows import row_picture, verdict_points

if TYPE_CHECKING:
    from pyanalysis.validation.posterior.result import CaseCheck

MOST_TICKS = 6


def of_case(case: CaseCheck) -> Iterator[Picture]:
    if not (check := case.evidence) or not np.isfinite([check.estimate, check.allowed]).all():
        return
    caption = f"The exact log BF10 is {check.exact:.4f}, and bridge sampling gives {check.estimate:.4f}."
    picture = row_picture("The Bayes factor", ["Bridge sampling"], "Estimated − exact log BF10", caption)
    ax = picture.ax
    verdict_points(ax, [check.estimate - check.exact], [0], [check.verdict])
    ax.axvline(0, color=INK, ls="--", lw=1, label="Exact")
    ax.axvspan(-check.allowed, check.allowed, color=PALE_GREEN, lw=0, zorder=0, label="What chance allows")
    ax.margins(x=0.15)
    number_ticks(ax.xaxis, most=5)
    picture.add_key()
    yield picture


def of_cases(cases: Sequence[CaseCheck]) -> Iterator[Picture]:
    checks = [case.evidence for case in cases if case.evidence and np.isfinite(case.evidence.estimate)]
    if not checks:
        return
    exact, estimate = np.array([(check.exact, check.estimate) for check in checks]).T
    caption = (
        "One mark a case, on scales that are squeezed away from zero. The largest error in a log is "
        f"{np.abs(estimate - exact).max():.2g}."
    )
    picture = Picture(
        "Estimated against exact Bayes factors", "Exact log BF10", "By bridge sampling", caption
    )
    ax, ends = picture.ax, [exact.min(), exact.max()]
    ax.set_xscale("symlog", linthresh=1)
    ax.set_yscale("symlog", linthresh=1)
    verdict_points(ax, exact, estimate, [check.verdict for check in checks], size=4.5)
    ax.plot(ends, ends, color=GREY, ls="--", lw=1, label="Equal")
    for axis in ax.xaxis, ax.yaxis:
        ticks = axis.get_majorticklocs()
        step = math.ceil(len(ticks) / MOST_TICKS)
        axis.set_ticks(ticks[np.abs(ticks).argmin() % step :: step])  # thinned, keeping zero
        number_ticks(axis)
    picture.add_key()
    yield picture
