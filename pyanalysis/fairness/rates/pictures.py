"""Pictures of one rate, or of several."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.core.results import Chart, Mark, Series, Shade
from pyanalysis.core.words import percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.evidence_pictures import MOST_ROWS, evidence_so_far, ranking
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rates.pity import Pity
from pyanalysis.fairness.rates.pulls import Pulls
from pyanalysis.report.plots.canvas import GREEN, PALE_GREEN, Picture
from pyanalysis.report.plots.chart import draw_chart
from pyanalysis.report.plots.densities import grid_for, prior_density, shaded_density
from pyanalysis.report.plots.labels import number_ticks, shortened
from pyanalysis.report.plots.rows import VERDICT_LOOKS, row_picture, verdict_points

if TYPE_CHECKING:
    from pyanalysis.fairness.rates.result import RateResult

MOST_SETS_IN_FULL = 4


def pictures(result: RateResult) -> Iterator[Picture]:
    ranked = sorted(result.sets, key=lambda drops: drops.rank)
    yield _intervals(ranked[:MOST_ROWS], len(ranked))
    if len(ranked) > 1:
        # A broken guarantee is proof, which has no place on a scale of evidence.
        if finite := [drops for drops in ranked if np.isfinite(drops.log_evidence)]:
            yield from ranking(finite, "data set", "data sets")
    else:
        yield from evidence_so_far(ranked[0], ranked[0].history(), "trials")
    for drops in ranked[:MOST_SETS_IN_FULL]:
        whose = f": {shortened(drops.name)}" if len(ranked) > 1 else ""
        if not isinstance(drops, Pulls):
            yield draw_chart(_belief(drops, whose))
        elif drops.waits is not None and drops.waits.size:
            yield draw_chart(_waits(drops.waits, drops.pity, whose))


def _waits(waits: np.ndarray, pity: Pity, whose: str) -> Chart:
    pulls = np.unique(np.concatenate([waits, waits - 1, np.linspace(0, pity.guarantee, 200).round()]))
    seen = np.searchsorted(np.sort(waits), pulls, side="right") / waits.size
    published = np.interp(pulls, np.append(0, pity.lengths), np.append(0, np.cumsum(pity.wait_chances)))
    return Chart(
        f"How long each success took{whose}",
        "Pulls since the last success",
        "Waits that were over by then",
        [Series("Seen", pulls, seen), Series("As published", pulls, published)],
        marks=[Mark("Guarantee", x=pity.guarantee)],
        percent_y=True,
    )


def _intervals(shown: Sequence[Drops], in_all: int) -> Picture:
    # A data set inside the tolerance shows the interval that proves it, not the wider joint one.
    ends = np.array([drops.interval_alone if drops.within_tolerance else drops.interval for drops in shown])
    fair, seen = np.array([(drops.fair, drops.seen) for drops in shown]).T
    bands = np.array([drops.rule.band(drops.fair) for drops in shown])
    is_shared = np.ptp(fair) == 0
    if not is_shared:
        ends, bands, seen, fair = ends / fair[:, None], bands / fair[:, None], seen / fair, fair / fair

    caption = (
        "The mark is the rate seen. The line is where the true rate could be, with "
        f"{wording.sure(shown[0].rule)} "
        "confidence and no prior."
    )
    if in_all > 1:
        caption += " Each mark's shape is that data set's verdict on its own."
        title = "What each rate could be" + f": the {len(shown)} most suspect" * (in_all > len(shown))
    else:
        title = f"What the rate could be, after {shown[0].successes:,} of {shown[0].trials:,}"
    names = [drops.name if in_all > 1 else "" for drops in shown]
    picture = row_picture(title, names, "Rate" if is_shared else "Rate, as a part of the fair rate", caption)
    ax, rows, verdicts = picture.ax, np.arange(len(shown)), [drops.verdict for drops in shown]
    colours = [VERDICT_LOOKS[verdict]["color"] for verdict in verdicts]
    ax.hlines(rows, ends[:, 0], ends[:, 1], colours, lw=2.2)
    verdict_points(ax, seen, rows, verdicts)
    ax.axvline(fair[0], color=GREEN, ls="--", lw=1.2, label="The fair rate")
    if tolerance := shown[0].rule.tolerance:
        # A one-sided tolerance runs on to 0 or 1, which must not stretch the axis.
        in_view = np.append(ends, fair[0] * np.array([1 - tolerance, 1 + tolerance]))
        slack = 0.05 * np.ptp(in_view)
        ax.set_xlim(in_view.min() - slack, in_view.max() + slack)
        label = f"Within {percent(tolerance, 4)}"
        ax.barh(rows, np.ptp(bands, axis=1), 1, bands[:, 0], color=PALE_GREEN, zorder=0, label=label)
    number_ticks(ax.xaxis, percent=True)
    picture.add_key()
    return picture


def _belief(drops: Drops, whose: str) -> Chart:
    belief, tolerance = drops.belief, drops.rule.tolerance
    grid = grid_for(belief.posterior, drops.fair, drops.seen if drops.trials else drops.fair, most=1)
    posterior = shaded_density(
        f"Posterior, {percent(drops.level, 4)} shaded", belief.posterior, grid, belief.hdi
    )
    likelihood = Series("Likelihood", grid, drops.likelihood(grid))
    prior = prior_density(f"Prior ({belief.prior.name})", belief.prior.beta, posterior)
    low, high = np.clip(drops.rule.band(drops.fair), grid[0], grid[-1])
    caption = "What to believe, if you accept this prior. The verdict does not rest on it"
    if drops.verdict != "biased" and not any(start <= drops.fair <= end for start, end in belief.hdi):
        caption += ", and an accusation takes more than a fair rate outside the shaded part"
    if belief.prior.beta.a == belief.prior.beta.b == 1:
        caption += ". With a flat prior, the posterior lies on the likelihood"
    return Chart(
        f"Prior, likelihood and posterior{whose}",
        "Rate",
        "Density",
        [posterior, likelihood, prior],
        shades=[Shade(f"Within {percent(tolerance, 4)}", low, high)] if tolerance else [],
        marks=[Mark(f"Fair: {percent(drops.fair, 3)}", x=drops.fair)],
        percent_x=True,
        caption=f"{caption}.",
    )
