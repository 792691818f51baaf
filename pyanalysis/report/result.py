"""What every command returns: a frozen record that can show itself.

Pages and pictures load on first use, so that printing a result never waits for Matplotlib.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from pyanalysis.report.terminal import as_text

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

    from pyanalysis.core.files import PathLike
    from pyanalysis.core.results import Description
    from pyanalysis.report.gallery import Gallery
    from pyanalysis.report.page import Page
    from pyanalysis.report.plots.canvas import Picture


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

    def plot(self) -> Gallery:
        """The result's pictures, by title."""
        from pyanalysis.report.gallery import gallery

        return gallery(self._drawn(), self.describe())

    def save_report(self, path: PathLike, *, command: Sequence[str] = ()) -> Path:
        """Write the self-contained page that `--report` writes. `command` is the words that made it."""
        return self._page().write(path, command)

    def _pictures(self) -> Iterable[Picture]:
        """Those that stand between a page's verdict and its numbers. Import their module here, not above."""
        return ()

    def _drawn(self) -> list[Picture]:
        from pyanalysis.report.plots.canvas import house_style

        with house_style():
            return list(self._pictures())

    def _page(self) -> Page:
        from pyanalysis.report.page import Page

        return Page(
            self.describe(), self._drawn(), getattr(self, "seed", None), getattr(self, "versions", {})
        )

    def __repr__(self) -> str:
        return as_text(self.describe())

    def _repr_html_(self) -> str:
        return self._page().fragment()
