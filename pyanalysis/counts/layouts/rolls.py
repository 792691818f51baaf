"""Tables with one outcome a cell: a column a die, a long table with groups, or rolls along the rows."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.die_size import fitting_die, nearly_fits, reaches_across
from pyanalysis.counts.grids.columns import Column, Rows
from pyanalysis.counts.headings import COUNT, FACE, GROUP, MAYBE_ROLL, ROLL, SIZE_IN_NAME, is_occasion
from pyanalysis.counts.layouts.lottery import refuse_lottery
from pyanalysis.counts.layouts.roles import SAME_ROWS, Columns, Plan, Roles, is_total, joined
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.successes import usual_success
from pyanalysis.counts.values import is_date, is_word, key, quoted, rolls_in_cell

FEW_VALUES = 8


def rolls(roles: Roles) -> Iterator[Plan]:
    request, label = roles.request, roles.table.columns[0]
    if columns := _along_rows(roles):
        is_one_log = label in columns or all(map(is_occasion, label.words))
        yield _plan(roles, "rolls", columns, () if is_one_log else (label,))
        return
    candidates = roles.chosen or _candidates(roles)
    columns = roles.chosen or _called_for(roles, candidates)
    for column in columns[:1] or candidates:
        refuse_lottery(roles, column)
    if not columns:
        yield from _choices(roles, candidates)
        return
    doubt = "" if request.layout else _doubt_about(roles, columns)
    for by in roles.groupings(columns, is_sure=bool(len(columns) == 1 or roles.chosen or request.layout)):
        yield _plan(roles, "columns", columns, by, doubt, 1)


def _choices(roles: Roles, columns: Columns) -> Iterator[Plan]:
    """Each column that is worth offering, and all together if they could be dice of one kind."""
    doubt = f"Several columns could be the data: {quoted((column.name for column in columns), most=12)}."
    ways: dict[Columns, float] = {(c,): odds for c in columns if (odds := _likelihood(c, roles)) is not None}
    several = tuple(c for (c,) in ways if c.is_numeric) or tuple(c for (c,) in ways if c.is_pair)
    if len(several) > 1 and not roles.request.for_rate and (roles.rows < 7 or _are_alike(several, roles)):
        are_uneven = any(2 * column.filled < roles.rows for column in several)
        ways[several] = 0 if are_uneven or any(column.is_named(ROLL, FACE) for column in several) else 3
        names = roles.by or tuple(c for c in roles.table.columns[:1] if c.words and c.has_no_repeats)
        is_wide = len(several) > roles.rows
        yield _plan(roles, "rolls", several, names, doubt, ways[several] + (0.5 if is_wide else -2))
    for way, odds in ways.items():
        if len(way) == 1 and way[0].name.isdigit():
            continue  # one of a numbered row of rolls or faces
        for by in roles.groupings(way, is_sure=False):
            is_uncalled_for = bool(by and not roles.groups)
            if not (is_uncalled_for and roles.request.for_rate):
                yield _plan(roles, "columns", way, by, doubt, odds - 0.6 * is_uncalled_for)


def _plan(roles: Roles, layout: str, columns: Columns, by: Columns, doubt: str = "", odds: float = 0) -> Plan:
    if roles.request.layout in ("rolls", "columns"):
        layout = roles.request.layout
    elif len(columns) == 1 and not by:
        layout = "rolls"
    return Plan(layout, columns, by, partial(_read, roles, columns, by, layout), doubt, odds)


def _read(roles: Roles, columns: Columns, by: Columns, layout: str) -> Iterator[Outcomes]:
    if layout == "columns" and not roles.by:  # a name for each row makes no groups
        by = tuple(column for column in by if not column.has_no_repeats or column.filled < len(column))
    if roles.request.for_rate and len(columns) > 1 and not roles.request.layout and layout == "columns":
        roles.notes.append(SAME_ROWS)
    for group, rows in roles.split(columns, by):
        if layout == "rolls" and len(columns) > 1:
            roles.notes.append("read row by row")
            yield _pooled(columns, rows).outcomes(group or UNNAMED)
            continue
        for column in columns:
            is_plain = column.is_named(ROLL, MAYBE_ROLL, FACE) and column.name.isalpha()
            says_little = len(columns) == 1 and (
                group or is_plain or not (roles.table.has_header or roles.chosen)
            )
            name = joined(group, "" if says_little else column.name) or UNNAMED
            if column.holds_lists:
                lists = {value: rolls_in_cell(value) or [value] for value in column.counts}
                rolled = (roll for cell in column.cells(rows) for roll in lists[cell])
                yield roles.in_group(Column.of_cells(name, rolled).outcomes(), group)
            else:
                yield roles.in_group(column.outcomes(name, rows), group)


def _pooled(columns: Columns, rows: Rows) -> Column:
    """Every cell in reading order."""
    values = [value for column in columns for value in column.values]
    starts = np.cumsum([0, *(len(column.values) for column in columns[:-1])], dtype=np.int32)
    codes = np.column_stack([column.codes[rows] for column in columns]) + starts
    pooled = Column.of_codes(UNNAMED, values, codes.ravel())
    has_ticks_only = len(set(values)) <= 2  # then a blank is a trial, not the end of a short line
    return pooled if has_ticks_only else pooled.take(~pooled.holds([None]))


def _along_rows(roles: Roles) -> Columns:
    """The columns of rolls, if there is no header and each line is plainly a run of one die's rolls."""
    table, request, (label, *rest) = roles.table, roles.request, roles.table.columns
    columns = tuple(column for column in rest if column.numbers or column.is_pair)
    if table.has_header or roles.chosen or request.by or request.layout == "columns" or len(columns) < 2:
        return ()
    if label.numbers or label.is_pair:
        is_typed = table.along_lines and {label, *columns} <= {*roles.data}
        return (label, *rest) if is_typed and _are_alike((label, *columns), roles) else ()
    if len(columns) < len(rest) or any(headings.is_named(headings.stem(word), ROLL) for word in label.words):
        return ()  # `Roll 1: 3 5` is of two dice
    is_ragged = len({column.filled for column in columns}) > 1 and not any(map(is_date, label.words))
    is_long = len(columns) >= 6 and (table.along_lines or len(columns) > roles.rows)
    return columns if is_ragged or is_long or request.layout else ()


