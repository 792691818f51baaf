"""Which columns could be the data, which group the rows, and which are an index, a date or a total."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import ALL_ROWS, Column, Rows
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.headings import is_occasion, plain
from pyanalysis.counts.limits import MOST_GROUPS
from pyanalysis.counts.request import Options, Request, Unclear, names
from pyanalysis.counts.values import is_date, listed, quoted

SAMPLE = slice(2000)
SAME_ROWS = "the columns may describe the same trials (--layout columns says that they do not)"


class Roles:
    """A table, and what the request and the header say about its columns."""

    def __init__(self, table: Table, request: Request, notes: list[str], is_a_day: bool) -> None:
        self.table, self.request, self.notes, self.is_a_day = table, request, notes, is_a_day
        self.chosen = table.find(names(request.column), "--column")
        self.by = table.find(names(request.by), "--by")
        self.rows = len(table.columns[0])
        if both := [column.name for column in self.chosen if column in self.by]:
            raise InputError(f"--column and --by both name {quoted(both)}: data cannot be their own groups.")

    @cached_property
    def groups(self) -> list[Column]:
        """Those of --by, or else those that clearly name a die or a player."""
        if self.by or self.request.layout == "rolls":
            return self.by
        others = [c for c in self.table.columns if c not in self.chosen and c.filled and not c.holds_lists]
        clear = [column for column in others if column.is_named(headings.GROUP) or _holds_dice(column)]
        rest = [c for c in self.table.columns if c.filled and not (c in clear or _is_aside(c) or is_index(c))]
        # `coin` may hold heads and tails, and numbers under `die` may be its rolls.
        if not any(c.numbers and headings.is_familiar(c.name) for c in rest):
            clear = [c for c in clear if not (c.numbers and plain(c.name) in ("die", "dice", "coin"))]
        clear = [column for column in clear if not column.is_pair]
        sets = [column for column in others if clear and column.words and plain(column.name) == "set"]
        return [column for column in others if column in clear + sets] if rest or self.chosen else []

    @cached_property
    def free(self) -> list[Column]:
        """The columns that are no groups, dates, notes or figures worked out from others."""
        return [c for c in self.table.columns if c in self.chosen or not (c in self.groups or _is_aside(c))]

    @cached_property
    def data(self) -> list[Column]:
        """The columns that could hold outcomes or counts."""
        columns = [c for c in self.free if c.filled and not c.is_named(headings.INDEX) and not is_serial(c)]
        # A few rolls can count up by chance, but an index comes first, and there is something else to read.
        suspects = columns if self.rows > 7 else [column for column in columns if column.is_numeric][:1]
        if self.rows < 7 and not self.table.has_header and len(self.table.columns) > 2:
            suspects = []
        others = [column for column in columns if not (column in suspects and is_index(column))]
        return self.chosen or others or [column for column in columns if len(column.numbers) <= 20]

    def option(self, *columns: Column, by: Sequence[Column] = (), layout: str | None = None) -> Options:
        """What the user would pass to read these columns."""
        options = {"column": [*map(self.table.option_for, columns)], "by": [*map(self.table.option_for, by)]}
        given = {name: value[0] if len(value) == 1 else value for name, value in options.items() if value}
        return given | ({"layout": layout} if layout else {})

    def possible_groups(self, used: Sequence[Column]) -> list[Column]:
        """Columns that give the rows different names, though nothing says that they group them."""

        def could_group(column: Column) -> bool:
            if self.groups:  # rolls with advantage must still be kept apart
                return any(
                    headings.is_named(word, headings.ADVANTAGE) for word in (column.name, *column.words)
                )
            if column.numbers:
                are_sizes = set(column.numbers) <= {4, 6, 8, 10, 12, 20, 100}
                return (are_sizes or column.is_named(headings.MAYBE_GROUP)) and not column.has_no_repeats
            return len(column.words) > 1 and not (column.holds_lists or all(map(is_occasion, column.words)))

        return [c for c in self.free if c not in used and len(c.counts) > 1 and could_group(c)]

    def split_counts(self, used: Sequence[Column]) -> list[tuple[str, Rows]]:
        """As `split`, for rows that are added up: those of different names only if the user says so."""
        if not set(used) <= set(self.chosen) and (others := self.possible_groups(used)):
            reason = f"The rows could be added up, or kept apart by {quoted(c.name for c in others)}."
            raise Unclear(reason, *(self.option(by=[column]) for column in others), self.option(*used))
        return self.split(used, self.groups)

    def split(self, used: Sequence[Column], by: Sequence[Column]) -> list[tuple[str, Rows]]:
        """Each group's name and rows. The user is told which columns were read, and which were not."""
        unused = [column.name for column in self.table.columns if column not in (*used, *by)]
        is_named_die = self.table.has_header and len(used) == 1 and not used[0].is_named(headings.ROLL)
        parts = [
            f"from {quoted(column.name for column in used)}" if unused or is_named_die else "",
            f"by {quoted(column.name for column in by)}" if by else "",
            f"(not read: {listed(unused, most=4)})" if unused else "",
        ]
        self.notes += [joined(*parts)] if any(parts) else []
        return grouped([_as_names(column, self.notes) for column in by])


