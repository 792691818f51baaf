"""A column of cells. It keeps each distinct value once, so ten million rolls cost little more than six."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.limits import MOST_COLUMNS, MOST_DISTINCT
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.values import Value, is_number, is_word, key, rolls_in_cell, values_of

if TYPE_CHECKING:
    import pandas as pd

type Rows = slice | NDArray[np.integer] | NDArray[np.bool_]

ALL_ROWS, SAMPLE = slice(None), slice(2000)
BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: tuple[Value, ...]
    codes: NDArray[np.integer]
    """Each cell, as a position in `values`."""

    @classmethod
    def of_cells(cls, name: str, cells: Iterable[object]) -> Column:
        return cls.of_codes(name, *encoded("" if cell is None else str(cell) for cell in cells))

    @classmethod
    def of_codes(cls, name: str, cells: Sequence[object], codes: NDArray[np.integer]) -> Column:
        """From the distinct cells. Those that mean the same are merged, under their commonest spelling."""
        if len(cells) > MOST_DISTINCT:
            raise InputError(f"A column is past the limit of {MOST_DISTINCT:,} different values.")
        values = values_of(cells)
        keys, merged = encoded(map(key, values))
        if len(keys) == len(values):
            return cls(name, tuple(values), codes)
        spellings = {
            key(values[i]): values[i] for i in np.argsort(-_tally(codes, len(values)), stable=True)[::-1]
        }
        return cls(name, tuple(spellings[word] for word in keys), merged.astype(codes.dtype)[codes])

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def counts(self) -> dict[Value, int]:
        """How often each value occurs, for those that do."""
        counts = _tally(self.codes, len(self.values)).tolist()
        return {value: count for value, count in zip(self.values, counts, strict=True) if count}

    @cached_property
    def numbers(self) -> dict[float, int]:
        return {value: count for value, count in self.counts.items() if isinstance(value, int | float)}

    @cached_property
    def words(self) -> dict[str, int]:
        return {str(value): count for value, count in self.counts.items() if is_word(value)}

    @cached_property
    def holds_lists(self) -> bool:
        """Whether cells such as `4, 6` hold several rolls each."""
        lists = sum(map(bool, map(rolls_in_cell, self.words)))
        return 2 * lists > len(self.words) and not self.holds_fractions

    @cached_property
    def holds_fractions(self) -> bool:
        """Whether these are measurements. `18,2` is one, but `4,6` could be two rolls."""
        fractions = {key(v): n for v, n in self.counts.items() if re.fullmatch(r"-?\d+[.,]\d+", key(v))}
        could_be_rolls = all(re.fullmatch("[1-6],[1-6]", text) for text in fractions)
        return not could_be_rolls and sum(fractions.values()) > max(1, self.filled / 20)

    @cached_property
    def steps(self) -> NDArray[np.float64]:
        """From each of the first numbers to the next."""
        numbers = self.floats(SAMPLE)
        return np.diff(numbers[~np.isnan(numbers)])

    @property
    def filled(self) -> int:
        return len(self) - self.counts.get(None, 0)

    @property
    def is_numeric(self) -> bool:
        return bool(self.numbers) and sum(self.numbers.values()) >= sum(self.words.values())

    @property
    def holds_digits(self) -> bool:
        """As numbers do, and such amounts as `$1.50`."""
        return bool(self.numbers) or any(re.search(r"\d", word) for word in self.words)

    @property
    def is_pair(self) -> bool:
        return len(self.counts) < 20 and bool(self.outcomes().pair)

    @property
    def has_no_repeats(self) -> bool:
        return len(self.counts) - (None in self.counts) == self.filled

    def is_named(self, *patterns: re.Pattern[str]) -> bool:
        return headings.is_named(self.name, *patterns)

    def cells(self, rows: Rows = ALL_ROWS) -> list[Value]:
        return [self.values[code] for code in self.codes[rows].tolist()]

    def floats(self, rows: Rows = ALL_ROWS) -> NDArray[np.float64]:
        """NaN where a cell is no number."""
        return np.array([v if is_number(v) else np.nan for v in self.values], dtype=float)[self.codes[rows]]

    def holds(self, values: Collection[Value]) -> NDArray[np.bool_]:
        """For each cell, whether it is one of these."""
        return np.array([value in values for value in self.values], dtype=bool)[self.codes]

    def take(self, rows: Rows) -> Column:
        return self if rows is ALL_ROWS else Column(self.name, self.values, self.codes[rows])

    def outcomes(self, name: str = "", rows: Rows = ALL_ROWS) -> Outcomes:
        """Some rows, or all. Every value of the whole column is listed, so that groups agree on them."""
        part = self.take(rows)
        counts = {value: part.counts.get(value, 0) for value in self.counts}
        return Outcomes(name or self.name, counts, part.codes, self.values)


class Grid(NamedTuple):
    """The cells of any source: text, a sheet, a list of records or a DataFrame."""

    columns: list[Column]
    along_lines: bool = False
    """Whether it was typed a line at a time, so that its columns need mean nothing."""


def encoded(texts: Iterable[str]) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct texts, and each text's position among them."""
    positions: dict[str, int] = {}
    codes = np.array([positions.setdefault(text, len(positions)) for text in texts], dtype=np.int32)
    return list(positions), codes


def columns_of(rows: Iterable[Sequence[object]]) -> list[Column]:
    return [Column.of_cells("", cells) for cells in islice(zip_longest(*rows), MOST_COLUMNS + 1)]


def series_column(name: str, series: pd.Series) -> Column:
    try:
        cells = series.astype("category").array
    except TypeError:  # a cell holds a list
        return Column.of_cells(name, series)
    distinct, codes = cells.categories.tolist(), cells.codes
    if codes.min(initial=0) < 0:  # pandas' code for a missing value
        distinct, codes = [*distinct, None], np.where(codes < 0, len(distinct), codes.astype(np.int32))
    return Column.of_codes(name, distinct, codes)


def _tally(codes: NDArray[np.integer], size: int) -> NDArray[np.int64]:
    # In blocks, because bincount first widens all that it is given to 64 bits.
    blocks = (np.bincount(codes[at : at + BLOCK], minlength=size) for at in range(0, len(codes), BLOCK))
    return sum(blocks, np.zeros(size, dtype=np.int64))
