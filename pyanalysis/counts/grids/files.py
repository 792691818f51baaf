"""The tables of a file or a DataFrame: one, or one for each sheet or named part."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.counts.grids.columns import Column, columns_of, series_column
from pyanalysis.counts.grids.records import record_grids
from pyanalysis.counts.grids.sections import sections
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.grids.text import Grid, holds_strings, plain_text, text_grid
from pyanalysis.counts.grids.tidy import TOTAL, tidy
from pyanalysis.counts.limits import MOST_BYTES
from pyanalysis.counts.request import Request, Unclear
from pyanalysis.counts.values import Value, bare, key, quoted
from pyanalysis.tables.files import read_file

if TYPE_CHECKING:
    import pandas as pd

JSON = re.compile(r'(?:\s|```.*|//.*)*+(?=\{\s*"|\[\s*[\[{])')


class File:
    def __init__(self, path: PathLike) -> None:
        content = read_file(path, MOST_BYTES)
        self.text = ""
        self.sheets: dict[str, list[Column]] = {}
        self._parsed: dict[bool, Grid] = {}
        if not isinstance(content, str):
            self.sheets = {title: columns_of(rows) for title, rows in content.items()}
        elif start := JSON.match(content):
            self.sheets = record_grids(content[start.end() :].rstrip("`\n "))
        elif content and not content.isspace():
            self.text = plain_text(content)
        self.sheets = {title: grid for title, grid in self.sheets.items() if any(c.filled for c in grid)}
        if not (self.text or self.sheets):
            raise InputError(f"{'Standard input' if path == '-' else path} is empty.")

    def grids(self, request: Request) -> dict[str, Grid]:
        if request.sheet is not None:
            if chosen := [title for title in self.sheets if key(title) == key(request.sheet)]:
                return {"": (self.sheets[chosen[0]], False)}
            raise InputError(
                f"There is no sheet {request.sheet!r}. The file has {quoted(self.sheets) or 'none'}."
            )
        if self.sheets:
            # Notes hold no numbers, and no word again and again.
            data = [
                t for t, grid in self.sheets.items() if any(c.numbers or not c.has_no_repeats for c in grid)
            ]
            return {title: (self.sheets[title], False) for title in data or self.sheets}
        # The request matters only to strings of rolls, so any other text is parsed once.
        are_strings = holds_strings(self.text, request)
        if are_strings not in self._parsed:
            self._parsed[are_strings] = text_grid(self.text, are_strings)
        return {"": self._parsed[are_strings]}

    def tables(self, request: Request) -> dict[str, Table]:
        """By the name of the die. A file that is one table has it under the empty name."""
        grids = self.grids(request)
        tables = {}
        if len(grids) == 1 and not (request.column or request.by or request.layout == "columns"):
            tables = sections(*(grid for grid, _ in grids.values())) if request.success is None else {}
        if not tables:
            tables = {
                t: tidy(grid, named=bool(grid[0].name), along_lines=typed)
                for t, (grid, typed) in grids.items()
            }
            if len({tuple((key(c.name), c.is_numeric) for c in t.columns) for t in tables.values()}) > 1:
                longest_first = sorted(tables, key=lambda title: -len(tables[title].columns[0]))
                reason = f"The file holds tables of different kinds: {quoted(tables)}."
                raise Unclear(reason, *({"sheet": title} for title in longest_first))
        unread = [title for title in self.sheets if title not in grids and request.sheet is None]
        note = [f"read sheet {quoted(grids)}, not {quoted(unread)}"] if unread else []
        return {
            name if len(tables) > 1 else "": replace(table, notes=(*table.notes, *note))
            for name, table in tables.items()
        }


def pairs_in_file(path: PathLike) -> list[tuple[Value, Value]]:
    """(name, weight) from a file of two columns."""
    (grid, _), *others = File(path).grids(Request(layout="tally")).values()
    columns = [column for column in grid if column.filled]
    if others or len(columns) != 2:
        raise InputError(f"{path} must hold two columns: each face's name, and its weight.")
    rows = [row for row in zip(*(column.cells() for column in columns), strict=True) if row != (None, None)]
    start = next((place for place, row in enumerate(rows) if re.match(r"-?\.?\d", key(row[1]))), 0)
    return [
        (name, weight.replace(",", ".") if isinstance(weight, str) else weight)
        for name, weight in rows[start:]
        if not TOTAL.fullmatch(bare(name))
    ]


def frame_table(data: pd.DataFrame | pd.Series) -> Table:
    frame = data.to_frame() if data.ndim == 1 else data
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    has_header = list(frame.columns) != list(range(len(names)))
    columns = [series_column(name * has_header, frame.iloc[:, place]) for place, name in enumerate(names)]
    # An index is data where it names faces or dice, as that of value_counts() does.
    index = frame.index
    if any(index.names) or index.dtype.kind not in "iu" or names == ["count"]:
        levels = index.to_frame(index=False)
        unnamed = "face" if names == ["count"] else ""
        columns[:0] = [series_column(str(n or unnamed), levels.iloc[:, i]) for i, n in enumerate(index.names)]
    return tidy(columns, named=has_header)
