"""The vocabulary in which every result describes itself: words, tables and charts."""

from __future__ import annotations

import platform
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Table:
    """Cells are plain text, already rounded for reading."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Code:
    """Text shown verbatim, with its lines and spaces."""

    text: str


@dataclass(frozen=True)
class Series:
    """One set of values in a chart. A label puts it in the legend, and `x` may be names.

    `low` and `high` bound an interval at each x: a band round a line, whiskers on points and bars.
    """

    label: str
    x: ArrayLike
    y: ArrayLike
    style: Literal["line", "points", "bars"] = "line"
    low: ArrayLike | None = None
    high: ArrayLike | None = None


@dataclass(frozen=True)
class Shade:
    """A shaded range of x."""

    label: str
    low: float
    high: float


@dataclass(frozen=True)
class Mark:
    """A labelled reference line: upright at `x`, or level at `y`."""

    label: str
    x: float | None = None
    y: float | None = None


@dataclass(frozen=True)
class Chart:
    """A picture, as data. Pages draw it in place and the terminal skips it. Titles must differ."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    shades: Sequence[Shade] = ()
    marks: Sequence[Mark] = ()
    log_x: bool = False
    log_y: bool = False
    percent_x: bool = False  # Label 0.25 as 25%.
    percent_y: bool = False
    caption: str = ""


type Block = str | Table | Heading | Code | Chart


@dataclass(frozen=True)
class Description:
    """A result for people: the verdict in a sentence, then paragraphs, tables and charts."""

    headline: str
    blocks: Sequence[Block] = ()


def versions(*libraries: str) -> dict[str, str]:
    """The versions behind a result: ours, Python's, NumPy's, SciPy's and those named."""
    names = ("pyanalysis", "numpy", "scipy", *libraries)
    return {"python": platform.python_version()} | {name: _version(name) for name in names}


_version = cache(metadata.version)
