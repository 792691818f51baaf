"""Pictures with one named row for each die, case or quantity."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pyanalysis.report.plots.canvas import BLUE, GOLD, GREEN, ORANGE, Picture
from pyanalysis.report.plots.labels import LONGEST_NAME, literal, shortened

_GOOD, _BAD = {"color": GREEN, "marker": "o"}, {"color": ORANGE, "marker": "X", "markersize": 8}
VERDICT_LOOKS: dict[str, dict[str, Any]] = {
    "fail": _BAD,
    "inconclusive": {"color": GOLD, "marker": "D", "markerfacecolor": "white"},
    "pass": _GOOD,
    "biased": _BAD,
    "undecided": {"color": BLUE, "marker": "D", "markerfacecolor": "white"},
    "fair": _GOOD,
}


def row_picture(
    title: str, names: Sequence[str], x_label: str, caption: str, longest: int = LONGEST_NAME
) -> Picture:
    """Row 0 is at the top."""
    crowded = len(names) > 25
    picture = Picture(title, x_label, "", caption, height=1.7 + len(names) * (0.15 if crowded else 0.19))
    labels = [literal(shortened(name, longest)) for name in names]
    picture.ax.set_yticks(range(len(names)), labels, fontsize=8 if crowded else 9)
    picture.ax.set_ylim(len(names) - 0.3, -0.7)
    picture.ax.tick_params(axis="y", length=0)
    picture.ax.spines["left"].set_visible(False)
    picture.ax.grid(axis="y")
    return picture


def verdict_points(ax: Axes, x: ArrayLike, y: ArrayLike, verdicts: Sequence[str], size: float = 6) -> None:
    """Each verdict in its own shape and colour."""
    for verdict, look in VERDICT_LOOKS.items():
        if (chosen := np.asarray(verdicts) == verdict).any():
            points = np.asarray(x)[chosen], np.asarray(y)[chosen]
            sized: dict[str, Any] = {"markersize": size} | look
            ax.plot(*points, ls="", label=verdict.capitalize(), zorder=3, **sized)
