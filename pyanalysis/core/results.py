"""What every command returns: a frozen record that can describe itself in words and tables."""

from __future__ import annotations

import platform
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    """Cells are plain text, already rounded for reading."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Description:
    """A result for people: the verdict in a sentence, then paragraphs and tables."""

    headline: str
    blocks: Sequence[str | Table] = ()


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

    def __repr__(self) -> str:
        return _report().as_text(self)


def versions(*libraries: str) -> dict[str, str]:
    """The versions behind a result: ours, Python's, NumPy's, SciPy's and those named."""
    names = ("pyanalysis", "numpy", "scipy", *libraries)
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in names}


def _report() -> ModuleType:
    # The one import that points up: a result can show itself without its layer knowing how.
    from pyanalysis import report

    return report