def _candidates(roles: Roles) -> Columns:
    """The columns that nothing rules out."""
    request = roles.request
    totals = tuple(column for column in roles.data if roles.table.has_header and is_total(column, roles.data))
    if totals and request.faces and request.faces[0] != 1 and not request.only_faces:
        return totals  # --fair describes sums, and here they are

    def varies_as_outcomes_do(column: Column) -> bool:
        if column.numbers or column.holds_lists:
            return len(column.counts) > 1 or roles.rows < 7 or bool(request.layout)
        return len(column.counts) > 1 and not column.has_no_repeats

    columns = tuple(column for column in roles.data if column not in totals)
    columns = tuple(c for c in columns if varies_as_outcomes_do(c) or _is_clear(c, roles)) or columns
    # A word that the user named shows where it stands. A number could stand anywhere.
    named = {key(value) for value in (request.success, *(request.faces or ())) if is_word(value)}
    return tuple(column for column in columns if named & {*map(key, column.words)}) or columns


def _is_clear(column: Column, roles: Roles) -> bool:
    if not roles.request.for_rate:
        return column.is_named(ROLL, FACE)
    is_readable = roles.request.success is not None or usual_success(column.outcomes()) is not None
    return is_readable and column.is_named(ROLL, FACE, headings.SUCCESSES)


