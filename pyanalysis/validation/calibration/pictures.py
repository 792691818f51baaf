"""Pictures of a simulation-based calibration."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.stats import binom

from pyanalysis.core.results import Chart, Mark, Series
from pyanalysis.core.words import counted
from pyanalysis.report.plots.canvas import BLUE, GREY, INK, ORANGE, PALE_GREEN, Picture
from pyanalysis.report.plots.chart import draw_chart
from pyanalysis.report.plots.labels import literal, number_ticks, shortened
from pyanalysis.stats.rank_limits import ecdf_band
from pyanalysis.validation.calibration.bayes_factors import BayesFactorCheck
from pyanalysis.validation.calibration.rank_tests import SHARES, QuantityRanks

if TYPE_CHECKING:
    from pyanalysis.validation.calibration.result import Calibration

MOST_IN_FULL, MOST_BEHIND = 3, 50
RANK_BINS, PROBABILITY_BINS = 20, 10
RANK = "Rank of the truth among the draws"


def pictures(result: Calibration) -> Iterator[Picture]:
    fitted = [quantity for quantity in result.check.quantities if quantity.fits]
    ranked = sorted(fitted, key=lambda quantity: (not quantity.fault, -quantity.surprise))
    if ranked:
        worst, *others = ranked
        picture = _ecdf_difference(worst, others[:MOST_BEHIND], result.check.lost)
        if result.tolerance:
            picture.caption += (
                " The band allows no error at all, so a curve within the tolerance may leave it."
            )
        yield picture
        yield draw_chart(_histogram(worst))
        for quantity in others[: MOST_IN_FULL - 1]:
            if quantity.fault:
                yield _ecdf_difference(quantity, (), result.check.lost)
    if result.bayes_factors:
        yield _reliability(result.bayes_factors)


def _ecdf_difference(quantity: QuantityRanks, others: Sequence[QuantityRanks], lost: int) -> Picture:
    caption = (
        "A correct model's whole curve stays inside the band. A hump means that the posterior is too high "
        "and a dip too low. A hump and then a dip means too narrow, and the reverse too wide."
    )
    if quantity.fault and "shape" not in quantity.failed_tests():
        caption += " This one stays inside, but fails a sharper test of its shift or width."
    if lost:
        caption += f" It leaves out {counted(lost, 'lost fit')}, which the verdict allows for."
    name = shortened(quantity.name)
    picture = Picture(f"Are the ranks of {name} uniform?", RANK, "ECDF − uniform", caption)
    ax, x = picture.ax, np.append(0, SHARES)
    colour = ORANGE if quantity.fault else BLUE
    ax.plot(x, np.append(0, quantity.ecdf_difference), color=colour, label=literal(name), zorder=3)
    for i, other in enumerate(others):
        label = "" if i else counted(len(others), "other")
        ax.plot(x, np.append(0, other.ecdf_difference), color=GREY, lw=0.7, alpha=0.6, label=label)
    low, high = (
        np.append(0, end / quantity.fits - SHARES) for end in ecdf_band(quantity.fits, quantity.alpha)
    )
    ax.fill_between(x, low, high, fc=PALE_GREEN, lw=0, label="What chance allows")
    ax.axhline(0, color=INK, lw=1, ls="--")
    number_ticks(ax.xaxis, percent=True)
    number_ticks(ax.yaxis, percent=True)
    picture.add_key()
    return picture


def _histogram(quantity: QuantityRanks) -> Chart:
    centres = (np.arange(RANK_BINS) + 0.5) / RANK_BINS
    return Chart(
        f"The ranks of {shortened(quantity.name)}",
        RANK,
        "Fits",
        [Series("Seen", centres, quantity.counts.reshape(RANK_BINS, -1).sum(axis=1), "bars")],
        marks=[Mark("Expected", y=quantity.fits / RANK_BINS)],
        percent_x=True,
        caption=f"{counted(quantity.fits, 'fit')}. A correct model gives a flat top, apart from noise.",
    )


def _reliability(check: BayesFactorCheck) -> Picture:
    known = np.isfinite(check.probabilities)
    said, biased = check.probabilities[known], check.biased[known]
    group = np.minimum(said * PROBABILITY_BINS, PROBABILITY_BINS - 1).astype(int)
    groups, sizes = np.unique(group, return_counts=True)
    expected, seen = (np.bincount(group, weights)[groups] / sizes for weights in (said, biased))
    low, high = np.array(binom.interval(1 - check.budget / PROBABILITY_BINS, sizes, expected)) / sizes
    caption = (
        f"{counted(said.size, 'data set')}, each fair or biased by the toss of a coin, grouped by what the "
        "Bayes factor said. The verdict pools the groups, so it can see an error that no one group shows."
    )
    title, x_label = "Do the Bayes factors come true?", "Probability of bias, by the Bayes factor"
    picture = Picture(title, x_label, "Share that were biased", caption)
    ax = picture.ax
    ax.plot(expected, seen, "o", color=ORANGE if check.findings else BLUE, label="Seen", zorder=3)
    ax.plot([0, 1], [0, 1], color=INK, lw=1, ls="--", label="Calibrated", zorder=2.5)
    ax.vlines(expected, low, high, PALE_GREEN, lw=9, label="What chance allows")
    number_ticks(ax.xaxis, percent=True)
    number_ticks(ax.yaxis, percent=True)
    picture.add_key()
    return picture
