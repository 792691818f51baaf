"""From a file to its cells."""

import re
import sys
from pathlib import Path

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.counts.columns import Column


def read_file(path: PathLike, layout: str | None) -> list[Column]:
    try:
        text = sys.stdin.read() if path == "-" else Path(path).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {path}: {error}.") from error
    rows = [re.split(r"[,;\t]", line) for line in text.splitlines() if line.strip() and line[0] != "#"]
    if not rows:
        raise InputError(f"{path} is empty.")
    if len(rows) == len(rows[0]) == 1:
        rows = [[digit] for digit in rows[0][0].strip()]
    header = ["die"] * len(rows[0]) if rows[0][0].isdigit() else rows.pop(0)
    return [Column.of_cells(name, [row[i] for row in rows]) for i, name in enumerate(header)]
