"""Which columns could be the data, which group the rows, and which are an index, a date or a total."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import ALL_ROWS, SAMPLE, Column, Rows
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.headings import SIDES, is_occasion, plain
from pyanalysis.counts.layouts.remarks import columns_read, wider_grouping
from pyanalysis.counts.limits import MOST_GROUPS
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.request import Request, names
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.values import is_date, key, quoted

NO_GROUPS = "none"
SAME_ROWS = "the columns may describe the same trials (--layout columns says that they do not)"

type Columns = tuple[Column, ...]


@dataclass(frozen=True)
class Plan:
    """One reading of a table."""

    layout: str
    columns: Columns
    by: Columns
    read: Callable[[], Iterable[Outcomes | Runs]] = field(compare=False)
    doubt: str = field(default="", compare=False)
    """Why it may not be taken unasked. Empty if the header or the options call for it."""
    likelihood: float = field(default=0, compare=False)
    """Only to put the choices in order."""


class Roles:
    """A table, and what the request and the header say about its columns."""

    def __init__(self, table: Table, request: Request) -> None:
        self.table, self.request, self.rows = table, request, len(table.columns[0])
        self.notes: list[str] = []
        self.group_of: dict[str, str] = {}
        self.could_group_by = ""
        self.chosen = table.find(names(request.column), "--column")
        self.by = table.find([name for name in names(request.by) if key(name) != NO_GROUPS], "--by")
        if both := [column.name for column in self.chosen if column in self.by]:
            raise InputError(f"--column and --by both name {quoted(both)}: data cannot be their own groups.")

    @cached_property
    def labels(self) -> Columns:
        """The columns of --by, and those that clearly name a die or a player."""
        others = [c for c in self.table.columns if c not in self.chosen and c.filled and not c.holds_lists]
        clear = [c for c in others if (c.is_named(headings.GROUP) or holds_dice(c)) and not c.is_pair]
        rest = [c for c in self.table.columns if c.filled and not (c in clear or _is_aside(c) or is_index(c))]
        # Numbers under `die` may be its rolls.
        if not any(c.numbers and headings.is_familiar(c.name) and plain(c.name) != "total" for c in rest):
            clear = [c for c in clear if not (c.numbers and plain(c.name) in ("die", "dice", "coin"))]
        clear += [column for column in others if clear and column.words and plain(column.name) == "set"]
        if self._is_nested and any(plain(column.name) == "brand" for column in clear):
            clear += [
                column for column in others if column.words and column.is_named(headings.WITHIN_A_BRAND)
            ]
        return tuple(c for c in others if c in self.by or (c in clear and (rest or self.chosen)))

    @property
    def groups(self) -> Columns:
        if not self.request.by and self.request.layout != "rolls":
            return self.labels
        # Players may share a die, so their names alone make no more dice.
        dice = (c for c in self.labels if c not in self.by and "player" not in plain(c.name))
        return (*self.by, *dice) if self._is_nested else self.by

    @property
    def _is_nested(self) -> bool:
        return bool(self.request.keep_apart and self.by and self.request.layout != "rolls")

    @cached_property
    def free(self) -> Columns:
        """The columns that are no labels, dates, notes or figures worked out from others."""
        return tuple(
            c for c in self.table.columns if c in self.chosen or not (c in self.labels or _is_aside(c))
        )

    @cached_property
    def data(self) -> Columns:
        """The columns that could hold outcomes or counts."""
        columns = [c for c in self.free if c.filled and not c.is_named(headings.INDEX) and not is_serial(c)]
        # A few rolls can count up by chance, but an index comes first, and there is something else to read.
        suspects = columns if self.rows > 7 else [column for column in columns if column.is_numeric][:1]
        if self.rows < 7 and not self.table.has_header and len(self.table.columns) > 2:
            suspects = []
        others = [column for column in columns if not (column in suspects and is_index(column))]
        return self.chosen or tuple(others or (column for column in columns if len(column.numbers) <= 20))

    def groupings(self, used: Columns, *, is_sure: bool = True, are_counts: bool = False) -> list[Columns]:
        """The ways to group the rows, the likeliest first. Only one, if the user or the header says."""
        if self.request.by or self.request.layout == "rolls":
            return [self.by]
        is_told = self.chosen or self.request.layout
        others = [c for c in self.free if c not in used and not is_told and _could_name_rows(c)]
        others = [column for column in others if are_counts or _splits(column, used[0])]
        if self.labels and is_sure:  # rolls with advantage must still be kept apart
            others = [c for c in others if headings.ADVANTAGE.search(key(" ".join([c.name, *c.words])))]
        # Players may share their dice, but dice of different sizes are never taken together.
        sizes = self.labels if is_sure else [c for c in self.labels if holds_dice(c) or c.is_named(SIDES)]
        return list(dict.fromkeys([self.labels, tuple(sizes), *((*self.labels, c) for c in others)]))

    def split(self, used: Columns, by: Columns) -> list[tuple[str, Rows]]:
        """Each group's name and rows. The user is told which columns were read, and which were not."""
        is_nested = self._is_nested and by in (self.by, self.groups)
        by = self.groups if is_nested else by
        self.notes += filter(None, [columns_read(self.table, used, by)])
        columns = [_as_names(column, used[0], self.notes) for column in by]
        groups = grouped(columns)
        if is_nested:
            self.group_of = {name: _name(columns[0].take(rows), 0) for name, rows in groups}
        elif not self.request.by:
            self.could_group_by = wider_grouping(self.table, used, [rows for _, rows in groups])
        return groups

    def in_group(self, outcomes: Outcomes, name: str) -> Outcomes:
        """Marked with the first --by value of the rows that `split` gave this name."""
        return replace(outcomes, group=self.group_of.get(name, ""), could_group_by=self.could_group_by)


