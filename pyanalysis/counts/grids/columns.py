"""A column of cells. It keeps each distinct value once, so ten million rolls cost little more than six."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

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


ALL_ROWS = slice(None)
TOO_MANY_VALUES = f"A column is past the limit of {MOST_DISTINCT:,} different values. Remove any index."
BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: tuple[Value, ...]
    codes: NDArray[np.integer]
    """Each cell, as a position in `values`."""

    @classmethod
    def of_cells(cls, name: str, cells: Collection[object]) -> Column:
        positions: dict[object, int] = {}
        codes = [positions.setdefault(None if cell is None else str(cell), len(positions)) for cell in cells]
        return cls.of_codes(name, list(positions), np.array(codes, dtype=np.int32))

    @classmethod
    def of_codes(cls, name: str, cells: Sequence[object], codes: NDArray[np.integer]) -> Column:
        """From the distinct cells. Those that mean the same are merged, under their commonest spelling."""
        values = values_of(cells)
        keys = [key(value) for value in values]
        if len(set(keys)) == len(keys):
            return cls(name, tuple(values), codes)
        spellings: dict[str, Value] = {}
        for position in np.argsort(-_tally(codes, len(values)), kind="stable"):
            spellings.setdefault(keys[position], values[position])
        merged = {word: position for position, word in enumerate(spellings)}
        lookup = np.array([merged[word] for word in keys], dtype=codes.dtype)
        return cls(name, tuple(spellings.values()), lookup[codes])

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
        return bool(self.words) and 2 * sum(map(bool, map(rolls_in_cell, self.words))) > len(self.words)

    @property
    def filled(self) -> int:
        return len(self) - self.counts.get(None, 0)

    @property
    def is_numeric(self) -> bool:
        return bool(self.numbers) and sum(self.numbers.values()) >= sum(self.words.values())

    @property
    def has_no_repeats(self) -> bool:
        return len(self.counts) - (None in self.counts) == self.filled

    def cells(self, rows: Rows = ALL_ROWS) -> list[Value]:
        return [self.values[code] for code in self.codes[rows].tolist()]

    def floats(self, rows: Rows = ALL_ROWS) -> NDArray[np.float64]:
        """NaN where a cell is no number."""
        lookup = np.array([value if is_number(value) else np.nan for value in self.values], dtype=float)
        return lookup[self.codes[rows]]

    def holds(self, values: Collection[Value]) -> NDArray[np.bool_]:
        """For each cell, whether it is one of these."""
        return np.array([value in values for value in self.values], dtype=bool)[self.codes]

    def take(self, rows: Rows) -> Column:
        return Column(self.name, self.values, self.codes[rows])

    @property
    def is_pair(self) -> bool:
        return len(self.counts) < 20 and bool(self.outcomes().pair)

    def is_named(self, *patterns: re.Pattern[str]) -> bool:
        return headings.is_named(self.name, *patterns)

    def renamed(self, name: str) -> Column:
        return Column(name, self.values, self.codes)

    def unpacked(self) -> Column:
        """With a row for each roll of a cell that holds several."""
        rolls: dict[Value, Sequence[Value]] = {
            value: [*rolls_in_cell(value)] or [value] for value in self.counts
        }
        return Column.of_cells(self.name, [roll for cell in self.cells() for roll in rolls[cell]])

    def outcomes(self, name: str | None = None, rows: Rows = ALL_ROWS) -> Outcomes:
        """Some rows, or all. Every value of the whole column is listed, so that groups agree on them."""
        part = self if rows is ALL_ROWS else self.take(rows)
        counts = {value: part.counts.get(value, 0) for value in self.counts}
        return Outcomes(name or self.name, counts, part.codes, self.values)


def columns_of(rows: Iterable[Sequence[object]]) -> list[Column]:
    cells = list(islice(zip_longest(*rows), MOST_COLUMNS + 1))
    return [Column.of_cells("", column) for column in cells]


def series_column(name: str, series: pd.Series) -> Column:
    try:
        cells = series.astype("category").array
    except TypeError:  # a cell holds a list
        cells = series.map(str).astype("category").array
    distinct, codes = cells.categories.tolist(), cells.codes
    if len(distinct) > MOST_DISTINCT:
        raise InputError(TOO_MANY_VALUES)
    if codes.min(initial=0) < 0:  # pandas' code for a missing value
        distinct, codes = [*distinct, None], np.where(codes < 0, len(distinct), codes.astype(np.int32))
    return Column.of_codes(name, distinct, codes)


def _tally(codes: NDArray[np.integer], size: int) -> NDArray[np.int64]:
    # In blocks, because bincount first widens all that it is given to 64 bits.
    counts = np.zeros(size, dtype=np.int64)
    for start in range(0, len(codes), BLOCK):
        counts += np.bincount(codes[start : start + BLOCK], minlength=size)
    return counts
