"""Tables with one outcome a cell: a column a die, a long table with groups, or rolls along the rows."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.die_size import fitting_die, nearly_fits, reaches_across
from pyanalysis.counts.grids.columns import ALL_ROWS, Column, Rows
from pyanalysis.counts.headings import FACE, MAYBE_ROLL, ROLL, SIZE_IN_NAME, SUCCESSES
from pyanalysis.counts.layouts.roles import SAME_ROWS, SAMPLE, Roles, is_total, joined, steps
from pyanalysis.counts.layouts.runs import ways_to_pair
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.request import Options, Unclear
from pyanalysis.counts.successes import usual_success
from pyanalysis.counts.values import is_date, key, quoted, rolls_in_cell


def rolls_in(roles: Roles) -> list[Outcomes]:
    table, request = roles.table, roles.request
    layout, by = (
        request.layout,
        roles.by or [c for c in roles.groups if not c.has_no_repeats or c.filled < len(c)],
    )
    if layout not in (None, "rolls", "columns"):
        raise InputError(f"--layout {layout} needs columns of counts, and this table has none that fit.")
    if columns := _along_rows(roles):
        labels = [column for column in table.columns if column not in columns]
        layout, by = "rolls", [c for c in labels if not all(map(headings.is_occasion, c.words))]
    else:
        columns = roles.chosen or _data_columns(roles)
        if not (roles.chosen or layout) and (others := _could_group(roles, columns)):
            reason = f"The rows could be taken together, or grouped by {quoted(c.name for c in others)}."
            raise Unclear(reason, roles.option(*columns), *(roles.option(by=[*by, c]) for c in others))
    _refuse_lottery(roles, columns)
    if not layout and any(
        re.fullmatch(r"\d+,\d+", word) for c in columns for word in c.words if c.holds_lists
    ):
        raise Unclear("A cell such as 4,6 could be two rolls, or one decimal number.", {"layout": "rolls"})
    groups = roles.split(columns, by)
    if layout == "rolls" and len(columns) > 1:
        roles.notes.append("read row by row")
        return [_pooled(columns, rows).outcomes(group or UNNAMED) for group, rows in groups]
    if request.for_rate and len(columns) > 1 and not layout:
        roles.notes.append(SAME_ROWS)

    def outcomes(column: Column, group: str, rows: Rows) -> Outcomes:
        says_little = (column.is_named(ROLL, MAYBE_ROLL, FACE) and column.name.isalpha()) or not (
            table.has_header or roles.chosen
        )
        name = joined(group, column.name * (len(columns) > 1 or not (group or says_little))) or UNNAMED
        return (
            column.take(rows).unpacked().outcomes(name) if column.holds_lists else column.outcomes(name, rows)
        )

    return [outcomes(column, group, rows) for group, rows in groups for column in columns]


def _along_rows(roles: Roles) -> list[Column]:
    """The columns of rolls, if there is no header and each line is plainly a run of one die's rolls."""
    table, (label, *columns) = roles.table, roles.table.columns
    if table.has_header or roles.chosen or roles.by or roles.request.layout not in (None, "rolls"):
        return []
    are_pairs = all(column.is_pair for column in columns)
    if label.numbers or label.is_pair:
        is_typed = table.along_lines and len(columns) > 1 and roles.data == table.columns
        return table.columns if is_typed and (are_pairs or _are_alike(table.columns, roles)) else []
    if not columns or not (are_pairs or not any(column.words for column in columns)):
        return []
    are_throws = any(headings.is_named(headings.stem(word), ROLL) for word in label.words)
    is_ragged = len({column.filled for column in table.columns}) > 1
    is_long = len(columns) >= 6 and (table.along_lines or len(columns) > roles.rows)
    is_log = (is_ragged and not any(map(is_date, label.words))) or is_long or roles.request.layout
    return columns if len(columns) > 1 and is_log and not are_throws else []


