"""Results as terminal text, JSON, CSV, HTML and plots.

Pages and plots load on first use, so that printing a result never waits for Matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyanalysis.report.spreadsheet import as_csv
from pyanalysis.report.strict_json import as_json
from pyanalysis.report.terminal import as_text

if TYPE_CHECKING:
    from pyanalysis.report.gallery import figures
    from pyanalysis.report.page import as_html, write_page

__all__ = ["as_csv", "as_html", "as_json", "as_text", "figures", "write_page"]
_HOMES = {"figures": "gallery", "as_html": "page", "write_page": "page"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
