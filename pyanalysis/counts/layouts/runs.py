"""Tables with one run a row: successes and trials, successes and failures, or cells such as 6/12."""

import re
from itertools import permutations

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.headings import FAILURES, SUCCESSES, TRIALS
from pyanalysis.counts.layouts.roles import SAME_ROWS, Roles, is_index, is_serial, joined, steps
from pyanalysis.counts.outcomes import UNNAMED
from pyanalysis.counts.request import RUN_LAYOUTS, Options, Unclear
from pyanalysis.counts.successes import checked_runs, usual_success
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.typed import RUN, successes_and_trials
from pyanalysis.counts.values import count_of, key, quoted

OF_TRIALS, OF_FAILURES = RUN_LAYOUTS


def runs_in(roles: Roles) -> list[Runs]:
    """Empty if the table has another layout."""
    request = roles.request
    if request.layout in RUN_LAYOUTS:
        if len(roles.data) != 2:
            raise InputError(
                f"--layout {request.layout} needs two columns, in that order: name them with --column."
            )
        return _runs(roles, roles.data[:1], roles.data[1], request.layout)
    if request.layout == "running":
        return [_running(roles)]
    if request.layout:
        return []
    if request.for_rate and not request.column and request.success is None:
        _refuse_bets(roles)
    found = [] if request.success is not None else _fractions(roles) or _by_header(roles)
    if request.for_rate and not found:
        _ask_about_drop_log(roles)
        if len(roles.chosen) == 2 and request.success is None and (ways := ways_to_pair(roles)):
            _refuse_bets(roles)
            raise Unclear("The header does not say which column is the trials.", *ways)
    return found


def ways_to_pair(roles: Roles) -> list[Options]:
    """Each way to take two columns as successes and trials, or as successes and failures."""
    ways: dict[tuple[int, int], Options] = {}
    for k, n in permutations([c for c in _counts(roles.data) if c.filled > 0.9 * len(c)][:8], 2):
        successes, others = np.nan_to_num([k.floats(), n.floats()])
        # Parts that always add up to the same number are likeliest, and then a column that holds the other.
        if (successes <= others).all() and others.max() > 1:
            ways[1 + (not n.is_named(TRIALS)), len(ways)] = roles.option(k, n, layout=OF_TRIALS)
        if max(successes.max(), others.max()) > 1:
            is_even = len(successes) > 2 and np.ptp(successes + others) == 0
            ways[0 if is_even else 3, len(ways)] = roles.option(k, n, layout=OF_FAILURES)
    return [ways[rank] for rank in sorted(ways)]


def _counts(columns: list[Column]) -> list[Column]:
    return [c for c in columns if c.is_numeric and all(isinstance(n, int) and n >= 0 for n in c.numbers)]


def _by_header(roles: Roles) -> list[Runs]:
    """Where it names the trials, or the failures, and only one column can be the successes."""
    columns = [c for c in roles.free if c.numbers or headings.plain(c.name) in ("n", "k")]
    chosen = [column for column in columns if column in roles.chosen]
    for pattern, layout in ((TRIALS, OF_TRIALS), (FAILURES, OF_FAILURES)):
        wholes = [c for c in chosen if c.is_named(pattern)] or [c for c in columns if c.is_named(pattern)]
        others = [c for c in (chosen if roles.chosen else columns) if c not in wholes]
        named = [column for column in others if column.is_named(SUCCESSES)]
        may_be_unnamed = roles.request.for_rate and layout == OF_TRIALS
        unnamed = [
            c for c in _counts(others) if c in roles.data and not c.is_named(FAILURES, headings.MEASURE)
        ] * may_be_unnamed
        parts = others if roles.chosen and (named or may_be_unnamed) else named or unnamed
        if (
            not wholes
            or not parts
            or (not roles.request.for_rate and roles.rows == 1 and layout == OF_FAILURES)
        ):
            continue
        # Beside row numbers, 0 and 1 are the outcomes of single trials.
        are_marks = all(set(c.numbers) <= {0, 1} for c in parts) and headings.plain(parts[0].name) != "k"
        if are_marks and is_index(wholes[0]) and np.median(steps(wholes[0])) == 1:
            continue
        is_plural = re.search("[sk]$", key(parts[0].name)) and key(parts[0].name) != "success"
        is_vague = (
            are_marks
            and wholes[0] not in chosen
            and layout == OF_TRIALS
            and (not is_plural or key(wholes[0].name) in ("total", "rolls"))
        )
        if len(wholes) > 1 or (len(parts) > 1 and not chosen) or is_vague:
            ways = [roles.option(k, n, layout=layout) for n in wholes for k in parts]
            singly = [
                roles.option(column, layout="rolls")
                for column in parts
                if are_marks and len(column.counts) > 1
            ]
            names = quoted((column.name for column in parts + wholes), most=12)
            raise Unclear(f"The header does not say which of {names} go together.", *singly, *ways)
        is_told = wholes[0] in chosen or (headings.plain(wholes[0].name) == "n" and roles.rows < 6)
        if not is_told and layout == OF_TRIALS and _rise_together(parts[0], wholes[0]):
            reason = (
                f"{wholes[0].name!r} only ever rises: the rows could be running totals, or separate runs."
            )
            ways = [roles.option(parts[0], wholes[0], layout=way) for way in ("running", None)]
            raise Unclear(reason, *ways, *[roles.option(parts[0], layout="rolls")] * are_marks)
        return _runs(roles, parts, wholes[0], layout)
    return []