def _data_columns(roles: Roles) -> list[Column]:
    """Those that a clear header, or the lack of any rival, makes the data. Otherwise it asks."""
    table, request = roles.table, roles.request
    totals = [column for column in roles.data if table.has_header and is_total(column, roles.data)]
    columns = [column for column in roles.data if column not in totals]
    if totals and request.faces and request.faces[0] != 1 and not request.only_faces:
        columns = totals  # --fair describes sums, and here they are
    is_few = roles.rows < 7 or bool(request.layout)
    # Names that never repeat, and a value that never changes, are no outcomes beside anything that does.
    varied = [
        c for c in columns if len(c.counts) > 1 and (c.numbers or c.holds_lists or not c.has_no_repeats)
    ]
    columns = [
        c for c in columns if c in varied or c.is_named(ROLL, FACE, SUCCESSES) or (c.numbers and is_few)
    ] or columns
    wanted = {*map(key, request.faces if request.only_faces and request.faces else [request.success])}
    if not all(value.lstrip("-").isdigit() for value in wanted) and wanted != {""}:
        columns = [column for column in columns if wanted & {*map(key, column.counts)}] or columns
    if not columns:
        found = quoted(column.name for column in table.columns)
        raise InputError(f"{found}: an index, a date or a total is read only if --column names it.")

    clear = [c for c in columns if c.is_named(ROLL, FACE, *[SUCCESSES] * request.for_rate)]
    numeric = [column for column in columns if column.is_numeric or column.holds_lists]
    # Beside a count, a modifier or rolls with no heading, even `result` may not be the whole story.
    rivals = [c for c in numeric if c.is_named(headings.COUNT) or headings.SIZE_IN_NAME.search(c.name)]
    rivals += [c for c in numeric if table.is_unnamed(c) or c.is_named(headings.GROUP)]
    rivals += [c for c in totals if c.is_named(ROLL)]
    if (
        clear
        and "result" in headings.plain(clear[0].name)
        and not request.layout
        and any(c.is_named(headings.MODIFIER) for c in table.columns)
    ):
        reason = f"{clear[0].name!r} may have a modifier added, and would then be no die's own roll."
        raise Unclear(reason, *_ways(roles, columns, []))
    if len(columns) == 1:
        return columns
    if request.for_rate and request.success is None:
        clear = [column for column in clear if usual_success(column.outcomes()) is not None]
    if (
        len(clear) == 1
        and set(rivals) <= set(clear)
        and (clear[0] in numeric or request.for_rate or not numeric)
    ):
        return clear
    if request.layout:
        return numeric or columns
    if request.for_rate:
        marks = [c for c in columns if usual_success(c.outcomes()) is not None and request.success is None]
        if len(marks) == 1 and all(min(c.numbers, default=0) > 100 for c in columns if c not in marks):
            return marks
    elif (len(numeric) == 1 and numeric[0].is_named(MAYBE_ROLL) and not clear) or (
        table.has_header and not clear and len(numeric) > 1 and _are_dice(numeric, roles)
    ):
        return numeric
    elif (
        table.has_header
        and not numeric
        and all(c.is_pair or re.match("die|dice", key(c.name)) for c in columns)
    ):
        return columns
    found = quoted((column.name for column in columns), most=12)
    raise Unclear(f"Several columns could be the data: {found}.", *_ways(roles, columns, clear))


def _ways(roles: Roles, columns: list[Column], clear: list[Column]) -> list[Options]:
    """Every reading of a table whose header does not settle it, the likeliest first."""
    request = roles.request

    def likelihood(column: Column) -> tuple[bool, float]:
        if request.for_rate and request.success is None:
            return usual_success(column.outcomes()) is not None, column in clear
        if request.for_rate:
            return key(request.success) in map(key, column.counts), -len(column.counts)
        die = fitting_die(seen) if (seen := column.outcomes().whole) else None
        is_named = column in clear or column.holds_lists or column.is_named(SIZE_IN_NAME)
        return is_named, round(len(seen) / len(die), 1) * math.log(len(die)) if die else len(column.words) > 1

    ranked = sorted(columns, key=likelihood, reverse=True)
    if request.success is not None and likelihood(ranked[0])[0]:
        ranked = [c for c in ranked if likelihood(c)[0] or 0 < max(c.numbers, default=0) <= 20]
    each = [roles.option(column) for column in ranked]
    grouped = [
        roles.option(c, by=[*roles.groups, group]) for c in ranked[:4] for group in _could_group(roles, [c])
    ]
    if request.for_rate and request.success is None:
        marks = sum(likelihood(column)[0] for column in ranked)
        return each[:marks] + ways_to_pair(roles) + each[marks:] + grouped
    numeric = [column for column in columns if column.is_numeric]
    labels = [c for c in roles.table.columns if c.words and not c.numbers and c not in roles.by][:1]
    together: list[Options] = []
    if len(numeric) > 1 and not request.for_rate and (_are_alike(numeric, roles) or roles.rows < 7):
        some = numeric * bool(clear)
        together = [roles.option(*some, layout=layout) for layout in ("columns", "rolls")]
        together += [roles.option(*some, by=labels, layout="rolls")] * bool(labels)
    elif len(numeric) > 1 and not request.for_rate:
        grouped.append(roles.option(*numeric))
    alike = [column for column in columns if column.words and column.words.keys() == ranked[0].words.keys()]
    together += [roles.option(*alike), roles.option(*alike, layout="rolls")] * (len(alike) > 1)
    tallies: list[Options] = [{"layout": "tally"}] * any(c.is_named(headings.COUNT) for c in columns)
    if roles.rows <= 40 and all(column.has_no_repeats and not column.holds_lists for column in labels):
        tallies = [roles.option(column, layout="tally") for column in numeric[:3] if labels]
        tallies += [roles.option(by=by, layout="tally") for by in ([], labels)]
    first = together[::-1] if len(numeric) > roles.rows else [] if clear or labels else together
    return first + each + grouped + together + tallies


