"""What every command returns: a frozen record that can describe itself in words and tables."""

from __future__ import annotations

import platform
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from pyanalysis.core.files import PathLike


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


class Result(ABC):
    """Subclasses are `@dataclass(frozen=True, repr=False)`."""

    @abstractmethod
    def describe(self) -> Description:
        """The words and tables that the terminal and the HTML report both show."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The main table, unrounded."""

    def plot(self) -> dict[str, Figure]:
        """The result's pictures, by title."""
        return _report().figures(self)

    def save_report(self, path: PathLike) -> Path:
        """Write the self-contained page that `--report` writes."""
        return _report().write_page(self, path)

    def __repr__(self) -> str:
        return _report().as_text(self)

    def _repr_html_(self) -> str:
        return _report().as_html(self)


def versions(*libraries: str) -> dict[str, str]:
    """The versions behind a result: ours, Python's, NumPy's, SciPy's and those named."""
    names = ("pyanalysis", "numpy", "scipy", *libraries)
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in names}


def _report() -> ModuleType:
    # The one import that points up: a result can show itself without its layer knowing how.
    from pyanalysis import report

    return report
