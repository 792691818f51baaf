"""Tables with one outcome a cell: a column a die, a long table with groups, or rolls along the rows."""

import re
from collections.abc import Sequence

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import Column, Rows
from pyanalysis.counts.headings import FACE, MAYBE_ROLL, ROLL, is_named, is_occasion, stem
from pyanalysis.counts.layouts.choosing import are_alike, data_columns
from pyanalysis.counts.layouts.lottery import refuse_lottery
from pyanalysis.counts.layouts.roles import SAME_ROWS, Roles, joined
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.request import Unclear
from pyanalysis.counts.values import is_date


def rolls_in(roles: Roles) -> list[Outcomes]:
    table, layout = roles.table, roles.request.layout
    if layout == "tally":
        raise InputError("--layout tally needs a column of counts, and this table has none.")
    if columns := _along_rows(roles):
        layout = "rolls"
        by = [c for c in table.columns if c not in columns and not all(map(is_occasion, c.words))]
    else:
        columns = roles.chosen or data_columns(roles)
        by = roles.by or [c for c in roles.groups if not c.has_no_repeats or c.filled < len(c)]
    refuse_lottery(roles, columns[0])
    lists = (word for column in columns if column.holds_lists for word in column.words)
    if not layout and any(re.fullmatch(r"\d+[-+,]\d+", word) for word in lists):
        raise Unclear("A cell such as 4,6 or 4+6 could be two rolls, or one value.", {"layout": "rolls"})
    groups = roles.split(columns, by)
    if layout == "rolls" and len(columns) > 1:
        roles.notes.append("read row by row")
        return [_pooled(columns, rows).outcomes(group or UNNAMED) for group, rows in groups]
    if roles.request.for_rate and len(columns) > 1 and not layout:
        roles.notes.append(SAME_ROWS)
    found = []
    for group, rows in groups:
        for column in columns:
            is_plain = column.is_named(ROLL, MAYBE_ROLL, FACE) and column.name.isalpha()
            says_little = len(columns) == 1 and (group or is_plain or not (table.has_header or roles.chosen))
            name = joined(group, "" if says_little else column.name) or UNNAMED
            rolls = column.take(rows).unpacked() if column.holds_lists else None
            found.append(rolls.outcomes(name) if rolls else column.outcomes(name, rows))
    return found


def _along_rows(roles: Roles) -> list[Column]:
    """The columns of rolls, if there is no header and each line is plainly a run of one die's rolls."""
    table, layout, (label, *columns) = roles.table, roles.request.layout, roles.table.columns
    if table.has_header or roles.chosen or roles.by or layout == "columns" or len(columns) < 2:
        return []
    are_pairs = all(column.is_pair for column in columns)
    if label.numbers or label.is_pair:
        is_typed = table.along_lines and roles.data == table.columns
        return table.columns if is_typed and (are_pairs or are_alike(table.columns, roles)) else []
    are_throws = any(is_named(stem(word), ROLL) for word in label.words)  # `Roll 1: 3 5` is of two dice
    if are_throws or (not are_pairs and any(column.words for column in columns)):
        return []
    is_ragged = len({column.filled for column in columns}) > 1 and not any(map(is_date, label.words))
    is_long = len(columns) >= 6 and (table.along_lines or len(columns) > roles.rows)
    return columns if is_ragged or is_long or layout else []


def _pooled(columns: Sequence[Column], rows: Rows) -> Column:
    """Every cell in reading order."""
    values = [value for column in columns for value in column.values]
    starts = np.cumsum([0, *(len(column.values) for column in columns[:-1])], dtype=np.int32)
    codes = np.column_stack([column.codes[rows] for column in columns]) + starts
    pooled = Column.of_codes(UNNAMED, values, codes.ravel())
    has_ticks_only = len(set(values)) <= 2  # then a blank is a trial, not the end of a short line
    return pooled if has_ticks_only else pooled.take(~pooled.holds([None]))