def _could_group(roles: Roles, used: list[Column]) -> list[Column]:
    """Names that repeat, unless each goes with one outcome, as an item does with its rarity."""

    def splits(column: Column) -> bool:
        pairs = set(zip(column.codes[SAMPLE].tolist(), used[0].codes[SAMPLE].tolist(), strict=True))
        return len(pairs) > len({name for name, _ in pairs})

    return [c for c in roles.possible_groups(used) if len(c.counts) <= len(c) / 2 + 1 and splits(c)]


def _are_dice(columns: list[Column], roles: Roles) -> bool:
    """Whether the header names a die a column: as `d6` or `Die 1` does, or above rolls of one kind."""
    stems = {headings.stem(column.name) for column in columns}
    has_names = any(c.words and c.has_no_repeats and not c.numbers for c in roles.free + roles.groups)
    if (has_names and len(columns) > min(roles.rows, 5)) or any(map(roles.table.is_unnamed, columns)):
        return False  # each row could be a die
    says_die = [bool(re.search(r"\b(die|dice|d\d+|d%)", headings.plain(c.name))) for c in columns]
    if any(says_die):
        return all(says_die)
    is_known = any(
        c.is_named(MAYBE_ROLL, headings.MAYBE_GROUP, headings.COUNT, headings.MEASURE) for c in columns
    )
    return not is_known and _are_alike(columns, roles) and (len(stems) == 1 or None in stems)


def _are_alike(columns: Sequence[Column], roles: Roles) -> bool:
    """Whether one kind of die could have made every column."""
    rolls = [column.outcomes().whole for column in columns]
    if any(
        20 * sum(seen.values()) < 19 * sum(c.numbers.values()) or not c.is_numeric
        for c, seen in zip(columns, rolls, strict=True)
    ):
        return False
    seen = sum(map(Counter, rolls), Counter[int]())
    if roles.request.faces and not roles.request.only_faces:
        return nearly_fits(seen, roles.request.faces)
    die = fitting_die(seen) or range(min(seen), max(seen) + 1)
    is_sorted = any(column.filled > 12 and (steps(column) >= 0).all() for column in columns)
    return (
        die.stop <= max(100, roles.request.sides or 0) + 1
        and not is_sorted
        and all(reaches_across(own, die) for own in rolls)
    )


def _refuse_lottery(roles: Roles, used: Sequence[Column]) -> None:
    """No number comes twice in a draw, and so the tests of dice do not hold."""
    balls = [c for c in roles.free if c.is_numeric and 0 < max(c.numbers) < 100 and not c.has_no_repeats]
    balls = balls if roles.rows > 20 else [c for c in roles.free if c.is_numeric and max(c.numbers) < 100]
    if used[0].holds_lists:
        balls, draws = [used[0]], [rolls_in_cell(cell) for cell in used[0].cells(SAMPLE)]
    else:
        balls = [column for column in balls if not column.is_named(headings.INDEX)]
        draws = [
            [x for x in row if isinstance(x, int)]
            for row in zip(*(c.cells(SAMPLE) for c in balls), strict=True)
        ]
    draws = [draw[:5] for draw in draws if len(draw) >= 4]  # a bonus ball comes from another drum
    size = len({ball for draw in draws for ball in draw})
    if size <= 12 or len(draws) < 3 or any(len(set(d)) < len(d) for d in draws) or used[0] not in balls:
        return
    by_chance = math.prod(1 - drawn / size for drawn in range(len(draws[0]))) ** len(draws)
    if (
        by_chance < 1e-3
        or all(d == sorted(d) for d in draws)
        or any(c.is_named(headings.LOTTERY) for c in balls)
    ):
        raise InputError(
            f"{quoted(c.name for c in balls)} never holds a number twice in a row, as in a lottery. "
            "Draws made without replacement cannot be judged as rolls of a die."
        )


def _pooled(columns: Sequence[Column], rows: Rows = ALL_ROWS) -> Column:
    """Every cell in reading order."""
    values = [value for column in columns for value in column.values]
    starts = np.cumsum([0, *(len(column.values) for column in columns)], dtype=np.int32)
    codes = np.column_stack(
        [column.codes[rows] + start for column, start in zip(columns, starts, strict=False)]
    )
    pooled = Column.of_codes(UNNAMED, values, codes.ravel())
    has_ticks_only = len(pooled.counts) <= 2 and len(set(values)) <= 2  # then a blank is a trial
    return pooled if has_ticks_only else pooled.take(~pooled.holds([None]))
