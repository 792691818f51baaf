"""From cells to a table: take off the titles, the header, empty rows and totals, and say so."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.core.words import counted
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.grids.header import find_header
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.headings import NOTE, is_occasion
from pyanalysis.counts.limits import MOST_COLUMNS
from pyanalysis.counts.values import bare, is_word, quoted
from pyanalysis.tables.workbooks import letter

HEAD_ROWS = 30
TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sums?)( rolls| of .*)?")
STATISTIC = re.compile(r"average|avg|mean|median|mode|min|max|count|std ?dev|stdev|sd|expected")


def tidy(grid: Sequence[Column], *, named: bool = False, along_lines: bool = False) -> Table:
    """`named` says that the columns have their names already, as a DataFrame's do."""
    places = {place: column for place, column in enumerate(grid) if column.filled or named}
    if len(grid) > MOST_COLUMNS:
        raise InputError(f"The table is past the limit of {MOST_COLUMNS:,} columns.")
    if not any(column.filled for column in grid):
        raise InputError("The table is empty.")
    notes: list[str] = []
    if not named and (line := _only_line(grid)):
        return Table({0: line}, has_header=False, along_lines=True)
    columns, has_header = ([*places.values()], True) if named else _below_header([*places.values()], notes)
    columns = _without_empty_rows(_without_totals(columns, notes), notes)
    if not any(column.filled for column in columns):
        raise InputError(f"The table has a header ({quoted(c.name for c in columns)}) but no data below it.")
    if not has_header and (line := _only_line(columns)):
        return Table({0: line}, False, tuple(notes), along_lines=True)
    # An empty column with a name stays: it may be a drop that never came.
    kept = {place: c for place, c in zip(places, columns, strict=True) if c.filled or c.name}
    kept = {place: c if c.name else c.renamed(f"column {letter(place)}") for place, c in kept.items()}
    return Table(kept, has_header, tuple(notes), along_lines)


def empty_rows(columns: Sequence[Column]) -> NDArray[np.bool_]:
    if not all(None in column.counts for column in columns):
        return np.zeros(len(columns[0]), dtype=bool)
    return np.logical_and.reduce([column.holds([None]) for column in columns])


def _only_line(columns: Sequence[Column]) -> Column | None:
    """A single row of data, stood on end. A row of different words is a header instead."""
    filled = [place for place, column in enumerate(columns) if column.filled]
    if len(filled) < 2 or any(column.filled > 1 for column in columns):
        return None
    if len(rows := np.flatnonzero(~empty_rows(columns))) != 1:
        return None
    line = Column.of_cells("column A", [c.cells(rows)[0] for c in columns[filled[0] : filled[-1] + 1]])
    is_header = len(line.words) == len(filled) and not any("/" in word for word in line.words)
    return None if is_header else line


def _below_header(columns: list[Column], notes: list[str]) -> tuple[list[Column], bool]:
    empty = empty_rows(columns)
    numbers = np.flatnonzero(~empty if empty.any() else ~empty[:HEAD_ROWS])[:HEAD_ROWS]
    cells = zip(*(column.cells(numbers) for column in columns), strict=True)
    rows = {number: list(row) for number, row in zip(numbers.tolist(), cells, strict=True)}
    header, start = find_header(columns, rows)
    if skipped := [row for number, row in rows.items() if number < start and number != header]:
        firsts = (next(cell for cell in row if cell is not None) for row in skipped)
        notes.append(f"rows skipped above the data: {quoted(firsts, most=3)}")
    columns = [column.take(slice(start, None)) if start else column for column in columns]
    if header is None:
        return columns, False
    pairs = [
        (c.renamed("" if name is None else str(name)), name)
        for c, name in zip(columns, rows[header], strict=True)
    ]
    # Files that were joined together repeat their header.
    if any(is_word(name) for _, name in pairs) and all(name in column.counts for column, name in pairs):
        repeats = np.logical_and.reduce([column.holds([name]) for column, name in pairs])
        notes.append(f"{counted(int(repeats.sum()), 'repeat')} of the header skipped")
        return [column.take(~repeats) for column, _ in pairs], True
    return [column for column, _ in pairs], True


def _without_totals(columns: list[Column], notes: list[str]) -> list[Column]:
    totals = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        labels = [word for word in column.words if word[0].isalpha() and TOTAL.fullmatch(bare(word))]
        figures = [word for word in column.words if word[0].isalpha() and STATISTIC.fullmatch(bare(word))]
        # Among names, Max is a player and Average a grade.
        if figures and all(word in labels + figures or is_occasion(word) for word in column.words):
            labels += [word for word in figures if column.words[word] == 1]
        if (
            labels
            and not column.is_named(NOTE)
            and sum(map(column.words.__getitem__, labels)) <= len(column) / 2
        ):
            totals |= column.holds(labels)
    if footer := _footer(columns):
        totals[footer:] = ~empty_rows(columns)[footer:]
    if not totals.any() and (row := _row_of_sums(columns)) is not None:
        totals[row] = True
    if not totals.any():
        return columns
    notes.append(f"{counted(int(totals.sum()), 'row')} of totals skipped")
    return [column.take(~totals) for column in columns]


def _footer(columns: list[Column]) -> int:
    """Where a few last rows such as `Sixes,9` start, below an empty row and a log with no such labels."""
    first, rows = columns[0], len(columns[0])
    labels = (
        [word for word in first.words if not is_occasion(word)]
        if rows > 20 and len(first.words) < 2000
        else []
    )
    if not 0 < len(labels) <= 10 or any(first.words[label] > 1 for label in labels):
        return 0
    start = int(np.argmax(first.holds(labels)))
    is_set_off = start > 20 and empty_rows(columns)[start - 1]
    return start if is_set_off and set(first.cells(slice(start, None))) <= {*labels, None} else 0


def _row_of_sums(columns: list[Column]) -> int | None:
    """The last row, if each of its numbers is the sum of those above, and chance would hardly make it so."""
    filled = np.flatnonzero(~empty_rows([column.take(slice(-HEAD_ROWS, None)) for column in columns]))
    if len(filled) < 3:
        return None
    last = max(0, len(columns[0]) - HEAD_ROWS) + int(filled[-1])
    row = [(column.values[column.codes[last]], column) for column in columns]
    sums = [(cell, column) for cell, column in row if isinstance(cell, int)]
    if not sums or any(2 * cell != sum(value * n for value, n in c.numbers.items()) for cell, c in sums):
        return None
    # A lone 6 below 1, 2 and 3 is a roll, 3 is the face after 1 and 2, and one sum beside a word is a count.
    names = [column for cell, column in row if is_word(cell)]
    is_short = len(filled) == 3 and (sums[0][0] == 3 or len(columns) == 1)
    if is_short or (
        names and (len(sums) < 2 or (len(filled) == 3 and not any(map(is_occasion, names[0].words))))
    ):
        return None
    stands_out = len(columns) > 1 and len(filled) > 3 and any(c.counts[cell] == 1 for cell, c in sums)
    return last if stands_out or max(cell for cell, _ in sums) > 20 else None


def _without_empty_rows(columns: list[Column], notes: list[str]) -> list[Column]:
    """Unless they could be trials with no drop: in a single column, or beside nothing but ticks."""
    empty = empty_rows(columns)
    if not empty.any() or all(len(column.counts) <= 2 for column in columns):
        return columns
    if among_data := int(empty[: len(empty) - np.argmin(empty[::-1])].sum()):
        if len(columns) == 1:
            return columns
        notes.append(f"{counted(among_data, 'empty row')} skipped")
    return [column.take(~empty) for column in columns]
