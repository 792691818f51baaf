"""Tables with one run a row: successes and trials, successes and failures, or cells such as 6/12."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.headings import FAILURES, SUCCESSES, TRIALS, plain
from pyanalysis.counts.layouts.roles import SAME_ROWS, Columns, Plan, Roles, is_index, is_serial, joined
from pyanalysis.counts.outcomes import UNNAMED
from pyanalysis.counts.request import OF_FAILURES, OF_TRIALS, RUNNING, Unclear
from pyanalysis.counts.successes import checked_runs, usual_success
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.typed import RUN, successes_and_trials
from pyanalysis.counts.values import count_of, key, quoted

MOST_RUNS = 100


def named_runs(roles: Roles) -> Iterator[Plan]:
    """Where --layout, the cells or the header say which column is the successes."""
    request = roles.request
    are_enough = len(roles.data) == 2 or len(roles.chosen) > 2
    if request.layout == RUNNING or (request.layout in (OF_TRIALS, OF_FAILURES) and are_enough):
        yield from _plans(roles, roles.data, request.layout)
    if request.layout or request.success is not None:
        return
    fractions = tuple(c for c in roles.data if c.words and not c.numbers and all(map(RUN.fullmatch, c.words)))
    if len(fractions) == 1 and not any(column.numbers or column.is_pair for column in roles.data):
        yield from _plans(roles, fractions, OF_TRIALS)
        return
    _refuse_bets(roles)
    columns = [c for c in roles.free if c.numbers or plain(c.name) in ("n", "k")]
    trials = [c for c in roles.chosen if c.is_named(TRIALS)] or [c for c in columns if c.is_named(TRIALS)]
    failures = [column for column in columns if column.is_named(FAILURES)]
    others = [column for column in roles.chosen or columns if column not in trials + failures]
    named = [column for column in others if column.is_named(SUCCESSES)]
    unnamed = [c for c in _counts(roles) if c in others and request.for_rate and not is_index(c)]
    parts = others if roles.chosen and (named or request.for_rate) else named or unnamed
    if trials and parts:
        yield from _of_trials(roles, parts, trials)
    elif failures and named and (request.for_rate or roles.rows > 1):
        rest = [c for c in _counts(roles) if c not in named + failures]
        is_vague = rest or len(named) > 1 or len(failures) > 1
        doubt = f"The header does not say which of {quoted(c.name for c in columns)} are the failures."
        for part in named:
            for against in dict.fromkeys([(*failures, *rest), *((column,) for column in failures)]):
                yield from _plans(roles, (part, *against), OF_FAILURES, doubt if is_vague else "", 3)


def _of_trials(roles: Roles, parts: list[Column], trials: list[Column]) -> Iterator[Plan]:
    k, n = parts[0], trials[0]
    are_marks = all(set(column.numbers) <= {0, 1} for column in parts) and plain(k.name) != "k"
    if (n.is_named(headings.TRIAL) and _repeats(n)) or (
        are_marks and is_index(n) and np.median(n.steps) == 1
    ):
        return  # these number the trials, and do not count them
    is_plural = plain(k.name).endswith("s") and plain(k.name) != "success"
    is_vague = not is_plural or plain(n.name) in ("total", "rolls")
    could_be_trials = are_marks and is_vague and n not in roles.chosen
    is_told = n in roles.chosen or (plain(n.name) == "n" and roles.rows < 6)
    if len(trials) > 1 or (len(parts) > 1 and not roles.chosen) or could_be_trials:
        doubt = f"The header does not say which of {quoted(c.name for c in parts + trials)} go together."
        for pair in ((part, whole) for whole in trials for part in parts):
            yield from _plans(roles, pair, OF_TRIALS, doubt, -1 if are_marks else 3)
    elif not is_told and len(n.steps) > 1 and (n.steps > 0).all() and (are_marks or (k.steps >= 0).all()):
        doubt = f"{n.name!r} only ever rises: the rows could be running totals, or separate runs."
        for layout in (RUNNING, OF_TRIALS):
            yield from _plans(roles, (k, n), layout, doubt, 3)
    else:
        yield from _plans(roles, (*parts, n), OF_TRIALS)


def drop_logs(roles: Roles) -> Iterator[Plan]:
    """A log may list only the drops, each beside the count of trials at which it came."""
    if not roles.request.for_rate or roles.request.layout:
        return
    counters = [c for c in roles.free if c.is_numeric and roles.request.success not in c.numbers]
    for column in (c for c in counters if c.steps.size >= min(2, len(counters)) and not is_serial(c)):
        others = [c for c in roles.free if c is not column and c.filled and not is_index(c)]
        rises = column.steps * (1 if column.steps[0] >= 0 else -1)
        if column.is_named(headings.TRIAL) and _repeats(column):
            doubt = f"{column.name!r} repeats, so several rows could belong to one trial."
            yield from _plans(roles, (column,), RUNNING, doubt, 4)
        elif (abs(rises) > 1).mean() >= 0.4 and not any(map(_shows_failures, others)):
            is_tally = all(c.has_no_repeats for c in others) and column is not roles.free[0]
            is_count = column.is_named(headings.TRIAL) or (max(column.numbers) > 20 and not is_tally)
            is_gap = column.is_named(TRIALS) and plain(column.name) not in ("n", "rolls", "total")
            doubt = f"{column.name!r} could count the trials, with a row for each drop only."
            if is_count and (rises > 0).all():
                yield from _plans(roles, (column,), RUNNING, f"{doubt} That omits any since the last.", 4)
            elif is_gap and not any(c.numbers for c in others):
                raise Unclear(
                    f"{doubt} Then give DROPS/TRIALS as DATA.", {"layout": "rolls"}, {"layout": "tally"}
                )


def _shows_failures(column: Column) -> bool:
    return None in column.counts or (len(column.counts) > 1 and usual_success(column.outcomes()) is not None)


def _repeats(column: Column) -> bool:
    """Whether it counts up, with several rows for one number."""
    return bool(len(column.numbers) > 2 and (column.steps >= 0).all() and (column.steps == 0).mean() > 0.1)


def unnamed_runs(roles: Roles) -> Iterator[Plan]:
    """Each way to take two columns as successes and trials, or as successes and failures."""
    if not roles.request.for_rate or roles.request.success is not None or roles.request.layout:
        return
    columns = [column for column in _counts(roles) if column.filled > 0.9 * len(column)][:8]
    # Among many columns, a long table is a log of single trials, and a header may have named the pair.
    if len(roles.data) > 2 and (roles.rows > MOST_RUNS or any(c.is_named(TRIALS, FAILURES) for c in columns)):
        return
    doubt = "The header does not say which column is the trials."
    for k, n in permutations(columns, 2):
        successes, others = np.nan_to_num([k.floats(), n.floats()])
        if (successes <= others).all() and others.max() > 1:
            yield from _plans(roles, (k, n), OF_TRIALS, doubt, 0.9)
        is_even = len(successes) > 2 and np.ptp(successes + others) == 0  # as parts of one whole are
        if min(successes.max(), others.max()) > 1 and (is_even or len(columns) <= 3):
            yield from _plans(roles, (k, n), OF_FAILURES, doubt, 2 if is_even else 0.8)


def _counts(roles: Roles) -> list[Column]:
    """The columns that could count successes or trials, as codes and measurements cannot."""
    columns = [c for c in roles.data if c.is_numeric and not c.holds_fractions and min(c.numbers) >= 0]
    return [c for c in columns if roles.chosen or not c.is_named(headings.CODE, headings.MEASURE)]


def _plans(
    roles: Roles, columns: Columns, layout: str, doubt: str = "", likelihood: float = 0
) -> Iterator[Plan]:
    if layout == RUNNING:
        yield Plan(layout, columns, (), partial(_running, roles, columns), doubt, likelihood)
        return
    for place, by in enumerate(roles.groupings(columns, are_counts=True)):
        read = partial(_runs, roles, columns, by, layout)
        yield Plan(layout, columns, by, read, doubt, likelihood + (-place if doubt else bool(by)))


def _runs(roles: Roles, columns: Columns, by: Columns, layout: str) -> list[Runs]:
    """The last column is the trials. Of successes and failures, the first is the successes."""
    parts = columns[:-1] if layout == OF_TRIALS and len(columns) > 1 else columns[:1]
    roles.notes += [SAME_ROWS] * (len(parts) > 1)
    found = []
    for group, rows in roles.split(columns, by):
        cells = [row for row in zip(*(c.cells(rows) for c in columns), strict=True) if set(row) != {None}]
        if not cells:
            roles.notes.append(f"skipped, with no trials: {group!r}")
            continue
        if layout == OF_FAILURES:
            cells = [(row[0] or 0, sum(count_of(n or 0, "Each count") for n in row)) for row in cells]
        elif len(columns) == 1:
            cells = [successes_and_trials(run) for (run,) in cells]
        for place, part in enumerate(parts):
            name = joined(group, part.name * (len(parts) > 1)) or UNNAMED
            found.append(checked_runs(name, ((row[place], row[-1]) for row in cells)))
    return found


def _running(roles: Roles, columns: Columns) -> list[Runs]:
    """Successes so far and trials so far, or only the trials at which each success came."""
    if len(columns) not in (1, 2) or not all(column.numbers for column in columns):
        raise InputError("--layout running needs --column: any successes so far, then the trials so far.")
    *parts, trials = columns
    k: float = trials.filled
    if parts and roles.request.since:
        return _running_by_period(roles, columns)
    if parts:
        rises = len(parts[0].numbers) > 1 and (parts[0].steps >= 0).all()
        k = max(parts[0].numbers) if rises else float(np.nansum(parts[0].floats()))
    elif (success := roles.request.success) is not None:
        found = [n for c in roles.free for value, n in c.counts.items() if key(value) == key(success)]
        if not found:
            raise InputError(f"--success {success} is in no column.")
        k = found[0]
    elif not trials.has_no_repeats:
        drops = sorted((n, word) for c in roles.free if len(c.words) > 1 for word, n in c.words.items())
        raise Unclear("Which drop is the success? Give --success.", *({"success": word} for _, word in drops))
    roles.split(columns, ())
    return [checked_runs(UNNAMED, [(int(k), max(trials.numbers))])]


def _running_by_period(roles: Roles, columns: Columns) -> list[Runs]:
    """What each period added to the totals."""
    periods = roles.split(columns, roles.by)
    totals = np.array([[max(c.take(rows).numbers, default=0) for c in columns] for _, rows in periods])
    in_order = np.argsort(columns[-1].floats(), stable=True)
    if (np.diff(columns[0].floats(in_order)) < 0).any():
        raise InputError(f"{columns[0].name!r} falls at times, so it is no running total.")
    added = np.diff(totals, axis=0, prepend=0).tolist()
    return [checked_runs(name, [(k, n)]) for (name, _), (k, n) in zip(periods, added, strict=True)]


def _refuse_bets(roles: Roles) -> None:
    """Unless --column or --success picks out how often a bet wins."""
    columns = roles.chosen or roles.table.columns
    bets = [c for c in columns if c.is_named(headings.BET) and c.holds_digits]
    wins = [
        c for c in columns if c.is_named(headings.PAYOUT) and not (c.is_pair or set(c.counts) <= {0, 1, None})
    ]
    if bets and wins and roles.request.for_rate:
        raise InputError(
            f"{bets[0].name!r} and {wins[0].name!r} are amounts of money, and a rate is successes "
            "in trials. To "
            "judge what is paid back, run `pyanalysis payout` on this file, with --fair and "
            "--top-prize. To judge "
            "how often a bet wins, name the column of outcomes with --column."
        )