def grouped(by: Sequence[Column]) -> list[tuple[str, Rows]]:
    """The rows that share their values in these columns, in order of first appearance."""
    if not by:
        return [("", ALL_ROWS)]
    group = by[0].codes
    for column in by[1:]:
        _, group = np.unique(group.astype(np.int64) * len(column.values) + column.codes, return_inverse=True)
    if len(sizes := np.array([size for size in np.bincount(group).tolist() if size])) > MOST_GROUPS:
        raise InputError(f"{quoted(c.name for c in by)} makes more groups than the limit of {MOST_GROUPS:,}.")

    def name(column: Column, row: int) -> str:
        value = column.values[column.codes[row]]
        if isinstance(value, int) and plain(column.name) == "sides":
            return f"d{value}"
        return value if isinstance(value, str) else f"{column.name} {'blank' if value is None else value}"

    members = sorted(np.split(np.argsort(group, kind="stable"), np.cumsum(sizes)[:-1]), key=lambda r: r[0])
    return [(joined(*(name(column, int(rows[0])) for column in by)), rows) for rows in members]


def steps(column: Column) -> np.ndarray:
    numbers = column.floats(SAMPLE)
    return np.diff(numbers[~np.isnan(numbers)])


def is_index(column: Column) -> bool:
    """Row numbers, which may start again for each die, or anything else that only ever grows."""
    if not column.is_numeric or len(rises := steps(column)) < 2:
        return False
    first = min(column.numbers)
    if first in (0, 1) and (rises == 1).all():
        return True
    # Any other pattern needs more rows before chance is ruled out.
    numbers = column.floats(SAMPLE)
    restarts = len(column.numbers) > 2 and ((np.diff(numbers) == 1) | (numbers[1:] == first)).all()
    counts_up = (rises == 1).mean() > (0.5 if restarts else 0.8) and (restarts or len(column.numbers) > 20)
    return len(rises) >= 7 and bool(counts_up or (rises > 0).all() or (rises == -1).all())


def is_serial(column: Column) -> bool:
    """Numbers that are far too large for rolls: a spreadsheet's dates, or timestamps."""
    return column.is_numeric and min(column.numbers) > 10_000


def is_total(column: Column, beside: Sequence[Column]) -> bool:
    """By its name, or because it is the sum of the others in every row."""
    others = [other for other in beside if other is not column and other.is_numeric]
    if len(others) < 2 or len(column) < 4 or column not in (beside[0], beside[-1]) or len(column.numbers) < 3:
        return column.is_named(headings.TOTAL)
    sums = np.nansum([other.floats(SAMPLE) for other in others], axis=0)
    return column.is_named(headings.TOTAL) or np.array_equal(sums, column.floats(SAMPLE))


def joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _is_aside(column: Column) -> bool:
    words = list(islice(column.words, 20))
    holds_dates = not column.is_numeric and sum(map(is_date, words)) > len(words) / 2
    is_derived = column.is_named(headings.DERIVED) and not headings.SIZE_IN_NAME.search(column.name)
    return holds_dates or is_derived or column.is_named(headings.DATE, headings.NOTE, headings.MODIFIER)


def _holds_dice(column: Column) -> bool:
    """Such words as d6 and 1d20, under any name."""
    return bool(column.words) and not column.numbers and all(map(headings.SIZE_IN_NAME.match, column.words))


def _as_names(column: Column, notes: list[str]) -> Column:
    """People name a die on its first row only, and merged cells are saved that way."""
    if any(word.endswith((".", ":")) for word in column.words):
        column = Column.of_codes(
            column.name, [v and str(v).rstrip(".:") for v in column.values], column.codes
        )
    if not 0 < column.filled <= len(column) / 2 or column.cells(slice(1)) == [None]:
        return column
    notes.append(f"a blank in {column.name!r} repeats the name above it")
    last_filled = np.maximum.accumulate(np.where(column.holds([None]), 0, np.arange(len(column))))
    return replace(column, codes=column.codes[last_filled])