def grouped(by: Sequence[Column]) -> list[tuple[str, Rows]]:
    """The rows that share their values in these columns, in order of first appearance."""
    if not by:
        return [("", ALL_ROWS)]
    group = by[0].codes
    for column in by[1:]:
        _, group = np.unique(group.astype(np.int64) * len(column.values) + column.codes, return_inverse=True)
    if len(sizes := np.array([size for size in np.bincount(group).tolist() if size])) > MOST_GROUPS:
        raise InputError(f"{quoted(c.name for c in by)} makes more groups than the limit of {MOST_GROUPS:,}.")

    members = sorted(np.split(np.argsort(group, kind="stable"), np.cumsum(sizes)[:-1]), key=lambda r: r[0])
    return [(joined(*(_name(column, rows[0]) for column in by)), rows) for rows in members]


def _name(column: Column, row: int) -> str:
    value = column.values[column.codes[row]]
    if isinstance(value, int) and column.is_named(SIDES):
        return f"d{value}"
    return value if isinstance(value, str) else f"{column.name} {'blank' if value is None else value}"


def is_index(column: Column) -> bool:
    """Row numbers, which may start again for each die, or anything else that only ever grows."""
    if not column.is_numeric or len(rises := column.steps) < 2:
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
    others = [other.floats(SAMPLE) for other in beside if other is not column and other.is_numeric]
    is_outermost = len(others) > 1 and column in (beside[0], beside[-1])
    is_sum = is_outermost and np.array_equal(np.nansum(others, axis=0), column.floats(SAMPLE))
    return column.is_named(headings.TOTAL) or (is_sum and len(column) > 3 and len(column.numbers) > 2)


def holds_dice(column: Column) -> bool:
    """Such words as d6 and 1d20, under any name."""
    return bool(column.words) and not column.numbers and all(map(headings.SIZE_IN_NAME.match, column.words))


def joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _is_aside(column: Column) -> bool:
    words = [*column.words][:20]
    holds_dates = not column.is_numeric and sum(map(is_date, words)) > len(words) / 2
    is_derived = column.is_named(headings.DERIVED) and not headings.SIZE_IN_NAME.search(column.name)
    return holds_dates or is_derived or column.is_named(headings.DATE, headings.NOTE, headings.MODIFIER)


def _could_name_rows(column: Column) -> bool:
    if not column.numbers:
        return len(column.words) > 1 and not (column.holds_lists or all(map(is_occasion, column.words)))
    are_sizes = set(column.numbers) <= {4, 6, 8, 10, 12, 20, 100}
    could_be = are_sizes or column.is_named(headings.MAYBE_GROUP, headings.ADVANTAGE)
    return could_be and len(column.counts) > 1 and not column.has_no_repeats


def _splits(names: Column, outcomes: Column) -> bool:
    """Names repeat. But an item's name, which settles its rarity, makes no groups, nor a pocket's colour."""
    own, others = names.codes[SAMPLE].tolist(), outcomes.codes[SAMPLE].tolist()
    is_free = len(set(zip(own, others, strict=True))) > max(len(set(own)), len(set(others)))
    return is_free and len(names.counts) <= len(names) / 2 + 1


def _as_names(column: Column, rolls: Column, notes: list[str]) -> Column:
    """What the user would call each row's group."""
    texts = [value and str(value).rstrip(".:") for value in column.values] if column.words else []
    formulas = [headings.ONE_DIE.fullmatch(key(text)) for text in texts]
    if any(formula and formula[2] for formula in formulas):
        # Rolls that stay within the die, and are at times no more than the modifier, have not had it added.
        sides, added = np.array([(int(f[1]), int(f[2] or 0)) if f else (np.inf, 0) for f in formulas]).T
        numbers = rolls.floats()
        if (numbers <= added[column.codes]).any() and not (numbers > sides[column.codes]).any():
            texts = [f"d{f[1]}" if f else text for f, text in zip(formulas, texts, strict=True)]
    column = Column.of_codes(column.name, texts, column.codes) if texts else column
    if not 0 < column.filled <= len(column) / 2 or column.cells(slice(1)) == [None]:
        return column
    # People name a die on its first row only, and merged cells are saved that way.
    notes.append(f"a blank in {column.name!r} repeats the name above it")
    last_filled = np.maximum.accumulate(np.where(column.holds([None]), 0, np.arange(len(column))))
    return replace(column, codes=column.codes[last_filled])
