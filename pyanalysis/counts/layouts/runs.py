"""Tables with one run a row: trials and successes, successes and failures, or cells such as 6/12."""

import numpy as np

from pyanalysis.counts import headings
from pyanalysis.counts.headings import is_named
from pyanalysis.counts.layouts.roles import Choice, is_index, is_serial, joined
from pyanalysis.counts.outcomes import UNNAMED
from pyanalysis.counts.successes import checked_runs
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.typed import RUN, successes_and_trials
from pyanalysis.counts.values import count_of


def runs_in(choice: Choice) -> list[Runs]:
    """Empty if the table has another layout."""
    if choice.request.layout or choice.request.success is not None:
        return []
    if runs := _fractions(choice):
        return runs
    totals, successes = _by_name(choice) or _by_size(choice) or (None, [])
    if totals is None:
        return []
    used = [totals, *successes]
    found = []
    for group, rows in choice.split(used, choice.labels(used)):
        for column in successes:
            pairs = [p for p in zip(column.cells(rows), totals.cells(rows), strict=True) if p != (None, None)]
            if is_named(totals.name, headings.FAILURES):
                pairs = [(k, count_of(k, column.name) + count_of(rest, totals.name)) for k, rest in pairs]
            name = joined(group, column.name if len(successes) > 1 else "")
            found.append(checked_runs(name or UNNAMED, pairs))
    if any(map(_could_be_running_totals, found)):
        choice.table.notes.append("the rows were added up (if they are running totals, give only the last)")
    return found


def _could_be_running_totals(runs: Runs) -> bool:
    more_trials, more_successes = np.diff(runs.trials), np.diff(runs.successes)
    grows = (more_trials > 0) & (more_successes >= 0) & (more_successes <= more_trials)
    return grows.size >= 2 and bool(grows.all())


def _fractions(choice: Choice) -> list[Runs]:
    columns = [c for c in choice.chosen or choice.free if c.words and not c.numbers]
    columns = [column for column in columns if all(RUN.fullmatch(word) for word in column.words)]
    if len(columns) != 1 or not (choice.request.for_rate or choice.chosen or len(choice.free) == 1):
        return []
    found = []
    for group, rows in choice.split(columns, choice.labels(columns)):
        cells = [cell for cell in columns[0].cells(rows) if cell is not None]
        found.append(checked_runs(group or UNNAMED, map(successes_and_trials, cells)))
    return found


def _by_name(choice: Choice) -> tuple[Column, list[Column]] | None:
    """The column of trials (or else of failures), and those of successes."""
    columns = [
        column for column in choice.free if column.numbers or headings.plain(column.name) in ("n", "k")
    ]
    totals = [c for names in (headings.TRIALS, headings.FAILURES) for c in columns if is_named(c.name, names)]
    if not totals:
        return None
    total = next((column for column in totals if column in choice.chosen), totals[0])
    others = [column for column in choice.chosen or columns if column not in totals]
    named = [column for column in others if is_named(column.name, headings.SUCCESSES)]
    if any(headings.plain(column.name) == "k" for column in named):
        return total, others if choice.chosen else named
    if not named and (not choice.request.for_rate or is_named(total.name, headings.FAILURES)):
        return None
    successes = others if choice.chosen else named or _counts(others)
    # Beside row numbers, 0 and 1 are the outcomes of single trials.
    if not successes or (is_index(total) and all(set(column.numbers) <= {0, 1} for column in successes)):
        return None
    return total, successes


def _by_size(choice: Choice) -> tuple[Column, list[Column]] | None:
    """Two columns of counts, of which one is never the smaller."""
    columns = choice.chosen or _counts(choice.free)
    if not choice.request.for_rate or len(columns) != 2 or not all(column.is_numeric for column in columns):
        return None
    successes, trials = sorted(columns, key=lambda column: np.nansum(column.floats()))
    # Zeros and ones, or ones and blanks, are single trials beside some other figure.
    is_guess = choice.table.has_header and not choice.chosen
    if max(trials.numbers) <= 1 or (max(successes.numbers) <= 1 and (is_guess or None in successes.counts)):
        return None
    if (successes.floats() > trials.floats()).any():
        return None
    choice.table.notes.append(f"{trials.name} taken as the trials and {successes.name} as the successes")
    return trials, [successes]


def _counts(columns: list[Column]) -> list[Column]:
    numeric = [c for c in columns if c.is_numeric and not is_named(c.name, headings.INDEX)]
    return [column for column in numeric if not is_index(column) and not is_serial(column)]
