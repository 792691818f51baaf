"""Draw a `Chart`."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike

from pyanalysis.core.results import Chart, Series
from pyanalysis.report.plots import canvas
from pyanalysis.report.plots.canvas import COLOURS, DASHES, MARKERS, Picture
from pyanalysis.report.plots.labels import name_ticks, number_ticks, wrapped

HATCHES = ("", "///", "...", "xxx", "\\\\\\")
LONGEST_LABEL = 56
CROWDED = 40  # points, beyond which they are drawn small


def draw_chart(chart: Chart) -> Picture:
    with canvas.house_style():
        picture = Picture(chart.title, chart.x_label, chart.y_label, chart.caption)
        ax = picture.ax
        ax.set(xscale="log" if chart.log_x else "linear", yscale="log" if chart.log_y else "linear")
        ax.grid(axis="y")
        names = list(dict.fromkeys(x for one in chart.series if _is_named(one) for x in np.asarray(one.x)))
        _draw_series(ax, chart, names)
        _draw_references(ax, chart)
        if names:
            name_ticks(ax.xaxis, names)
            ax.set_xlim(-0.6, len(names) - 0.4)
        else:
            number_ticks(ax.xaxis, percent=chart.percent_x)
        number_ticks(ax.yaxis, percent=chart.percent_y)
        picture.add_key()
    return picture


def _draw_series(ax: Axes, chart: Chart, names: list[str]) -> None:
    place = {name: i for i, name in enumerate(names)}
    in_all = Counter(series.style for series in chart.series)
    drawn: Counter[str] = Counter()
    for i, series in enumerate(chart.series):
        x = _finite([place[name] for name in np.asarray(series.x)] if _is_named(series) else series.x)
        look: dict[str, Any] = {"color": COLOURS[i % len(COLOURS)], "label": _label(series.label)}
        nth = drawn[series.style]
        drawn[series.style] += 1
        side = (nth + 0.5) / in_all[series.style] - 0.5  # where it stands among its like, from -½ to ½
        if series.style == "line":
            _line(ax, x, series, look | {"linestyle": DASHES[nth % len(DASHES)]})
        elif series.style == "points":
            _points(ax, x + 0.5 * side * bool(names), series, look | {"marker": MARKERS[nth % len(MARKERS)]})
        else:
            room = 0.85 * (np.diff(np.unique(x)).min() if x.size > 1 and not names else 1)
            look |= {"width": room / in_all["bars"], "hatch": HATCHES[nth % len(HATCHES)]}
            _bars(ax, x + room * side, series, look)


def _line(ax: Axes, x: np.ndarray, series: Series, look: dict[str, Any]) -> None:
    ax.plot(x, _finite(series.y), **look)
    if series.low is not None and series.high is not None:
        ax.fill_between(x, _finite(series.low), _finite(series.high), color=look["color"], alpha=0.18, lw=0)


def _points(ax: Axes, x: np.ndarray, series: Series, look: dict[str, Any]) -> None:
    ax.plot(x, _finite(series.y), linestyle="", markersize=3 if x.size > CROWDED else 6, zorder=3, **look)
    _whiskers(ax, x, series, look["color"])


def _bars(ax: Axes, x: np.ndarray, series: Series, look: dict[str, Any]) -> None:
    ax.bar(x, _finite(series.y), edgecolor="white", lw=0, alpha=0.7, **look)
    _whiskers(ax, x, series, canvas.INK)


def _whiskers(ax: Axes, x: np.ndarray, series: Series, colour: str) -> None:
    if series.low is not None and series.high is not None:
        ax.vlines(x, _finite(series.low), _finite(series.high), colour, lw=0.8 if x.size > CROWDED else 1.6)


def _draw_references(ax: Axes, chart: Chart) -> None:
    for i, shade in enumerate(chart.shades):
        look: dict[str, Any] = {"facecolor": to_rgba(canvas.GREEN, 0.14), "hatch": HATCHES[i % len(HATCHES)]}
        ax.axvspan(shade.low, shade.high, label=_label(shade.label), ec="white", lw=0, zorder=0, **look)
    for i, mark in enumerate(chart.marks):
        look = {
            "color": canvas.INK,
            "lw": 1,
            "ls": DASHES[(i + 1) % len(DASHES)],
            "label": _label(mark.label),
        }
        if mark.x is not None:
            ax.axvline(mark.x, **look)
        elif mark.y is not None:
            ax.axhline(mark.y, **look)


def _label(text: str) -> str:
    return wrapped(text, LONGEST_LABEL)


def _is_named(series: Series) -> bool:
    return any(isinstance(x, str) for x in np.asarray(series.x))


def _finite(values: ArrayLike) -> np.ndarray:
    """With a gap for whatever cannot be drawn."""
    array = np.asarray(values, dtype=float)
    return np.where(np.isfinite(array), array, np.nan)
