"""The evidence against fair, for dice and rates alike: as it came in, and ranked."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, NullLocator

from pyanalysis.core.words import counted, from_log, odds
from pyanalysis.fairness.history import History
from pyanalysis.fairness.judged_counts import Judged
from pyanalysis.fairness.rule import Rule
from pyanalysis.report.plots.canvas import BLUE, GREY, ORANGE, Picture
from pyanalysis.report.plots.labels import number_ticks
from pyanalysis.report.plots.rows import row_picture, verdict_points

MOST_ROWS = 20
DECADE = math.log(10)
LEAST_P_VALUE = 1e-12
ODDS = "Odds, biased : fair"


def evidence_so_far(judged: Judged, history: History | None, noun: str) -> Iterator[Picture]:
    """Nothing for a planned verdict, which does not rest on this evidence."""
    if history is None or judged.rule.planned or history.rolls.size < 2:
        return
    evidence, bar = history.log_evidence, math.log(history.bar)
    caption = (
        f"It ends at {odds(evidence[-1])}. With fair {noun}, the line seldom reaches the bar, however long "
        "it runs."
    )
    if judged.verdict == "undecided":
        caption += " Staying below the bar is not yet proof of fairness."
    if evidence.max() >= bar > evidence[-1]:
        caption += f" It passed the bar on the way and fell back; the verdict uses all the {noun}."
    picture = Picture(f"The evidence as the {noun} came in", f"{noun.capitalize()} so far", ODDS, caption)
    ax = picture.ax
    ax.axhline(0, color=GREY, lw=0.8)
    ax.plot(history.rolls, evidence, color=BLUE, marker="o", markevery=[-1], label="Evidence")
    ax.axhline(bar, color=ORANGE, ls="--", lw=1.3, label=_bar_label(judged.rule))
    ax.margins(y=0.12)
    ax.axhspan(bar, ax.get_ylim()[1], color=ORANGE, alpha=0.07, lw=0)
    ax.margins(y=0.03)
    low, high = np.array(ax.get_ylim()) / DECADE
    decades = np.asarray(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]).tick_values(low, high))
    _odds_ticks(ax.yaxis, decades[(low <= decades) & (decades <= high)])
    number_ticks(ax.xaxis)
    picture.add_key()
    yield picture


def ranking(all_judged: Sequence[Judged], noun: str, plural: str) -> Iterator[Picture]:
    """The most suspect by name and then, if there are more, all of them."""
    ranked = sorted(all_judged, key=lambda judged: judged.rank)
    top, rule = ranked[:MOST_ROWS], ranked[0].rule
    measure = "p-value" if rule.planned else ODDS
    everyone = counted(len(ranked), noun, plural)
    title = f"The {len(top)} most suspect of {everyone}" if top != ranked else f"The {everyone}, ranked"
    caption = "Only the marks past the dashed line are called biased."
    if rule.among > 1:
        caption += f" It allows for there being {everyone}, of which some will look odd by luck."
    picture = row_picture(title, [judged.name for judged in top], measure, caption)
    verdict_points(picture.ax, _suspicion(top), range(len(top)), [judged.verdict for judged in top])
    picture.ax.axvline(math.log(rule.bar), color=ORANGE, ls="--", lw=1.3, label=_bar_label(rule))
    picture.ax.set_xscale("symlog", linthresh=2 * DECADE)
    _suspicion_ticks(picture.ax.xaxis, top, most=4)
    picture.add_key()
    yield picture

    if top != ranked:
        caption = f"One mark a {noun}. The scale is squeezed at its ends, to hold the clearest cases."
        picture = Picture(f"All {everyone}", "Rank, the most suspect first", measure, caption)
        places, verdicts = range(1, len(ranked) + 1), [judged.verdict for judged in ranked]
        verdict_points(picture.ax, places, _suspicion(ranked), verdicts, size=3.5)
        picture.ax.axhline(math.log(rule.bar), color=ORANGE, ls="--", lw=1.3, label=_bar_label(rule))
        picture.ax.set_yscale("symlog", linthresh=2 * DECADE)
        _suspicion_ticks(picture.ax.yaxis, ranked, most=9)
        picture.add_key()
        yield picture


def _suspicion(ranked: Sequence[Judged]) -> np.ndarray:
    """The log of whatever the verdict holds against the bar."""
    return np.array(
        [
            it.log_evidence if it.p_value is None else -math.log(max(it.p_value, LEAST_P_VALUE))
            for it in ranked
        ]
    )


def _suspicion_ticks(axis: Axis, ranked: Sequence[Judged], most: int) -> None:
    """Round odds on a squeezed scale, from even odds outwards, each a fair way from the last."""
    rule, squeeze = ranked[0].rule, axis.get_transform()
    values = np.append(_suspicion(ranked), [0, math.log(rule.bar)])
    low, high = squeeze.transform([values.min(), values.max()])
    low, high = low - 0.07 * (high - low), high + 0.07 * (high - low)
    candidates = [0, *(sign * m * 10**power for power in range(13) for m in (1, 2, 5) for sign in (1, -1))]
    kept: dict[int, float] = {}
    for decade, place in zip(candidates, squeeze.transform(np.array(candidates) * DECADE), strict=True):
        if low <= place <= high and all(abs(place - other) > (high - low) / most for other in kept.values()):
            kept[decade] = place
    _odds_ticks(axis, np.array(list(kept)), as_p_values=rule.planned)
    axis.axes.autoscale(False)
    start, end = squeeze.inverted().transform([low, high])
    axis.set_view_interval(start, end, ignore=True)


def _odds_ticks(axis: Axis, decades: np.ndarray, *, as_p_values: bool = False) -> None:
    def label(decade: float) -> str:
        if as_p_values:
            return f"{10.0**-decade:g}"
        size = from_log(abs(decade) * DECADE) if abs(decade) < 5 else f"1e{abs(decade):.0f}"
        return f"{size} : 1" if decade >= 0 else f"1 : {size}"

    axis.set_ticks(decades * DECADE, [label(decade) for decade in decades])
    axis.set_minor_locator(NullLocator())


def _bar_label(rule: Rule) -> str:
    return f"Biased below {1 / rule.bar:.2g}" if rule.planned else f"Biased from {rule.bar:,.0f} : 1"
