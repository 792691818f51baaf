"""Where a table starts: titles above it, its header, and a row of units below that."""

import re
from collections.abc import Sequence

from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.headings import FACE, GROUP, ROLL, SUCCESSES, is_familiar, is_named
from pyanalysis.counts.values import Value, is_date, is_number, is_word, key, rolls_in_cell

type Row = list[Value]

UNIT = re.compile(r"|[-#%]|[(\[]\D*[)\]]|pips|units?")


def find_header(columns: Sequence[Column], rows: dict[int, Row]) -> tuple[int | None, int]:
    """The header's row, if any, and the first row of data. `rows` are the first that are not empty."""
    data = [number for number, row in rows.items() if _is_data(row, columns)]
    # Such details as `Rolls,500` may stand above a header, set off by an empty row or by being narrower.
    for number, row in rows.items():
        above = [rows[n] for n in data if n < number]
        if len(above) > len(data) / 2 or any(isinstance(r[0], int) or _width(r) > 2 for r in above):
            break
        if (
            above
            and _width(row) > 1
            and number not in data
            and (number - 1 not in rows or _width(row) > 2 or _is_familiar(row))
        ):
            data = [n for n in data if n > number]
    first = data[0] if data else min(rows) + 1
    above_data = [n for n in rows if n < first and not (n - 1 in rows and _is_units(rows[n]))]
    header = max(above_data, key=lambda n: (_width(rows[n]), _is_familiar(rows[n]), n), default=None)
    is_full = header is not None and _width(rows[header]) > max(len(columns) > 1, len(columns) / 2)
    if not is_full and first in rows and _is_numbered_header(rows[first], columns):
        return first, first + 1
    is_heading = (
        header is not None and _is_familiar(rows[header]) and len(columns) <= 2 * _width(rows[header])
    )
    if header is None or not (is_full or rows[header][0] is None or is_heading):
        return None, first if above_data else 0
    if not any(column.is_numeric or column.take(slice(first, None)).is_pair for column in columns):
        # Below the header, a word that comes up only once is still an outcome.
        titles = [n for n in above_data if n + 1 not in rows or _width(rows[n]) < _width(rows[header])]
        header = next((n for n in above_data if _is_familiar(rows[n])), None) or min(
            set(above_data) - set(titles) or {header}
        )
    return header, header + 1 + (header + 1 in rows and _is_units(rows[header + 1]))


def _width(row: Row) -> int:
    return sum(cell is not None for cell in row)


def _is_familiar(row: Row) -> bool:
    return any(is_familiar(cell) or is_named(cell, SUCCESSES) for cell in row)


def _is_units(row: Row) -> bool:
    return all(UNIT.fullmatch(key(cell)) for cell in row) and (len(row) > 1 or row != ["-"])


def _is_data(row: Row, columns: Sequence[Column]) -> bool:
    """It holds a number, or at least half of its words are like those of their columns."""
    if any(is_number(cell) or rolls_in_cell(cell) or re.fullmatch(r"\d+/\d+", key(cell)) for cell in row):
        return True
    alike = 0
    for cell, column in zip(row, columns, strict=True):
        if len(columns) > 1 and column.is_numeric and is_word(cell) and not re.search(r"\d|^#.", str(cell)):
            return False
        if cell is not None and not is_familiar(cell):
            is_dated = is_date(cell) and (_width(row) > 1 or len(columns) == 1)
            alike += column.counts[cell] > 1 or column.is_pair or is_dated or not is_word(cell)
    return 2 * alike >= _width(row)


def _is_numbered_header(row: Row, columns: Sequence[Column]) -> bool:
    """True of `die,1,2,3`, of pandas' `,0,1`, and of faces `1,2,3` above larger counts."""
    if is_word(row[0]) and is_named(row[0], GROUP, FACE, ROLL):
        return columns[0].counts[row[0]] == 1
    numbers = [cell for cell in row if not is_word(cell)]  # names may come before them, and totals after
    if row[0] is None:
        return columns[0].counts[None] == 1 and row[1:] in ([*range(len(row) - 1)], [*range(1, len(row))])
    largest = max(max(column.numbers, default=0) for column in columns)
    return len(numbers) > 2 and numbers == [*range(1, len(numbers) + 1)] and largest > max(6, len(numbers))
