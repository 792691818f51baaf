"""Which columns are data, which name a die, and which are an index, a date or a total."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.headings import is_named
from pyanalysis.counts.request import Request
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tables.table import Group, Table, groups
from pyanalysis.counts.values import is_date, listed, quoted

SAMPLE = slice(2000)


@dataclass(frozen=True)
class Choice:
    """A table, and the columns that --column and --by picked from it."""

    table: Table
    request: Request
    chosen: list[Column]
    by: list[Column]

    @classmethod
    def of(cls, table: Table, request: Request) -> Choice:
        table = _with_names_filled_down(table, request)
        chosen, by = table.find(request.column, "--column"), table.find(request.by, "--by")
        if both := [column.name for column in chosen if column in by]:
            raise InputError(
                f"--column and --by both name {quoted(both)}: the data cannot be their own groups."
            )
        return cls(table, request, chosen, by)

    @cached_property
    def free(self) -> list[Column]:
        """The columns that could be data: no groups, dates, notes or figures worked out from others."""
        columns = [column for column in self.table.columns if column not in self.by]
        return [column for column in columns if column in self.chosen or not is_aside(column)]

    @property
    def numeric(self) -> list[Column]:
        """The columns that could be counts."""
        columns = [column for column in self.free if not is_named(column.name, headings.INDEX)]
        return [column for column in self.chosen or columns if column.numbers]

    def labels(self, used: Sequence[Column]) -> list[Column]:
        """The columns to group by: those of --by, or else those with a name such as `die` or `player`."""
        if self.by or self.request.layout == "rolls":
            return self.by
        named = [c for c in self.free if c not in used and c.filled and is_named(c.name, headings.LABEL)]
        # Beside `roll`, numbers under `die` are labels. Beside `coin`, they are rolls that were not chosen.
        if not is_named(used[0].name, headings.ROLL | headings.FACE | headings.TRIALS):
            named = [column for column in named if not column.is_numeric]
        return sorted(named, key=lambda column: headings.LABEL_ORDER.index(headings.plain(column.name)))

    def unread_names(self, used: Sequence[Column]) -> list[Column]:
        """Columns that give the rows different names, though nothing groups by them."""
        columns = [c for c in self.free if c not in (*used, *self.labels(used)) and not c.is_numeric]
        columns = [c for c in columns if len(c.words) > 1 and not is_named(c.name, headings.INDEX)]
        return [c for c in columns if c.filled > len(c) / 2 and not all(map(headings.is_occasion, c.words))]

    def split_counts(self, used: Sequence[Column]) -> list[Group]:
        """As `split`, for rows that are added up: those of different names only if the user says so."""
        if not self.by and not set(used) <= set(self.chosen) and (names := self.unread_names(used)):
            raise InputError(
                f"{names[0].name!r} names the rows {quoted(names[0].words, most=3)}. They could be separate "
                f"(--by {names[0].as_typed}), or parts of one count ({as_option(used)}). "
                "Pass the one that you mean."
            )
        return self.split(used, self.labels(used))

    def split(self, used: Sequence[Column], labels: Sequence[Column]) -> list[Group]:
        """The groups of rows that the labels make."""
        self.note_use(used, labels)
        return groups(labels)

    def note_use(self, used: Sequence[Column], labels: Sequence[Column]) -> None:
        """Tell the user which columns were read, and which were not."""
        unused = [column.name for column in self.table.columns if column not in (*used, *labels)]
        is_named_die = self.table.has_header and len(used) == 1 and not is_named(used[0].name, headings.ROLL)
        note = joined(
            f"from {quoted(column.name for column in used)}" if unused or is_named_die else "",
            f"by {quoted(column.name for column in labels)}" if labels else "",
            f"(not read: {listed(unused, most=4)})" if unused else "",
        )
        if note:
            self.table.notes.insert(0, note)


def _with_names_filled_down(table: Table, request: Request) -> Table:
    """People name a die on its first row only, and merged cells are saved that way."""
    chosen, by = table.find(request.column, "--column"), table.find(request.by, "--by")
    places = dict(table.places)
    for place, column in table.places.items():
        # A column that names what dropped is sparse too, but there a blank means no drop.
        could_be_data = column in chosen or len(places) == 1 or request.success is not None
        is_label = column in by or (is_named(column.name, headings.LABEL) and not could_be_data)
        is_sparse = len(column.words) > 1 and column.filled <= len(column) / 4
        if is_label and is_sparse and column.cells(slice(1)) != [None]:
            places[place] = column.filled_down()
            table.notes.append(f"a blank in {column.name!r} repeats the name above it")
    return replace(table, places=places)


def is_aside(column: Column) -> bool:
    names = (headings.DATE, headings.DERIVED, headings.NOTE)
    words = list(islice(column.words, 20))
    holds_dates = not column.is_numeric and sum(map(is_date, words)) > len(words) / 2
    return holds_dates or any(is_named(column.name, pattern) for pattern in names)


def is_index(column: Column) -> bool:
    """Row numbers, which may start again for each die, or anything else that only ever grows."""
    if not column.is_numeric:
        return False
    numbers = column.floats(SAMPLE)
    numbers = numbers[~np.isnan(numbers)]
    steps = np.diff(numbers)
    if len(steps) < 2:
        return False
    if numbers[0] in (0, 1) and (steps == 1).all():
        return True
    # Any other pattern needs more rows before chance is ruled out.
    is_steady = (steps > 0).all() or (steps == -1).all()
    mostly_counts_up = (steps == 1).mean() > 0.8 and len(column.numbers) > 20
    return bool((len(steps) >= 7 and is_steady) or mostly_counts_up)


def is_serial(column: Column) -> bool:
    """Numbers far too large for rolls: a spreadsheet's dates, or timestamps."""
    return column.is_numeric and min(column.numbers) > 10_000


def is_total(column: Column, beside: Sequence[Column]) -> bool:
    """By its name, or because it is the sum of the others in every row."""
    if is_named(column.name, headings.TOTAL):
        return True
    others = [other for other in beside if other is not column and other.is_numeric]
    if len(others) < 2 or len(column) < 4 or column not in (beside[0], beside[-1]) or not column.is_numeric:
        return False
    sums = np.nansum([other.floats(SAMPLE) for other in others], axis=0)
    return len(column.numbers) > 2 and np.array_equal(sums, column.floats(SAMPLE))


def is_repeated_label(column: Column) -> bool:
    """Words that come again and again, as the names of dice do."""
    is_full = column.filled >= 0.9 * len(column)
    return not column.is_numeric and is_full and 2 <= len(column.words) <= len(column) / 2


def as_option(columns: Sequence[Column]) -> str:
    return " ".join(f"--column {column.as_typed}" for column in columns)


def joined(*names: str) -> str:
    return " ".join(name for name in names if name)
