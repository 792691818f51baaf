"""A result's main table as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re

from pyanalysis.report.result import Result
from pyanalysis.report.terminal import printable

# Some locales split a line at semicolons, so a formula can also start after one.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")


def as_csv(result: Result) -> str:
    frame = result.to_frame()
    if any(frame.index.names) or frame.index.dtype.kind != "i":  # anything but row numbers
        frame = frame.reset_index(names=[name or "name" for name in frame.index.names])
    rows = frame.astype(object).where(frame.notna(), "").to_numpy()
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in (frame.columns, *rows))
    return text.getvalue().removesuffix("\n")


def _inert(cell: object) -> object:
    """A leading apostrophe tells a spreadsheet that text is only text. Numbers keep their signs."""
    return _FORMULA_START.sub(r"\1'", printable(cell)) if isinstance(cell, str) else cell
