"""Named columns of equal length, and how the user refers to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.limits import MOST_GROUPS
from pyanalysis.counts.tables.columns import ALL_ROWS, Column, Rows
from pyanalysis.counts.values import key, quoted, value_of

type Group = tuple[str, Rows]


@dataclass(frozen=True)
class Table:
    places: dict[int, Column]
    """The columns that hold anything, by their place in the file, from 0."""
    has_header: bool
    notes: list[str] = field(default_factory=list)
    """What the user should be told about how it was read."""
    one_line: bool = False
    """Whether its only column was typed along a line."""
    spaced: bool = False
    """Whether only spaces separated its cells."""
    keyed: bool = False
    """Whether its lines were `label: value`, as tallies are typed."""

    @property
    def columns(self) -> list[Column]:
        return list(self.places.values())

    def find(self, names: Sequence[str], option: str) -> list[Column]:
        """Columns by name, spreadsheet letter or position from 1. `a,b` names two."""
        found: list[Column] = []
        for name in names:
            if column := self._named(name, option):
                found.append(column)
            elif "," in name:
                found += self.find(name.split(","), option)
            else:
                choices = quoted((column.name for column in self.columns), most=20)
                raise InputError(f"{option} {name} names no column that holds data. There are {choices}.")
        return list(dict.fromkeys(found))

    def _named(self, name: str, option: str) -> Column | None:
        wanted = key(value_of(name))
        matches = [column for column in self.columns if key(column.name) == wanted]
        if len(matches) > 1:
            raise InputError(f"Several columns are named {name}: give {option} a letter or a position.")
        for place, column in self.places.items():
            if wanted in (letter(place).lower(), str(place + 1)):
                matches.append(column)
        return matches[0] if matches else None


def letter(place: int) -> str:
    """A spreadsheet's name for a column: A to Z, then AA."""
    return (letter(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]


def groups(by: Sequence[Column]) -> list[Group]:
    """The rows that share their values in these columns, in order of first appearance."""
    if not by:
        return [("", ALL_ROWS)]
    group = np.zeros(len(by[0]), dtype=np.int64)
    for column in by:
        _, group = np.unique(group * len(column.values) + column.codes, return_inverse=True)
    sizes = np.bincount(group)
    if len(sizes) > MOST_GROUPS:
        raise InputError(
            f"Grouping by {quoted(column.name for column in by)} makes {len(sizes):,} groups, past the limit "
            f"of {MOST_GROUPS:,}. Choose other columns with --by."
        )
    members = np.split(np.argsort(group, kind="stable"), np.cumsum(sizes)[:-1])
    return [(_group_name(by, int(rows[0])), rows) for rows in sorted(members, key=lambda rows: rows[0])]


def _group_name(by: Sequence[Column], row: int) -> str:
    parts = []
    for column in by:
        value = column.values[column.codes[row]]
        parts.append(
            value if isinstance(value, str) else f"{column.name} {'blank' if value is None else value}"
        )
    return " ".join(parts)
