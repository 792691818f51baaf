"""Which columns hold the outcomes, if the user has not said: the header settles it, or the user is asked."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.die_size import fitting_die, nearly_fits, reaches_across
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.headings import COUNT, FACE, GROUP, MAYBE_GROUP, MAYBE_ROLL, ROLL, SIZE_IN_NAME
from pyanalysis.counts.layouts.roles import SAMPLE, Roles, is_total, steps
from pyanalysis.counts.layouts.runs import ways_to_pair
from pyanalysis.counts.request import Options, Unclear
from pyanalysis.counts.successes import usual_success
from pyanalysis.counts.values import is_word, key, quoted


def data_columns(roles: Roles) -> list[Column]:
    candidates = _candidates(roles)
    has_modifier = any(column.is_named(headings.MODIFIER, headings.ADDS) for column in roles.table.columns)
    if (
        has_modifier
        and not roles.request.for_rate
        and any("result" in key(column.name) for column in candidates)
    ):
        reason = "A result may add up several dice, or a modifier, and would then be no die's own roll."
        raise Unclear(reason, *_ways(roles, candidates))
    if not (columns := _settled(roles, candidates)):
        found = quoted((column.name for column in candidates), most=12)
        raise Unclear(f"Several columns could be the data: {found}.", *_ways(roles, candidates))
    if len(roles.table.columns) > 1 and columns[0].is_named(FACE) and columns[0].has_no_repeats:
        raise InputError(f"{columns[0].name!r} lists each face once, but no column holds their counts.")
    if not roles.request.layout and (others := _could_group(roles, columns)):
        reason = f"The rows could be taken together, or grouped by {quoted(c.name for c in others)}."
        raise Unclear(reason, roles.option(*columns), *(roles.option(by=[*roles.groups, c]) for c in others))
    return columns


def are_alike(columns: Sequence[Column], roles: Roles) -> bool:
    """Whether one kind of die could have made every column."""
    request, rolls = roles.request, [column.outcomes().whole for column in columns]
    if any(
        sum(own.values()) <= 0.95 * sum(c.numbers.values()) for c, own in zip(columns, rolls, strict=True)
    ):
        return False
    seen = sum(map(Counter, rolls), Counter[int]())
    if request.faces and not request.only_faces:
        return nearly_fits(seen, request.faces)
    die = fitting_die(seen) or range(min(seen), max(seen) + 1)
    is_sorted = any(column.filled > 12 and (steps(column) >= 0).all() for column in columns)
    is_small = die[-1] <= max(100, request.sides or 0)
    return is_small and not is_sorted and all(reaches_across(own, die) for own in rolls)


def _candidates(roles: Roles) -> list[Column]:
    """The columns that nothing rules out."""
    request = roles.request
    totals = [column for column in roles.data if roles.table.has_header and is_total(column, roles.data)]
    if totals and request.faces and request.faces[0] != 1 and not request.only_faces:
        return totals  # --fair describes sums, and here they are
    if not (columns := [column for column in roles.data if column not in totals]):
        found = quoted(column.name for column in roles.table.columns)
        raise InputError(f"{found}: an index, a date or a total is read only if --column names it.")

    def varies_as_outcomes_do(column: Column) -> bool:
        if column.numbers or column.holds_lists:
            return len(column.counts) > 1 or roles.rows < 7 or bool(request.layout)
        return len(column.counts) > 1 and not column.has_no_repeats

    columns = [c for c in columns if varies_as_outcomes_do(c) or _is_clear(c, roles)] or columns
    # A word that the user named shows where it stands. A number could stand anywhere.
    named = {key(v) for v in (request.success, *(request.faces or ())) if is_word(v)}
    return [column for column in columns if named & {*map(key, column.words)}] or columns


def _is_clear(column: Column, roles: Roles) -> bool:
    if not roles.request.for_rate:
        return column.is_named(ROLL, FACE)
    is_readable = roles.request.success is not None or _holds_trials(column)
    return is_readable and column.is_named(ROLL, FACE, headings.SUCCESSES)


def _holds_trials(column: Column) -> bool:
    return usual_success(column.outcomes()) is not None


def _settled(roles: Roles, columns: list[Column]) -> list[Column]:
    """Empty if it would take a guess."""
    table, request = roles.table, roles.request
    if len(columns) == 1:
        return columns
    numeric = [column for column in columns if column.is_numeric or column.holds_lists]
    clear = [column for column in columns if _is_clear(column, roles)]
    # Beside a count, a `d20` or numbers with no heading, even `result` may not be the whole story.
    rivals = [c for c in numeric if c.is_named(COUNT, SIZE_IN_NAME, GROUP) or table.is_unnamed(c)]
    if len({*clear, *rivals}) == len(clear) == 1 and (clear[0] in numeric or request.for_rate or not numeric):
        return clear
    if request.layout:
        return numeric or columns
    if request.for_rate:
        others = [column for column in columns if request.success is not None or not _holds_trials(column)]
        are_amounts = len(others) == len(columns) - 1 and all(min(c.numbers, default=0) > 100 for c in others)
        return [column for column in columns if are_amounts and column not in others]
    if clear or not table.has_header:
        return []
    if len(numeric) == 1:
        return numeric if numeric[0].is_named(MAYBE_ROLL) else []
    return (numeric or columns) if _are_dice(numeric or columns, roles) else []


def _are_dice(columns: list[Column], roles: Roles) -> bool:
    """Whether the header names a die a column: as `d6` or `Die 1` does, or above rolls of one kind."""
    has_row_names = any(c.words and c.has_no_repeats and not c.numbers for c in roles.free + roles.groups)
    if (has_row_names and len(columns) > min(roles.rows, 5)) or any(map(roles.table.is_unnamed, columns)):
        return False  # each row could be a die
    if any(says_die := [re.search(r"\b(die|dice|d\d+|d%)", headings.plain(c.name)) for c in columns]):
        return all(says_die)
    if any(column.is_named(MAYBE_ROLL, MAYBE_GROUP, COUNT, headings.MEASURE) for column in columns):
        return False
    return all(column.is_pair for column in columns) or are_alike(columns, roles)


def _could_group(roles: Roles, used: list[Column]) -> list[Column]:
    """Names that repeat, unless each goes with one outcome, as an item does with its rarity."""

    def splits(column: Column) -> bool:
        pairs = set(zip(column.codes[SAMPLE].tolist(), used[0].codes[SAMPLE].tolist(), strict=True))
        return len(pairs) > len({name for name, _ in pairs})

    return [c for c in roles.possible_groups(used) if len(c.counts) <= len(c) / 2 + 1 and splits(c)]


def _ways(roles: Roles, columns: list[Column]) -> list[Options]:
    """Every reading of a table whose header does not settle it, the likeliest first."""
    option, request = roles.option, roles.request
    ranked = sorted(columns, key=lambda column: _likelihood(column, roles), reverse=True)
    each = [option(column) for column in ranked]
    grouped = [option(c, by=[*roles.groups, by]) for c in ranked[:4] for by in _could_group(roles, [c])]
    if request.for_rate and request.success is None:
        sure = sum(map(_holds_trials, ranked))
        return each[:sure] + ways_to_pair(roles) + each[sure:] + grouped

    numeric = [column for column in columns if column.is_numeric]
    labels = [c for c in roles.table.columns if c.words and not c.numbers and c not in roles.by][:1]
    several = [c for c in columns if c.words and c.words.keys() == ranked[0].words.keys()] or numeric
    together: list[Options] = []
    is_one_kind = len(several) > 1 and (several != numeric or roles.rows < 7 or are_alike(numeric, roles))
    if is_one_kind and not request.for_rate:
        named = several if several != numeric or any(_is_clear(c, roles) for c in columns) else []
        together = [option(*named, layout="columns"), option(*named, layout="rolls")]
        together += [option(*named, by=labels, layout="rolls")] if labels and several == numeric else []
    elif len(several) > 1 and not request.for_rate:
        grouped.append(option(*several))
    tallies: list[Options] = [{"layout": "tally"}] if any(c.is_named(COUNT) for c in columns) else []
    if roles.rows <= 40 and all(c.has_no_repeats for c in labels) and not any(c.holds_lists for c in columns):
        tallies = [option(column, layout="tally") for column in numeric[:3] if labels]
        tallies += [{"layout": "tally"}, option(by=labels, layout="tally")]
    first = together[::-1] if len(numeric) > roles.rows else together if not labels else []
    return first + each + grouped + together + tallies


def _likelihood(column: Column, roles: Roles) -> tuple[bool, float]:
    """Only to put the choices in order."""
    if roles.request.success is not None:
        return key(roles.request.success) in map(key, column.counts), -len(column.counts)
    if roles.request.for_rate:
        return _holds_trials(column), _is_clear(column, roles)
    die = fitting_die(seen) if (seen := column.outcomes().whole) else None
    fills_die = round(len(seen) / len(die), 1) * math.log(len(die)) if die else len(column.words) > 1
    return column.holds_lists or column.is_named(ROLL, FACE, SIZE_IN_NAME), fills_die
