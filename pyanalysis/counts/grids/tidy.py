"""From cells to a table: take off the titles, the header, empty rows, totals and footnotes, and say so."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.core.words import counted
from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Column, Grid, Rows
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.headings import STATISTIC, SUMS, is_familiar, is_occasion
from pyanalysis.counts.limits import MOST_COLUMNS
from pyanalysis.counts.request import Request, Unclear, names
from pyanalysis.counts.values import Value, bare, is_date, is_number, is_word, key, quoted, rolls_in_cell
from pyanalysis.tables.workbooks import letter

type Row = list[Value]

HEAD_ROWS, FOOT_ROWS = 30, 10


def tidy(grid: Grid, request: Request, notes: list[str]) -> Table:
    """The columns of a DataFrame, or of records, have their names already."""
    if len(grid.columns) > MOST_COLUMNS:
        raise InputError(f"The table is past the limit of {MOST_COLUMNS:,} columns.")
    places = {place: column for place, column in enumerate(grid.columns) if column.filled or column.name}
    columns = list(places.values())
    if not any(column.name for column in columns):
        if line := _only_line(grid.columns):
            return Table({0: line}, has_header=False, along_lines=True)
        columns = _below_header(places, request, notes)
    columns = _without_empty_rows(_without_totals(_without_footer(columns, notes), notes), notes)
    has_header = any(column.name for column in columns)
    if not any(column.filled for column in columns):
        raise InputError(f"The table has a header ({quoted(c.name for c in columns)}) but no data below it.")
    if not has_header and (line := _only_line(columns)):
        return Table({0: line}, has_header=False, along_lines=True)
    # An empty column with a name stays: it may be a drop that never came.
    kept = {place: c for place, c in zip(places, columns, strict=True) if c.filled or c.name}
    kept = {place: c if c.name else replace(c, name=f"column {letter(place)}") for place, c in kept.items()}
    return Table(kept, has_header, grid.along_lines)


def _only_line(columns: list[Column]) -> Column | None:
    """A single row of data, stood on end. A row of different words is a header instead."""
    filled = [place for place, column in enumerate(columns) if column.filled]
    if len(filled) < 2 or any(c.filled > 1 for c in columns) or (rows := ~_empty_rows(columns)).sum() > 1:
        return None
    line = Column.of_cells("column A", [c.cells(rows)[0] for c in columns[filled[0] : filled[-1] + 1]])
    return None if len(line.words) == len(filled) and "/" not in "".join(line.words) else line


def _below_header(places: dict[int, Column], request: Request, notes: list[str]) -> list[Column]:
    columns = list(places.values())
    numbers = np.flatnonzero(~_empty_rows([c.take(slice(100 * HEAD_ROWS)) for c in columns]))[:HEAD_ROWS]
    rows = dict(zip(numbers.tolist(), _rows(columns, numbers), strict=True))
    header, start = _find_header(places, rows, request) if rows else (None, 0)
    if skipped := [row for number, row in rows.items() if number < start and number != header]:
        notes.append(f"rows skipped above the data: {quoted((_filled(row)[0] for row in skipped), most=3)}")
    columns = [column.take(slice(start, None)) for column in columns] if start else columns
    if header is None:
        return columns
    pairs = [
        (replace(c, name="" if n is None else str(n)), n) for c, n in zip(columns, rows[header], strict=True)
    ]
    # Files that were joined together repeat their header.
    if any(map(is_word, rows[header])) and all(name in column.counts for column, name in pairs):
        repeats = np.logical_and.reduce([column.holds([name]) for column, name in pairs])
        notes.append(f"{counted(int(repeats.sum()), 'repeat')} of the header skipped")
        return [column.take(~repeats) for column, _ in pairs]
    return [column for column, _ in pairs]


def _find_header(places: dict[int, Column], rows: dict[int, Row], request: Request) -> tuple[int | None, int]:
    """The header's row, if any, and the first row of data. `rows` are the first that are not empty."""
    columns = list(places.values())
    data = [number for number, row in rows.items() if _is_data(row, columns)]
    first = data[0] if data else min(rows) + 1
    # Such details as `Rolls,500` may stand above a familiar header.
    end = next((n for n in data if not is_word(rows[n][0]) or len(_filled(rows[n])) != 2), max(rows))
    familiar = [n for n in rows if n <= end and n not in data and any(map(is_familiar, rows[n]))]
    above = [n for n in rows if n < first or (n in familiar and len(_filled(rows[n])) > 1 and n < max(rows))]
    header = max(above, key=lambda n: (len(_filled(rows[n])), n in familiar, n), default=None)
    width = 0 if header is None else len(_filled(rows[header]))
    is_full = width > max(len(columns) > 1, len(columns) / 2)
    if not is_full and first in rows and _is_numbered_header(rows[first], columns):
        return first, first + 1
    if header is None or not (
        is_full or rows[header][0] is None or (header in familiar and len(columns) < 3)
    ):
        return None, first if above else 0
    if header in familiar or any(c.is_numeric or c.take(slice(first, None)).is_pair for c in columns):
        has_units = len(columns) > 1 and any(column.is_numeric for column in columns)
        return header, max([header, *(n for n in above if has_units and data)]) + 1
    # Among words, one that comes up only once may still be an outcome.
    header = min([n for n in above if n + 1 in rows and len(_filled(rows[n])) == width] or [header])
    word, chosen = rows[header][0], [*map(key, names(request.column))]
    if len(columns) > 1 or key(word) in chosen or len(columns[0].words) < 3 or columns[0].holds_lists:
        return header, header + 1
    if key(word) in map(key, (request.success, *(request.faces or ()))) or (chosen and request.layout):
        return None, header
    reason = f"{quoted([word])} could be a heading, or an outcome that came up once."
    raise Unclear(reason, {"column": word}, {"column": letter(*places), "layout": "rolls"})


