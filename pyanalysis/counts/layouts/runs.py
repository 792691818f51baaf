"""Tables with one run a row: trials and successes, successes and failures, or cells such as 6/12."""

from dataclasses import replace

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.headings import is_named
from pyanalysis.counts.layouts.roles import SAMPLE, Choice, as_option, is_index, is_serial, joined
from pyanalysis.counts.outcomes import UNNAMED
from pyanalysis.counts.successes import checked_runs
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.totals import row_of_totals
from pyanalysis.counts.typed import RUN, successes_and_trials
from pyanalysis.counts.values import count_of, is_word, quoted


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
    if (row := _row_of_totals(choice, used)) is not None:
        kept = np.arange(len(totals)) != row
        places = {place: column.take(kept) for place, column in choice.table.places.items()}
        return runs_in(Choice.of(replace(choice.table, places=places), choice.request))
    found = []
    for group, rows in choice.split_counts(used):
        for column in successes:
            pairs = [p for p in zip(column.cells(rows), totals.cells(rows), strict=True) if p != (None, None)]
            if is_named(totals.name, headings.FAILURES):
                pairs = [(k, count_of(k, column.name) + count_of(rest, totals.name)) for k, rest in pairs]
            name = joined(group, column.name if len(successes) > 1 else "")
            found.append(checked_runs(name or UNNAMED, pairs))
    is_told = set(used) <= set(choice.chosen) or headings.plain(totals.name) == "n"
    if not is_told and all(map(_could_be_running_totals, found)):
        trials, counts = found[0].trials, found[0].successes
        # With a 1 on every row, each row is a drop and the count at which it came.
        drops = len(counts) if set(counts) == {1} else counts[-1]
        raise InputError(
            f"{totals.name!r} only ever rises. The rows could be running totals (give {drops}/{trials[-1]} "
            f"as DATA), or separate runs to add up ({as_option(used)}). Choose the one that you mean."
        )
    return found


def _row_of_totals(choice: Choice, used: list[Column]) -> int | None:
    if choice.by or len(used[0]) > SAMPLE.stop:
        return None
    for names in (column for column in choice.table.columns if column.words and column not in used):
        labels = names.cells()
        row = row_of_totals(labels, [column.cells() for column in used])
        if row is None or headings.is_occasion(str(labels[row])) or is_named(names.name, headings.NOTE):
            continue
        label = quoted([labels.pop(row)])
        if len(labels) == 2 and all(is_word(x) and not headings.is_occasion(str(x)) for x in labels):
            raise InputError(
                f"The row {label} is the sum of the other two. It could be their total (rename it Total), "
                f"or a row like them (--by {names.as_typed}). Choose the one that you mean."
            )
        choice.table.notes.append(f"{label} skipped as the total")
        return row
    return None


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
    for group, rows in choice.split_counts(columns):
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
