"""Counts or rolls? Where no header says, the numbers must. If they could be either, the user is asked."""

import re
from collections.abc import Sequence

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.die_size import STANDARD_SIDES, TENS, smallest_holder
from pyanalysis.counts.headings import is_named
from pyanalysis.counts.layouts.roles import SAMPLE, Choice
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.resemblance import could_be_rolls
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.values import Value, key

NUMBERED_FACE = re.compile(r"(?:face |side )?(-?\d+)(?:['’]?s)?")
D6, D20, D100 = 6, 20, 100


class RollsOrCountsError(InputError):
    """The numbers could be either."""


def face_of(label: Value) -> Value:
    """`6s:` and `Face 6` are 6."""
    match = NUMBERED_FACE.fullmatch(key(label))
    return int(match[1]) if match else label


def lists_faces(column: Column) -> bool:
    """Whether it could list each face once."""
    if not 2 <= column.filled <= MOST_FACES or not column.has_no_repeats:
        return False
    if column.numbers:
        return is_range([face for face in column.numbers if isinstance(face, int)])
    return not all(headings.NUMBERED_ROW.fullmatch(key(word)) for word in column.words)


def is_range(faces: Sequence[Value]) -> bool:
    """Whether these are whole numbers that start low and have hardly a gap."""
    numbers = sorted(face for face in faces if isinstance(face, int))
    if len(numbers) < max(2, len(faces)):
        return False
    return numbers == list(TENS) or (numbers[0] <= 3 and numbers[-1] - numbers[0] < 1.25 * len(numbers))


def are_counts_below_faces(columns: Sequence[Column], label: Column | None) -> bool:
    """Under the header 1, 2, 3, ...: a tally a row, each row's rolls, or the rolls of numbered dice?"""
    rows = len(columns[0])
    first_rows = list(zip(*(column.cells(slice(D20)) for column in columns), strict=True))
    like_rolls = sum(could_be_rolls([cell for cell in row if cell is not None]) for row in first_rows)
    names_rows = label is not None and label.has_no_repeats
    if like_rolls > len(first_rows) / 2 and (names_rows or rows == 1):
        by = f" --by {label.as_typed}" if label else ""
        raise _two_readings(f"The header could number each row's rolls (--layout rolls{by}), or list faces")
    if _largest(columns) > D20 or rows == 1 or (label is not None and rows <= D20):
        return True
    if rows > D20 and not names_rows:
        return False
    raise _two_readings("The header could number dice, with rolls below (--layout columns), or list faces")


def are_counts_beside_faces(faces: Column, columns: Sequence[Column], choice: Choice) -> bool:
    """Beside 1, 2, 3, ...: the count of each face, or numbered rolls?"""
    rows, sides = faces.filled, choice.request.sides
    smallest, largest = min(min(column.numbers) for column in columns), _largest(columns)
    if largest > max(D100, sides or 0) or (largest > max(D20, sides or 0) and rows <= D20):
        return True
    if largest > rows == sides:
        return True
    if rows > D20 or not (_is_die_size(rows, sides) or choice.table.keyed):
        return False
    if largest <= D6 and smallest > 0 and (rows > D6 or choice.table.has_header):
        return False
    if largest > rows and largest <= 3 * smallest:
        return True  # counts stay near their mean, while rolls spread over the whole die
    raise _two_readings(f"{faces.name!r} could number the rolls (--layout columns), or list faces")


def are_bare_counts(choice: Choice) -> bool:
    """One column of numbers: the count of each face, or rolls?"""
    (column, *others), table, sides = choice.numeric, choice.table, choice.request.sides
    rows = column.filled
    if others or rows > MOST_FACES or is_named(column.name, headings.ROLL | headings.FACE):
        return False
    if is_named(column.name, headings.COUNT):
        return True
    if len(table.columns) > 1:
        return False
    median = np.nanmedian(column.floats())
    if median > max(D100, sides or 0) or median > rows == sides:
        return True
    if table.has_header or not _is_die_size(rows, sides) or max(column.numbers) <= 1:
        return False
    # As rolls, these would be too few to judge. Along a line is also how a tally is typed.
    die = smallest_holder({int(value): count for value, count in column.numbers.items()})
    size = len(die) if die else D100
    if (table.one_line and rows <= size) or (rows < size and median >= 5):
        raise _two_readings(f"These {rows} numbers could be rolls (--layout rolls), or a d{rows}'s faces")
    return False


def _is_die_size(rows: int, sides: int | None) -> bool:
    return rows == sides if sides else rows in STANDARD_SIDES


def _largest(columns: Sequence[Column]) -> float:
    """The largest number, a few typos aside."""
    numbers = [column.floats(SAMPLE) for column in columns]
    return float(np.quantile(np.nan_to_num(numbers), 0.95, method="higher"))


def _two_readings(rolls_or_faces: str) -> InputError:
    return RollsOrCountsError(
        f"{rolls_or_faces} with their counts (--layout tally). Pass the one that you mean."
    )
