"""From cells to a table: take off the titles, the header, empty rows and totals, and say so."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.core.words import counted
from pyanalysis.counts.headings import NOTE, is_named
from pyanalysis.counts.limits import MOST_COLUMNS
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tables.header import find_header
from pyanalysis.counts.tables.table import Table, letter
from pyanalysis.counts.values import is_word, key, quoted

HEAD_ROWS = 30
TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sums?|average|avg|mean)( rolls| of .*)?")


def tidy(grid: Sequence[Column], *, named: bool = False) -> Table:
    """`named` says that the columns have their names already, as a DataFrame's do."""
    places = {place: column for place, column in enumerate(grid) if column.filled or named}
    if len(places) > MOST_COLUMNS:
        raise InputError(f"The table is past the limit of {MOST_COLUMNS:,} columns.")
    if not any(column.filled for column in grid):
        raise InputError("The table is empty.")
    notes: list[str] = []
    columns, has_header = list(places.values()), named
    if not named:
        if line := _only_line(grid):
            return Table({0: line}, has_header=False, one_line=True)
        columns, has_header = _below_header(columns, notes)
    if not any(column.filled for column in columns):
        found = quoted(column.name for column in columns)
        raise InputError(f"The table has a header ({found}) but no data below it.")
    columns = _without_empty_rows(_without_totals(columns, notes), notes)
    if not has_header and (line := _only_line(columns)):
        return Table({0: line}, False, notes, one_line=True)
    for index, (place, column) in enumerate(zip(places, columns, strict=True)):
        if not column.name:
            columns[index] = column.renamed(f"column {letter(place)}")
    # An empty column with a name stays: it may be a drop that never came.
    kept = {
        place: c
        for place, c in zip(places, columns, strict=True)
        if c.filled or c.name != f"column {letter(place)}"
    }
    if not any(column.filled for column in columns):
        raise InputError("The table holds nothing but totals.")
    return Table(kept, has_header, notes)


def _only_line(columns: Sequence[Column]) -> Column | None:
    """A single row of data, stood on end. A row of different words is a header instead."""
    filled = [column for column in columns if column.filled]
    if len(filled) < 2 or any(column.filled > 1 for column in filled):
        return None
    rows = np.flatnonzero(~_empty_rows(filled))
    if len(rows) != 1:
        return None
    cells = [
        column.cells(rows)[0] for column in columns[columns.index(filled[0]) : columns.index(filled[-1]) + 1]
    ]
    line = Column.of_cells("column A", cells)
    is_header = len(line.words) == len(filled) and not any("/" in word for word in line.words)
    return None if is_header else line


def _empty_rows(columns: Sequence[Column]) -> NDArray[np.bool_]:
    empty = np.full(len(columns[0]), all(None in column.counts for column in columns))
    for column in columns:
        if empty.any():
            empty &= column.holds([None])
    return empty


def _below_header(columns: list[Column], notes: list[str]) -> tuple[list[Column], bool]:
    empty = _empty_rows(columns)
    numbers = np.flatnonzero(~empty if empty.any() else ~empty[:HEAD_ROWS])[:HEAD_ROWS]
    cells = zip(*(column.cells(numbers) for column in columns), strict=True)
    rows = {number: list(row) for number, row in zip(numbers.tolist(), cells, strict=True)}
    header, start = find_header(columns, rows)
    if skipped := [row for number, row in rows.items() if number < start and number != header]:
        firsts = (next(cell for cell in row if cell is not None) for row in skipped)
        notes.append(f"rows skipped above the data: {quoted(firsts, most=3)}")
    if header is None:
        return [column.take(slice(start, None)) if start else column for column in columns], False

    names = rows[header]
    columns = [
        column.take(slice(start, None)).renamed("" if name is None else str(name))
        for column, name in zip(columns, names, strict=True)
    ]
    # Files that were joined together repeat their header.
    pairs = list(zip(columns, names, strict=True))
    if all(name in column.counts for column, name in pairs) and any(
        is_word(n) and c.is_numeric for c, n in pairs
    ):
        repeats = np.logical_and.reduce([column.holds([name]) for column, name in pairs])
        columns = [column.take(~repeats) for column in columns]
        notes.append(f"{counted(int(repeats.sum()), 'repeat')} of the header skipped")
    return columns, True


def _without_totals(columns: list[Column], notes: list[str]) -> list[Column]:
    totals = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        labels = [word for word in column.words if word[0].isalpha() and TOTAL.fullmatch(key(word))]
        if (
            labels
            and not is_named(column.name, NOTE)
            and sum(column.words[label] for label in labels) <= len(column) / 2
        ):
            totals |= column.holds(labels)
    if not totals.any() and (row := _row_of_sums(columns)) is not None:
        totals[row] = True
    if not totals.any():
        return columns
    notes.append(f"{counted(int(totals.sum()), 'row')} of totals skipped")
    return [column.take(~totals) for column in columns]


def _row_of_sums(columns: list[Column]) -> int | None:
    """The last row, if it has no label but each of its numbers is the sum of those above."""
    tail = slice(-HEAD_ROWS, None)
    cells = list(zip(*(column.cells(tail) for column in columns), strict=True))
    filled = [index for index, row in enumerate(cells) if any(cell is not None for cell in row)]
    if len(filled) < 3:
        return None
    sums = [
        (cell, column) for cell, column in zip(cells[filled[-1]], columns, strict=True) if cell is not None
    ]
    for cell, column in sums:
        if not isinstance(cell, int) or 2 * cell != sum(value * n for value, n in column.numbers.items()):
            return None
    # A lone 6 below 1, 2 and 3 is a roll.
    is_large = any(isinstance(cell, int) and cell > 20 for cell, _ in sums)
    stands_out = (
        any(column.counts[cell] == 1 for cell, column in sums) and len(columns) > 1 and len(filled) > 3
    )
    return len(columns[0]) - len(cells) + filled[-1] if is_large or stands_out else None


def _without_empty_rows(columns: list[Column], notes: list[str]) -> list[Column]:
    """Unless they could be trials with no drop: in a single column, or beside nothing but ticks."""
    empty = _empty_rows(columns)
    if not empty.any() or all(len(column.counts) <= 2 for column in columns):
        return columns
    among_data = int(empty[: len(empty) - np.argmin(empty[::-1])].sum())
    if among_data and len(columns) == 1:
        return columns
    if among_data:
        notes.append(f"{counted(among_data, 'empty row')} skipped")
    return [column.take(~empty) for column in columns]
