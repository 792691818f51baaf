"""Pictures of one die, or of a bag."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

import numpy as np

from pyanalysis.core.results import Chart, Mark, Series
from pyanalysis.core.words import counted, percent
from pyanalysis.counts.outcomes import UNNAMED
from pyanalysis.fairness import wording
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.evidence_pictures import evidence_so_far, ranking
from pyanalysis.report.plots.canvas import BLUE, GREEN, ORANGE, PALE_GREEN, Picture
from pyanalysis.report.plots.chart import CROWDED, draw_chart
from pyanalysis.report.plots.densities import grid_for, prior_density, shaded_density
from pyanalysis.report.plots.labels import name_ticks, number_ticks, shortened

if TYPE_CHECKING:
    from pyanalysis.fairness.dice.result import DiceResult

MOST_DICE_IN_FULL = 4


def pictures(result: DiceResult) -> Iterator[Picture]:
    if not (drawn := [die for die in result.ranked if not die.sightings]):
        return  # proof has no place on a scale of evidence
    if len(result.dice) > 1:
        yield from ranking(drawn, "die", "dice")
        yield from map(_faces, drawn[:MOST_DICE_IN_FULL])
        return
    (die,) = result.dice
    yield _faces(die)
    yield from evidence_so_far(die, die.history(), "rolls")
    if die.rolls:
        yield from map(draw_chart, (*_shape(die), *_targets(die), *_unevenness(die)))


def _faces(die: Die) -> Picture:
    # The intervals for all faces together can cross the tolerance on a fair die, so show the verdict's own.
    faces = die.faces_alone if die.within_tolerance else die.faces_together
    fair, (low, high), seen, band = faces.fair, faces.intervals.T, faces.seen, die.bands[0]
    is_even = _is_even(die)
    if not is_even:  # Unequal shares have one tolerance only as parts of themselves.
        band = die.bands[fair.argmin()] / fair.min() - 1
        low, high, seen, fair = (values / faces.fair - 1 for values in (low, high, seen, fair))

    subject = "The die" if die.name == UNNAMED else shortened(die.name)
    title = f"{subject}, after {counted(die.rolls, 'roll')}: {wording.verdict_cell(die)}"
    y_label = "Share of the rolls" if is_even else "More or less often than fair"
    picture = Picture(title, "Face", y_label, _faces_caption(die))
    ax, x = picture.ax, np.arange(fair.size)
    is_biased = die.verdict == "biased"
    too_high, too_low = is_biased & (low > fair), is_biased & (high < fair)
    size = 0.45 if x.size > CROWDED else 1
    for chosen, label, colour, marker in (
        (~too_high & ~too_low, "Seen, and could be", BLUE, "o"),
        (too_high, "Too often", ORANGE, "^"),
        (too_low, "Too seldom", ORANGE, "v"),
    ):
        if chosen.any():
            ax.vlines(x[chosen], low[chosen], high[chosen], colour, lw=2.2 * size, alpha=0.6)
            width = 7 * size if marker == "o" else 5 + 4 * size
            ax.plot(x[chosen], seen[chosen], marker, color=colour, ms=width, label=label, zorder=3)
    ax.axhline(fair[0], color=GREEN, lw=1.2, ls="--", label="Fair", zorder=1)
    ax.axhspan(*band, color=PALE_GREEN, lw=0, zorder=0, label=f"Within {percent(die.rule.tolerance or 0, 4)}")
    ax.set_xlim(-0.6 / size, x.size - 1 + 0.6 / size)
    name_ticks(ax.xaxis, die.data.faces)
    number_ticks(ax.yaxis, percent=True)
    picture.add_key()
    return picture


def _faces_caption(die: Die) -> str:
    if die.within_tolerance:
        lines = "Each line is where that face's true share could be, and every one lies inside the tolerance."
        if die.verdict == "biased":
            return f"{lines} So the bias is small, though the faces together prove that it is there."
        return f"{lines} Intervals for all faces at once are wider, and the verdict does not need them."
    lines = (
        "The lines are where the true shares could be, all at once, with "
        f"{wording.sure(die.rule)} confidence."
    )
    if die.verdict == "biased":
        return f"{lines} The verdict weighs the faces together, so it can convict before any one stands out."
    return f"{lines} More rolls shorten them. It takes lines that fit inside the tolerance to say fair."


def _shape(die: Die) -> Iterator[Chart]:
    if not _is_even(die):
        faces, shares = _names(die), die.faces_together
        series = [Series("Seen", faces, shares.seen, "bars"), Series("Fair", faces, shares.fair, "points")]
        yield Chart("The rolls beside the fair shares", "Face", "Share of the rolls", series, percent_y=True)


def _targets(die: Die) -> Iterator[Chart]:
    if targets := die.targets:
        gap, (low, high) = 100 * (targets.seen - targets.fair), 100 * (targets.intervals.T - targets.fair)
        style: Literal["line", "points"] = "line" if gap.size > CROWDED else "points"
        yield Chart(
            "What it means in play",
            "Roll this or higher",
            "Percentage points from fair",
            [Series("Seen, and could be", _names(die)[1:], gap, style, low, high)],
            marks=[Mark("Fair", y=0)],
            caption="How much more or less often each target is met than with a fair die. Each interval "
            "holds for its own target, so one of many can miss by luck.",
        )


def _unevenness(die: Die) -> Iterator[Chart]:
    if die.softmax:
        sigma = die.softmax.margins["sigma"]
        after = shaded_density("After the rolls, 95% shaded", sigma, grid_for(sigma, 0), sigma.hdi(0.95))
        yield Chart(
            "How uneven could the faces be?",
            "σ: how far a typical face is from its fair share",
            "Density",
            [after, prior_density("Before the rolls", die.softmax.prior_sigma, after)],
            percent_x=True,
            caption="The softmax model's prior and posterior. A perfect die has σ = 0. The verdict does not "
            "rest on this model.",
        )


def _is_even(die: Die) -> bool:
    return bool(np.ptp(die.rule.shares) == 0)


def _names(die: Die) -> list[str]:
    return [str(face) for face in die.data.faces]
