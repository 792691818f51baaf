"""Logs of a pity system: the pulls that each success took, or every pull in order."""

import re
from dataclasses import replace

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.words import counted
from pyanalysis.counts import headings
from pyanalysis.counts.dates import in_other_order
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.grids.files import tables_in
from pyanalysis.counts.layouts import read_tables
from pyanalysis.counts.layouts.roles import NO_GROUPS, Roles, grouped, is_index
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.request import Request, Unclear
from pyanalysis.counts.sources import Data
from pyanalysis.counts.successes import UNNAMED_RUNS, checked_runs, to_runs
from pyanalysis.counts.tallies import Reading, Runs
from pyanalysis.counts.typed import typed_counts
from pyanalysis.counts.values import Value, count_of, key, quoted, values_of

PITY = re.compile(r"\bpity\b")
WAIT = re.compile(r"\b(pity|gaps?|waits?)\b|^(pulls|wishes|rolls|summons|tries|attempts)\b")
MOST_STARS = 10  # a bare column of numbers no larger than this may be rarities


def waits_in(data: Data, request: Request) -> Reading[Runs] | None:
    """One run a success. None if the data are not of this kind."""
    notes = ["each number is the pulls that one success took"]
    if request.layout or (request.success is not None and not data.contents):
        return None
    if data.contents:
        tables = tables_in(data.contents, request, notes)
        roles = Roles(next(iter(tables.values())), request)
        _ask_about_banners(roles)
        column = _column_of_waits(roles) if request.success is None else _waits_of_successes(roles)
        if len(tables) > 1 or not column:
            return None
        groups = roles.split((column,), roles.groups)
        found: list[tuple[str, list[Value]]] = [
            (name, [cell for cell in column.cells(rows) if cell is not None]) for name, rows in groups
        ]
        notes += roles.notes
    else:
        is_list = isinstance(data.source, list | tuple | np.ndarray)
        cells = values_of(data.source) if is_list else typed_counts(str(data.source))
        if not cells or set(cells) <= {0, 1}:
            return None
        found = [("", cells)]
    items = tuple(_runs(name, cells) for name, cells in found if cells)
    successes, pulls = sum(sum(runs.successes) for runs in items), sum(sum(runs.trials) for runs in items)
    return Reading(items, f"{counted(successes, 'success', 'successes')} in {pulls:,} pulls", tuple(notes))


def with_other_orders(reading: Reading[Runs], data: Data, request: Request) -> Reading[Runs]:
    """For a log of every pull, whose times may allow a second order."""
    if not data.contents or any(runs.sequence is None for runs in reading.items):
        return reading
    table, *others = tables_in(data.contents, request, []).values()
    groups = [rows for _, rows in grouped(Roles(table, request).groups)]
    if others or not (reordered := in_other_order(table, groups)):
        return reading
    logs = [it for it in read_tables({"": reordered}, request, []) if isinstance(it, Outcomes)]
    orders = {it.name: it.sequence for it in (to_runs(log.with_one_spelling(), request, []) for log in logs)}
    items = tuple(replace(runs, other_sequence=orders.get(runs.name)) for runs in reading.items)
    return replace(reading, items=items)


def _ask_about_banners(roles: Roles) -> None:
    """Some games carry pity from one banner to the next, and the wrong guess would accuse an honest one."""
    for column in () if roles.request.by else roles.table.columns:
        if column.is_named(headings.BANNER) and len(column.counts.keys() - {None}) > 1:
            reason = f"The banners in {column.name!r} could each count their own pity, or share one count."
            raise Unclear(reason, {"by": roles.table.option_for(column)}, {"by": NO_GROUPS})


def _runs(name: str, cells: list[Value]) -> Runs:
    if 0 in (waits := [count_of(cell, "Each number of pulls") for cell in cells]):
        raise InputError("A success takes at least 1 pull: count the one that succeeded too.")
    # A last run with nothing in it marks even a single wait as a wait, and not as a total.
    return checked_runs(name or UNNAMED_RUNS, [*((1, wait) for wait in waits), (0, 0)])


def _column_of_waits(roles: Roles) -> Column | None:
    others = [column for column in roles.free if column not in roles.chosen]
    if len(roles.chosen) > 1 or (not roles.chosen and any(map(_says_what_came, others))):
        return None
    numeric = [c for c in roles.chosen or roles.free if c.is_numeric and max(c.numbers) > 1]
    numeric = [column for column in numeric if not (is_index(column) or _counts_each_pull(column))]
    named = [column for column in numeric if column.is_named(WAIT)]
    if len(named) > 1:
        reason = (
            f"Several columns could hold the pulls that each success took: {quoted(c.name for c in named)}."
        )
        raise Unclear(reason, *({"column": roles.table.option_for(column)} for column in named))
    is_alone = len(numeric) == len(roles.chosen or roles.table.columns) == 1
    bare = [column for column in numeric if is_alone and max(column.numbers) > MOST_STARS]
    return next(iter(named or bare), None)


def _waits_of_successes(roles: Roles) -> Column | None:
    """From a log of the rarer drops only, each with its own pity. The other rows are left blank."""
    pity = next((column for column in roles.free if column.is_named(PITY) and column.is_numeric), None)
    wanted = key(roles.request.success)
    kinds = [
        c
        for c in roles.chosen or roles.free
        if c is not pity and not is_index(c) and wanted in map(key, c.counts)
    ]
    if pity is None or not kinds or _counts_each_pull(pity):
        return None
    is_success = kinds[0].holds([value for value in kinds[0].counts if key(value) == wanted])
    if np.nansum(pity.floats(is_success)[1:]) <= roles.rows >= MOST_STARS * is_success.sum():
        return None  # it has a row for every pull
    return Column(
        pity.name, (*pity.values, None), np.where(is_success, pity.codes.astype(int), len(pity.values))
    )


def _counts_each_pull(column: Column) -> bool:
    """Such a counter mostly rises by 1, or falls by 1 if the newest pull comes first."""
    return column.steps.size > 5 and bool(abs(np.median(column.steps)) == 1 == np.median(abs(column.steps)))


def _says_what_came(column: Column) -> bool:
    """Then not every row need be a success."""
    is_count = column.is_named(headings.SUCCESSES) and column.is_numeric
    return is_count or (column.is_named(headings.OUTCOME) and len(column.counts) > 1)
