"""Tables with one outcome a cell: a column a die, a long table with groups, or rolls along the rows."""

from collections.abc import Sequence

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.headings import is_named
from pyanalysis.counts.layouts.roles import Choice, is_index, is_repeated_label, is_serial, is_total, joined
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.successes import usual_success
from pyanalysis.counts.tables.columns import Column, Rows
from pyanalysis.counts.values import key, quoted

ROLL_NAMES = headings.ROLL | headings.FACE


def rolls_in(choice: Choice) -> list[Outcomes]:
    table, layout = choice.table, choice.request.layout
    columns = choice.chosen or _data_columns(choice)
    if len(columns) > 1 and not choice.chosen and not layout:
        layout = _layout_of_several(columns, choice)
    labels = choice.by or [label for label in choice.labels(columns) if not label.has_no_repeats]
    if not labels and not choice.chosen and not layout:
        labels = _unnamed_labels(columns, choice)
    groups = choice.split(columns, labels)
    if layout == "rolls" and len(columns) > 1:
        table.notes.append("read row by row, as one die (--layout columns reads a column a die)")
        return [_pooled(columns, rows).outcomes(group or UNNAMED) for group, rows in groups]

    def own_name(column: Column, group: str) -> str:
        says_little = is_named(column.name, ROLL_NAMES) or not (table.has_header or choice.chosen)
        return column.name if len(columns) > 1 or not (group or says_little) else ""

    return [
        column.outcomes(joined(group, own_name(column, group)) or UNNAMED, rows)
        for group, rows in groups
        for column in columns
    ]


def _data_columns(choice: Choice) -> list[Column]:
    """The columns that hold outcomes, when --column does not say."""
    request = choice.request
    columns = [column for column in choice.free if column.filled]
    columns = [c for c in columns if not (is_named(c.name, headings.INDEX) or is_serial(c))]
    columns = _without_index(columns, choice)
    totals = [column for column in columns if is_total(column, columns)]
    columns = [column for column in columns if column not in totals]
    if any(is_named(column.name, ROLL_NAMES) for column in columns):
        columns = [column for column in columns if not is_named(column.name, headings.LABEL)]
    elif totals and request.faces and request.faces[0] != 1:
        return totals  # --fair describes sums, and here they are

    numeric = [column for column in columns if column.is_numeric]
    named = [column for column in columns if is_named(column.name, ROLL_NAMES) or column in numeric]
    two_valued = [column for column in columns if usual_success(column.outcomes()) is not None]
    words = [c for c in columns if len(c.words) > 1 and not is_named(c.name, headings.LABEL)]
    preferred = [named, two_valued, words, columns]
    if request.success is not None:
        preferred.insert(0, [c for c in columns if key(request.success) in map(key, c.counts)])
    elif request.for_rate:
        preferred.insert(0, two_valued)
    if not any(preferred):
        raise InputError(
            f"None of {quoted(column.name for column in choice.table.columns)} looks like rolls: an index, "
            "a date or a total is read only if --column names it."
        )
    return next(filter(None, preferred))


def _without_index(columns: list[Column], choice: Choice) -> list[Column]:
    is_short = len(choice.table.columns[0]) <= 20
    if choice.table.spaced and not choice.table.has_header and len(columns) > 2 and len(columns[0]) < 5:
        return columns  # a few lines of rolls can count up by chance
    # So can any column of a few rows, but an index comes first.
    first_numbers = [column for column in columns if column.is_numeric][:1]
    suspects = first_numbers if len(choice.table.columns[0]) < 8 else columns
    indexes = [column for column in suspects if is_index(column)]
    if (
        is_short
        and indexes
        and not any(c.is_numeric or c.outcomes().pair() for c in columns if c not in indexes)
    ):
        # So can a few rolls, and here nothing else could be the rolls.
        named = [column for column in indexes if is_named(column.name, ROLL_NAMES)]
        if named or not any(len(column.words) > 1 for column in columns):
            indexes = [column for column in indexes if column is not (named or indexes)[-1]]
    return [column for column in columns if column not in indexes]


def _layout_of_several(columns: list[Column], choice: Choice) -> str:
    """A column a die, if nothing suggests that the table is a log with only one column of rolls."""
    table = choice.table
    others = [
        column for column in choice.free if column not in columns and column not in choice.labels(columns)
    ]
    row_names = [c for c in choice.free if c not in columns and c.words and c.has_no_repeats]
    if row_names and len(columns) > max(len(columns[0]), 6) and all(map(_could_be_rolls, columns)):
        raise InputError(
            f"Each row could be a die's rolls (--layout rolls --by {row_names[0].as_typed}), or each column "
            "could (--layout columns). Pass the one that you mean."
        )
    has_text = any(is_repeated_label(c) if table.has_header else len(c.words) > 1 for c in others)
    is_mixed = any(is_named(c.name, ROLL_NAMES | headings.COUNT) or not _could_be_rolls(c) for c in columns)
    if has_text or is_mixed:
        example = min(columns, key=lambda c: (not _could_be_rolls(c), -len(c.numbers) * c.filled))
        raise InputError(
            f"Several columns could be the data: {quoted((column.name for column in columns), most=12)}. "
            f"Choose with --column, as in --column {example.as_typed}."
            + ("" if table.has_header and has_text else " If they are all counts, pass --layout tally.")
        )
    if table.has_header:
        return "columns"
    if table.spaced:
        return "rolls"
    raise InputError(
        f"These {len(columns):,} columns have no header. They could be a die each (--layout columns), "
        "one die's rolls along the rows (--layout rolls), or counts (--layout tally). "
        "Pass the one that you mean."
    )


def _could_be_rolls(column: Column) -> bool:
    if not column.is_numeric:
        return column.outcomes().pair() is not None or len(column.words) == 1
    odd = sum(n for value, n in column.numbers.items() if isinstance(value, float) or abs(value) > 100)
    return odd <= max(1, column.filled / 20) and odd < column.filled


def _unnamed_labels(columns: list[Column], choice: Choice) -> list[Column]:
    """The one column of repeated words, whatever its name."""
    labels = [column for column in choice.free if column not in columns and is_repeated_label(column)]
    labels = [c for c in labels if not is_named(c.name, headings.INDEX) and not c.outcomes().pair()]
    if len(labels) > 1 and choice.table.has_header:
        raise InputError(
            f"The rows could be grouped by {quoted(column.name for column in labels)}. "
            "Choose with --by, or pass --layout rolls to take them all together."
        )
    return labels


def _pooled(columns: Sequence[Column], rows: Rows) -> Column:
    """Every cell in reading order."""
    values = [value for column in columns for value in column.values]
    starts = np.cumsum([0, *(len(column.values) for column in columns)], dtype=np.int32)
    codes = np.column_stack([column.codes + start for column, start in zip(columns, starts, strict=False)])
    pooled = Column.of_codes(UNNAMED, values, codes[rows].ravel())
    has_ticks_only = len(pooled.counts) <= 2  # then a blank is a trial, not the end of a short line
    return pooled if has_ticks_only else pooled.take(~pooled.holds([None]))