def _runs(roles: Roles, parts: list[Column], whole: Column, layout: str) -> list[Runs]:
    found = []
    roles.notes += [SAME_ROWS] * (len(parts) > 1)
    for group, rows in roles.split_counts([whole, *parts]):
        for part in parts:
            pairs = [p for p in zip(part.cells(rows), whole.cells(rows), strict=True) if p != (None, None)]
            if layout == OF_FAILURES:
                pairs = [
                    (k or 0, count_of(k or 0, part.name) + count_of(n or 0, whole.name)) for k, n in pairs
                ]
            if pairs:
                found.append(checked_runs(joined(group, part.name * (len(parts) > 1)) or UNNAMED, pairs))
            else:
                roles.notes.append(f"skipped, with no trials: {group!r}")
    return found


def _fractions(roles: Roles) -> list[Runs]:
    columns = [c for c in roles.data if c.words and not c.numbers and all(map(RUN.fullmatch, c.words))]
    if len(columns) != 1 or any(c.numbers or c.is_pair for c in roles.data):
        return []
    return [
        checked_runs(group or UNNAMED, map(successes_and_trials, filter(None, columns[0].cells(rows))))
        for group, rows in roles.split_counts(columns)
    ]


def _rise_together(successes: Column, trials: Column) -> bool:
    more_successes, more_trials = steps(successes), steps(trials)
    if len(more_trials) < 2 or len(more_successes) != len(more_trials):
        return False
    are_marks = max(successes.numbers) <= 1
    return bool((more_trials > 0).all() and (are_marks or (more_successes >= 0).all()))


def _ask_about_drop_log(roles: Roles) -> None:
    """A log may list only the drops, each beside the count of trials at which it came."""
    for column in _counts(roles.free):
        others = [c for c in roles.free if c is not column and c.filled and not is_index(c)]
        shows_failures = any(
            None in c.counts or (len(c.counts) > 1 and usual_success(c.outcomes())) for c in others
        )
        rises = steps(column)
        if column.is_named(headings.TRIAL) and (rises >= 0).all() and (rises == 0).sum() > len(rises) / 10:
            reason = f"{column.name!r} repeats, so several rows could belong to one trial."
            raise Unclear(reason, roles.option(column, layout="running"), {"layout": "rolls"})
        if (
            shows_failures
            or not rises.size
            or np.mean(abs(rises) > 1) < 0.4
            or roles.request.success in column.numbers
        ):
            continue
        is_named = column.is_named(TRIALS) and headings.plain(column.name) not in ("n", "rolls", "total")
        is_steady = bool((rises > 0).all() or (rises < 0).all()) and max(column.numbers) > 20
        could_be_tally = all(c.has_no_repeats for c in others) and column is not roles.free[0]
        if is_named or (is_steady and not could_be_tally and not is_serial(column)):
            raise Unclear(
                f"{column.name!r} could be a running count of trials, with a row for each drop only. "
                "That leaves out any trials since the last drop.",
                *[roles.option(column, layout="running")] * is_steady,
                *({"layout": layout} for layout in ("rolls", "tally")),
            )


def _running(roles: Roles) -> Runs:
    """Successes so far and trials so far, or only the trials at which each success came."""
    *parts, trials = roles.chosen or roles.free
    if len(parts) > 1 or not all(column.numbers for column in (*parts, trials)):
        raise InputError(
            "--layout running needs --column: the successes so far, if any, then the trials so far."
        )
    k: float = trials.filled
    if parts:
        rises = len(parts[0].numbers) > 1 and (steps(parts[0]) >= 0).all()
        k = max(parts[0].numbers) if rises else float(np.nansum(parts[0].floats()))
    elif roles.request.success is not None:
        success = key(roles.request.success)
        k = next((n for c in roles.free for value, n in c.counts.items() if key(value) == success), 0)
    roles.split([*parts, trials], [])
    return checked_runs(UNNAMED, [(int(k), max(trials.numbers))])


def _refuse_bets(roles: Roles) -> None:
    bets = [c for c in roles.data if c.numbers and c.is_named(headings.BET)]
    wins = [c for c in roles.data if c.is_named(headings.PAYOUT) and not set(c.numbers) <= {0, 1}]
    if bets and wins:
        raise InputError(
            f"{bets[0].name!r} and {wins[0].name!r} are amounts of money, and a rate is successes in trials. "
            "To judge how often a bet wins, name the column of outcomes with --column."
        )
