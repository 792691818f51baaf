"""The pictures of a review."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.report.plots.canvas import BLUE, INK, Picture
from pyanalysis.report.plots.labels import number_ticks, shortened
from pyanalysis.validation.draw_pictures import LARGEST, divergences, ranks

if TYPE_CHECKING:
    from pyanalysis.validation.review.result import Review

MOST_ELEMENTS = 500


def pictures(review: Review) -> Iterator[Picture]:
    if review.fit and (troubles := " ".join(review.checks["sampler"].findings)):
        names = sorted(
            review.fit.parameter_names,
            key=lambda name: not re.search(rf" {re.escape(name)} (is|mixes|\()", troubles),
        )
        yield from divergences(review.fit, names)
        yield from ranks(review.fit, names[0])
    for outcome, (real, drawn) in review.predictive.items():
        yield from _predictive(
            outcome, review.reading.replicates[outcome], real.ravel(), drawn.reshape(len(drawn), -1)
        )


def _predictive(outcome: str, replicate: str, real: np.ndarray, drawn: np.ndarray) -> Iterator[Picture]:
    """ArviZ's predictive plot, drawn on our axes so that pyplot keeps no figure."""
    import xarray as xr
    from arviz_plots import PlotCollection, plot_ppc_dist

    shown = np.flatnonzero((np.abs(drawn) < LARGEST).all(axis=0) & np.isfinite(real))
    shown = shown[:: len(shown) // MOST_ELEMENTS + 1]
    if len(shown) < 2 or np.ptp(drawn[:, shown], axis=1).min() == 0 or np.ptp(real[shown]) == 0:
        return
    caption = "Where they part, the model fits badly or the replicate is wrong. It is no part of the verdict."
    picture = Picture(
        f"{shortened(outcome)} among draws of {shortened(replicate)}",
        shortened(outcome),
        "Share at or below",
        caption,
    )
    dimensions, places = ("chain", "draw", "element"), {"element": shown}
    predicted = xr.Dataset(
        {"y": (dimensions, drawn[None, :, shown])}, {"chain": [0], "draw": range(len(drawn))} | places
    )
    observed = xr.Dataset({"y": ("element", real[shown].astype(float))}, places)
    axes = xr.Dataset({"figure": np.array(picture, dtype=object), "plot": np.array(picture.ax, dtype=object)})
    samples = predicted.stack(sample=("chain", "draw"))
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        plot_ppc_dist(
            xr.DataTree.from_dict({"posterior_predictive": predicted, "observed_data": observed}),
            kind="ecdf",
            num_samples=len(drawn),
            plot_collection=PlotCollection(
                samples, xr.DataTree(axes), aes={"overlay_ppc": ["sample"]}, backend="matplotlib"
            ),
            visuals={"title": False, "remove_axis": False},
        )
    *replicates, data = picture.ax.lines
    for number, line in enumerate(replicates):
        line.set(color=BLUE, alpha=0.3, linewidth=0.8, label="Replicates" if number == 0 else "")
    data.set(color=INK, linewidth=1.8, label="Data")
    number_ticks(picture.ax.xaxis, most=5)
    number_ticks(picture.ax.yaxis, percent=True)
    picture.add_key()
    yield picture
