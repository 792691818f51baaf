"""The tables of a file or a DataFrame: one, or one for each sheet or named part."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.counts.grids.columns import Grid, columns_of, series_column
from pyanalysis.counts.grids.records import are_fields, field_grid, record_grids
from pyanalysis.counts.grids.sections import sections
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.grids.text import text_grid
from pyanalysis.counts.grids.tidy import tidy
from pyanalysis.counts.headings import SUMS
from pyanalysis.counts.limits import MOST_BYTES
from pyanalysis.counts.request import Request, Unclear
from pyanalysis.counts.values import Value, bare, key, quoted
from pyanalysis.tables.files import read_file

if TYPE_CHECKING:
    import pandas as pd

type Contents = str | dict[str, Grid]
"""Text stays as it is until the options say whether its digits are rolls."""


def file_contents(path: PathLike) -> Contents:
    content = read_file(path, MOST_BYTES)
    if not isinstance(content, str):
        grids = {title: Grid(columns_of(rows)) for title, rows in content.items()}
    elif re.match(r'\s*(\{\s*"|\[\s*[\[{])', content):
        grids = record_grids(content)
    elif are_fields(content):
        grids = {"": field_grid(content)}
    elif content and not content.isspace():
        return content
    else:
        grids = {}
    if grids := {title: grid for title, grid in grids.items() if any(c.filled for c in grid.columns)}:
        return grids
    raise InputError(f"{'Standard input' if path == '-' else path} is empty.")


def frame_contents(data: pd.DataFrame | pd.Series) -> Contents:
    frame = data.to_frame() if data.ndim == 1 else data
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    has_header = list(frame.columns) != list(range(len(names)))
    columns = [series_column(name * has_header, frame.iloc[:, place]) for place, name in enumerate(names)]
    # An index is data where it names faces or dice, as that of value_counts() does.
    index, unnamed = frame.index, "face" if names == ["count"] else ""
    if any(index.names) or index.dtype.kind not in "iu" or unnamed:
        levels = index.to_frame(index=False)
        columns[:0] = [series_column(str(n or unnamed), levels.iloc[:, i]) for i, n in enumerate(index.names)]
    if not any(column.filled for column in columns):
        raise InputError("The table is empty.")
    return {"": Grid(columns)}


def tables_in(contents: Contents, request: Request, notes: list[str]) -> dict[str, Table]:
    """By the name of the die. A file that is one table has it under the empty name."""
    grids = {"": text_grid(contents, request)} if isinstance(contents, str) else contents
    if request.sheet is not None:
        if not (titles := [title for title in grids if key(title) == key(request.sheet)]):
            found = quoted(filter(None, grids)) or "none"
            raise InputError(f"There is no sheet {request.sheet!r}. The file has {found}.")
    else:  # Notes hold one number at most, and no word again and again.
        titles = [
            t for t, g in grids.items() if any(len(c.numbers) > 1 or not c.has_no_repeats for c in g.columns)
        ]
        if titles and (unread := [title for title in grids if title not in titles]):
            notes.append(f"read sheet {quoted(titles)}, not {quoted(unread)}")
    grids = {title: grids[title] for title in titles} or grids
    if len(grids) == 1 and not (
        request.column or request.by or request.layout == "columns" or request.success
    ):
        parts = {name: tidy(part, request, []) for name, part in sections(*grids.values()).items()}
        # Else it is one table, with a title above its header and a remark among its rows.
        if len({table.has_header and len(table.columns) > 1 for table in parts.values()}) == 1:
            return parts
    tables = {title if len(grids) > 1 else "": tidy(grid, request, notes) for title, grid in grids.items()}
    if len({tuple(key(column.name) for column in table.columns) for table in tables.values()}) > 1:
        longest_first = sorted(tables, key=lambda title: -len(tables[title].columns[0]))
        reason = f"The file holds tables of different kinds: {quoted(tables)}."
        raise Unclear(reason, *({"sheet": title} for title in longest_first))
    return tables


def pairs_in_file(path: PathLike) -> list[tuple[Value, Value]]:
    """(name, weight) from a file of two columns."""
    contents = file_contents(path)
    grids = [text_grid(contents, Request(layout="tally"))] if isinstance(contents, str) else contents.values()
    if len(columns := [column.cells() for grid in grids for column in grid.columns if column.filled]) != 2:
        raise InputError(f"{path} must hold two columns: each face's name, and its weight.")
    rows = [
        (name, key(n).replace(",", ".")) for name, n in zip(*columns, strict=False) if key(name) or key(n)
    ]
    start = next((place for place, (_, weight) in enumerate(rows) if re.match(r"-?\.?\d", weight)), 0)
    return [(name, weight) for name, weight in rows[start:] if not SUMS.fullmatch(bare(name))]