def _called_for(roles: Roles, columns: Columns) -> Columns:
    """Those that the header or --layout calls for. Empty if it would take a guess."""
    table, request = roles.table, roles.request
    numeric = tuple(column for column in columns if column.is_numeric or column.holds_lists)
    clear = tuple(column for column in columns if _is_clear(column, roles))
    # Beside a count, a `d20` or numbers with no heading, even `result` may not be the whole story.
    rivals = [c for c in numeric if c.is_named(COUNT, SIZE_IN_NAME, GROUP) or table.is_unnamed(c)]
    if len({*clear, *rivals}) == len(clear) == 1 and (clear[0] in numeric or request.for_rate or not numeric):
        return clear
    if len(columns) < 2 or request.layout:
        return numeric or columns
    dice = numeric or columns
    has_row_names = any(c.words and c.has_no_repeats and not c.numbers for c in roles.free + roles.labels)
    if request.for_rate or clear or any(map(table.is_unnamed, dice)) or (has_row_names and len(dice) > 5):
        return ()
    if all(column.is_named(headings.DIE if len(dice) > 1 else MAYBE_ROLL) for column in dice):
        return dice
    # Under names that say nothing, one column may be no die: none is accused before the user has said.
    are_coloured = len(dice) > 1 and all(column.is_named(headings.COLOUR) for column in dice)
    is_other = any(c.is_named(MAYBE_ROLL, headings.MAYBE_GROUP, COUNT, headings.MEASURE) for c in dice)
    are_plain = len(dice) > 2 and dice == columns and not is_other and all(map(_looks_fair, dice))
    return dice if (are_coloured or are_plain) and _are_alike(dice, roles) else ()


def _doubt_about(roles: Roles, columns: Columns) -> str:
    column, beside = columns[0], [] if roles.chosen or roles.request.for_rate else roles.table.columns
    if any(re.fullmatch(r"\d+[-+,]\d+", word) for c in columns if c.holds_lists for word in c.words):
        return "A cell such as 4,6 or 4+6 could be two rolls, or one value."
    if "result" in key(column.name) and any(other.is_named(headings.MODIFIER) for other in beside):
        return "A result may add up several dice, or a modifier, and would then be no die's own roll."
    if len(beside) > 1 and column.is_named(FACE) and column.has_no_repeats:
        raise InputError(f"{column.name!r} lists each face once, but no column holds their counts.")
    return ""


def _are_alike(columns: Columns, roles: Roles) -> bool:
    """Whether one kind of die could have made every column."""
    request, each = roles.request, [column.outcomes().whole for column in columns]
    if not all(each) or any(column.holds_fractions for column in columns):
        return all(column.is_pair for column in columns)
    seen = sum(map(Counter, each), Counter[int]())
    if request.faces and not request.only_faces:
        return nearly_fits(seen, request.faces)
    die = fitting_die(seen) or range(min(seen), max(seen) + 1)
    return die[-1] <= max(100, request.sides or 0) and all(reaches_across(own, die) for own in each)


def _looks_fair(column: Column) -> bool:
    """Whether its chi-square is within four standard deviations of a fair die's."""
    seen = column.outcomes().whole
    counts = np.array([column.counts.get(face, 0) for face in (seen and fitting_die(seen)) or column.counts])
    return bool(counts.var() / counts.mean() < 1 + 4 * math.sqrt(2 / len(counts)))


def _likelihood(column: Column, roles: Roles) -> float | None:
    """From 0 to about 3. None for what is not worth offering, such as measurements, codes and names."""
    request, kinds = roles.request, len(column.counts)
    is_named = column.is_named(ROLL, FACE, SIZE_IN_NAME, headings.OUTCOME) or column.holds_lists
    is_other = column.is_named(headings.BET, headings.PAYOUT, headings.CODE, headings.MEASURE)
    if request.success is not None:
        return is_named + 1 / kinds if key(request.success) in map(key, column.counts) else None
    if request.for_rate and usual_success(column.outcomes()) is not None:
        return 1.5 + is_named
    if column.holds_fractions or (not is_named and (is_other or column.is_named(headings.PERSON))):
        return None
    if request.for_rate:  # a drop is the rarest of a few values
        if column.is_numeric and (kinds > FEW_VALUES or roles.rows < 3 * kinds) and not is_named:
            return None
        return 2 * is_named + (1 - min(column.counts.values()) * kinds / len(column)) * (kinds <= FEW_VALUES)
    if not column.is_numeric:
        return is_named + 0.1
    die = fitting_die(seen) if (seen := column.outcomes().whole) else None
    if die is None:
        return 0 + is_named if is_named or max(column.numbers) <= 100 else None
    return 2 * is_named + round(len(seen) / len(die), 1) * math.log(len(die)) / 2
