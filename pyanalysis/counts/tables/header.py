"""Where a table starts: titles above it, its header, and a row of units below that."""

import re
from collections.abc import Sequence

from pyanalysis.counts.headings import COUNT, FACE, LABEL, ROLL, SUCCESSES, TRIALS, is_named
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.values import PAIRS, Value, is_date, is_number, is_word, key

type Row = list[Value]

UNIT = re.compile(r"[-#%]|[(\[].*[)\]]|pips|units?")


def find_header(columns: Sequence[Column], rows: dict[int, Row]) -> tuple[int | None, int]:
    """The header's row, if any, and the first row of data. `rows` are the first that are not empty."""
    numeric = [column.is_numeric for column in columns]
    if not any(numeric):
        return _above_words(columns, rows)
    rows = _without_details(rows, numeric)
    first = next((number for number, row in rows.items() if any(map(is_number, row))), max(rows) + 1)
    above = {number: row for number, row in rows.items() if number < first}
    headings = [number for number, row in above.items() if _is_heading(row, numeric)]
    header = max(headings, key=lambda n: (_width(rows[n]), _has_familiar_name(rows[n]), n), default=None)
    is_full = header is not None and _width(rows[header]) > len(columns) / 2
    if not is_full and first in rows and _is_numbered_header(rows[first], columns):
        return first, first + 1
    if header is None:
        # Rows such as `red,Unknown` are data, though they hold no number.
        unknowns = [number for number, row in above.items() if _width(row) > len(columns) / 2]
        return None, min(unknowns, default=first if above else 0)
    if not is_full and rows[header][0] is not None and not _has_familiar_name(rows[header]):
        return None, first  # only a title
    has_units = header + 1 in above and _is_units(above[header + 1])
    return header, header + 1 + has_units


def _width(row: Row) -> int:
    return sum(cell is not None for cell in row)


def _has_familiar_name(row: Row) -> bool:
    return any(is_named(str(cell), FACE | ROLL | COUNT | TRIALS | SUCCESSES) for cell in row)


def _is_units(row: Row) -> bool:
    return all(cell is None or UNIT.fullmatch(key(cell)) for cell in row)


def _is_heading(row: Row, numeric: list[bool]) -> bool:
    names_numbers = any(is_word(cell) for cell, is_numeric in zip(row, numeric, strict=True) if is_numeric)
    is_title = _width(row) == 1 and is_word(row[0])
    is_units = _is_units(row) and key(row[0]) != "pips"
    return (names_numbers or is_title) and not any(map(is_date, row)) and not is_units


def _without_details(rows: dict[int, Row], numeric: list[bool]) -> dict[int, Row]:
    """Skip lines such as `Rolls,500` that an empty row sets off from a header."""
    labels: list[Value] = []
    for number, row in rows.items():
        if not is_word(row[0]) or row[0] in labels:
            break
        if labels and number - 1 not in rows and all(map(is_word, row)) and _is_heading(row, numeric):
            return {later: rows[later] for later in rows if later >= number}
        labels.append(row[0])
    return rows


def _is_numbered_header(row: Row, columns: Sequence[Column]) -> bool:
    """True of `die,1,2,3`, of pandas' `,0,1`, and of faces `1,2,3` above larger counts."""
    if is_word(row[0]) and is_named(str(row[0]), LABEL | FACE | ROLL):
        return columns[0].counts[row[0]] == 1
    if row[0] is None:
        return columns[0].counts[None] == 1 and row[1:] in (
            list(range(len(row) - 1)),
            list(range(1, len(row))),
        )
    faces = [cell for cell in row if not is_word(cell)]  # names may come before them, and totals after
    largest = max(max(column.numbers, default=0) for column in columns)
    return len(faces) > 2 and faces == list(range(1, len(faces) + 1)) and largest > max(6, len(faces))


def _above_words(columns: Sequence[Column], rows: dict[int, Row]) -> tuple[int | None, int]:
    """With no numbers to go by, a header is a row whose words are not those of its columns."""
    above: list[int] = []
    for number, row in rows.items():
        if any(_belongs(cell, column) for cell, column in zip(row, columns, strict=True)):
            break
        above.append(number)
    if not above:
        return None, 0
    is_title = len(above) > 1 and above[0] + 1 not in rows and len(columns[0].counts) > 3
    header = max(above[is_title:], key=lambda number: _width(rows[number]))
    if _width(rows[header]) <= len(columns) / 2 and header + 1 not in rows:
        return None, header + 1
    return header, header + 1 + (header + 1 in above and _is_units(rows[header + 1]))


def _belongs(cell: Value, column: Column) -> bool:
    if cell is None:
        return False
    if not is_word(cell) or is_date(cell) or ("/" in key(cell) and key(cell)[0].isdigit()):
        return True
    words = {key(word) for word in column.words}
    in_pair = any(key(cell) in pair and words <= set(pair) for pair in PAIRS)
    return in_pair or column.counts[cell] > (1 if len(column) < 1000 else 2)