def _is_data(row: Row, columns: list[Column]) -> bool:
    """It holds a number, or at least half of its words are like those of their columns."""
    if any(is_number(cell) or rolls_in_cell(cell) or re.fullmatch(r"\d+/\d+", key(cell)) for cell in row):
        return True
    cells = [(cell, column) for cell, column in zip(row, columns, strict=True) if cell is not None]
    if len(columns) > 1 and any(column.is_numeric and is_word(cell) for cell, column in cells):
        return False
    is_dated = any(map(is_date, row)) and len(cells) >= min(2, len(columns))
    alike = [cell for cell, c in cells if c.counts[cell] > 1 or c.is_pair or not is_word(cell)]
    return is_dated or 2 * sum(not is_familiar(cell) for cell in alike) >= len(cells)


def _is_numbered_header(row: Row, columns: list[Column]) -> bool:
    """True of `die,1,2,3`, of pandas' `,0,1`, and of faces `1,2,3` above larger counts."""
    if is_word(row[0]) and headings.is_named(row[0], headings.GROUP, headings.FACE, headings.ROLL):
        return columns[0].counts[row[0]] == 1
    if row[0] is None:
        return columns[0].counts[None] == 1 and row[1:] in ([*range(len(row) - 1)], [*range(1, len(row))])
    numbers = [cell for cell in row if not is_word(cell)]  # names may come before them, and totals after
    largest = max(max(column.numbers, default=0) for column in columns)
    return len(numbers) > 2 and numbers == [*range(1, len(numbers) + 1)] and largest > max(6, len(numbers))


def _without_footer(columns: list[Column], notes: list[str]) -> list[Column]:
    """Below an empty row: remarks with nothing beside them, or such figures as `Sixes,9` under a log."""
    first, start = columns[0], max(2, len(columns[0]) - FOOT_ROWS)
    rows = _rows(columns, slice(start, None))
    for gap in (number for number, row in enumerate(rows) if not _filled(row)):
        below = [row for row in rows[gap:] if _filled(row)]
        labels = [row[0] for row in below]
        if below and all(is_word(label) and first.counts[label] == 1 for label in labels):
            are_remarks = len(columns) > 1 and all(len(_filled(r)) == 1 and " " in key(r[0]) for r in below)
            if are_remarks or (
                start > FOOT_ROWS and all((w in labels) != is_occasion(w) for w in first.words)
            ):
                notes.append(f"rows skipped below the data: {quoted(labels, most=3)}")
                return [column.take(slice(start + gap)) for column in columns]
    return columns


def _without_totals(columns: list[Column], notes: list[str]) -> list[Column]:
    totals = np.zeros(len(columns[0]), dtype=bool)
    for column in (column for column in columns if not column.is_named(headings.NOTE)):
        labels = [word for word in column.words if word[0].isalpha() and SUMS.fullmatch(bare(word))]
        # Among names, Max is a player and Average a grade.
        if all(
            word in labels or STATISTIC.fullmatch(bare(word)) or is_occasion(word) for word in column.words
        ):
            labels += [word for word, n in column.words.items() if n == 1 and STATISTIC.fullmatch(bare(word))]
        if labels and sum(column.words[label] for label in {*labels}) <= len(column) / 2:
            totals |= column.holds(labels)
    if not totals.any() and (last := _row_of_sums(columns)):
        totals[last] = True
    if not totals.any():
        return columns
    notes.append(f"{counted(int(totals.sum()), 'row')} of totals skipped")
    return [column.take(~totals) for column in columns]


def _row_of_sums(columns: list[Column]) -> int | None:
    """The last row, if each of its numbers is the sum of those above, and chance would hardly make it so."""
    start = max(0, len(columns[0]) - FOOT_ROWS)
    rows = {start + n: row for n, row in enumerate(_rows(columns, slice(start, None))) if _filled(row)}
    last = max(rows, default=0)
    sums = [(n, c) for n, c in zip(rows.get(last, ()), columns, strict=False) if isinstance(n, int)]
    if not sums or any(cell != sum(value * n for value, n in c.numbers.items()) / 2 for cell, c in sums):
        return None
    # A lone 6 below 1, 2 and 3 is a roll, and one sum beside a word is that word's count.
    is_count = len(sums) == 1 and any(map(is_word, rows[last]))
    stands_out = max(max(c.numbers) for _, c in sums) > 20 or (len(rows) > 3 and len(columns) > 1)
    return last if stands_out and not is_count and len(rows) + len(sums) > 4 else None


def _without_empty_rows(columns: list[Column], notes: list[str]) -> list[Column]:
    """Unless they could be trials with no drop: in a single column, or beside nothing but ticks."""
    empty = _empty_rows(columns)
    if not empty.any() or all(len(column.counts) <= 2 for column in columns):
        return columns
    if among_data := int(empty[: len(empty) - np.argmin(empty[::-1])].sum()):
        if len(columns) == 1:
            return columns
        notes.append(f"{counted(among_data, 'empty row')} skipped")
    return [column.take(~empty) for column in columns]


def _empty_rows(columns: list[Column]) -> NDArray[np.bool_]:
    if not all(None in column.counts for column in columns):
        return np.zeros(len(columns[0]), dtype=bool)
    return np.logical_and.reduce([column.holds([None]) for column in columns])


def _rows(columns: list[Column], rows: Rows) -> list[Row]:
    return [list(row) for row in zip(*(column.cells(rows) for column in columns), strict=True)]


def _filled(row: Row) -> Row:
    return [cell for cell in row if cell is not None]
