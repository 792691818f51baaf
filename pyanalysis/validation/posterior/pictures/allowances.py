"""Each test's error as a multiple of what chance allows it, so that 1 is the line between pass and fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from pyanalysis.report.plots.canvas import COLOURS, INK, PALE_GREEN, Picture
from pyanalysis.report.plots.rows import row_picture, verdict_points
from pyanalysis.validation.posterior import PosteriorCheck
from pyanalysis.validation.posterior.judging.quantity import QuantityCheck
from pyanalysis.validation.posterior.scoring.scores import TESTS

if TYPE_CHECKING:
    from pyanalysis.validation.posterior.result import CaseCheck

MOST_QUANTITIES, MOST_CASES = 12, 60
FARTHEST = 100
X_LABEL = "Error ÷ what chance allows"
TEST_MARKERS = ("o", "s", "<", ">", "D")


def of_quantities(check: PosteriorCheck) -> Iterator[Picture]:
    if not check.quantities:
        return
    ranked = sorted(check.tested, key=lambda quantity: -_used(quantity).max())
    shown = ranked[:MOST_QUANTITIES]
    title = (
        "Every test" if shown == ranked else f"Tests of the {len(shown)} worst of {len(ranked)} quantities"
    )
    caption = "Five tests a quantity. One mark past the dashed line rules out a pass."
    used = np.array([_used(quantity) for quantity in shown])
    if check.verdict != "pass" and used.max() <= 1:
        caption += " None is past it here: the trouble is the one named in the verdict."
    picture = row_picture(title, [quantity.name for quantity in shown], X_LABEL, caption)
    for test, values, marker, colour in zip(TESTS, used.T, TEST_MARKERS, COLOURS, strict=False):
        picture.ax.plot(values, range(len(shown)), marker, color=colour, alpha=0.85, label=test.capitalize())
    _limit(picture.ax, used.max())
    picture.add_key()
    yield picture


def of_cases(cases: Sequence[CaseCheck]) -> Picture:
    shown = worst_first(cases)[:MOST_CASES]
    title = f"All {len(cases)} cases" if len(shown) == len(cases) else f"The worst {len(shown)} cases"
    caption = "Each case's worst test, of its posterior or its Bayes factor. Past the dashed line, it fails."
    used = np.array([_most_used(case) for case in shown])
    if any(case.verdict != "pass" and not share > 1 for case, share in zip(shown, used, strict=True)):
        caption += " A case can also fall short for a reason that no test measures, given under the numbers."
    picture = row_picture(title, [case.name for case in shown], X_LABEL, caption, longest=40)
    verdict_points(picture.ax, used, range(len(shown)), [case.verdict for case in shown], size=5)
    _limit(picture.ax, used.max())
    picture.add_key()
    return picture


def worst_first(cases: Sequence[CaseCheck]) -> list[CaseCheck]:
    return sorted(cases, key=lambda case: (case.verdict != "fail", case.verdict == "pass", -_most_used(case)))


def _used(quantity: QuantityCheck) -> np.ndarray:
    return np.asarray(np.fmin(quantity.excess, FARTHEST))


def _most_used(case: CaseCheck) -> float:
    used = [_used(quantity).max() for quantity in case.posterior.tested]
    if evidence := case.evidence:
        used.append(np.fmin(abs(evidence.estimate - evidence.exact) / evidence.allowed, FARTHEST))
    return float(max(used, default=0))


def _limit(ax: Axes, largest: float) -> None:
    """The allowed stretch keeps its room, however far the worst error lies beyond it."""
    ax.axvspan(0, 1, color=PALE_GREEN, lw=0, zorder=0)
    ax.axvline(1, color=INK, ls="--", lw=1, label="Limit")
    ax.set_xscale("symlog", linthresh=1, linscale=0.8)
    end = 1.3 * max(largest, 1)
    ticks = [tick for tick in ((0, 0.5, 1, 2, 5) if end < 10 else (0, 1, 3, 10, 30, 100)) if tick <= end]
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.minorticks_off()
    ax.set_xlim(-0.05, end)
