"""Named columns of equal length, and how the user refers to them."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.values import bare, quoted, value_of
from pyanalysis.tables.workbooks import letter


@dataclass(frozen=True)
class Table:
    places: dict[int, Column]
    """The columns that hold anything, by their place in the file, from 0."""
    has_header: bool
    along_lines: bool = False

    @property
    def columns(self) -> list[Column]:
        return list(self.places.values())

    def find(self, names: Sequence[str], option: str) -> tuple[Column, ...]:
        """Columns by name, spreadsheet letter or position from 1. `a,b` names two."""
        found: list[Column] = []
        for name in names:
            if len(matches := self._called(name)) > 1:
                raise InputError(f"Several columns are named {name}: give {option} a letter or a position.")
            if not matches and "," not in name:
                choices = quoted((column.name for column in self.columns), most=20)
                raise InputError(f"{option} {name} names no column that holds data. There are {choices}.")
            found += matches or self.find(name.split(","), option)
        return tuple(dict.fromkeys(found))

    def option_for(self, column: Column) -> str:
        """What `find` takes for it: its name, unless that is long, shared or cannot be typed."""
        place = next(place for place, other in self.places.items() if other is column)
        is_handy = column.name.isprintable() and len(column.name) <= 40 and not self.is_unnamed(column)
        ways = [column.name] * is_handy + [letter(place), str(place + 1)]
        return next((way for way in ways if self._called(way) == [column]), ways[-1])

    def is_unnamed(self, column: Column) -> bool:
        return any(c is column and c.name == f"column {letter(place)}" for place, c in self.places.items())

    def _called(self, name: str) -> list[Column]:
        wanted = bare(value_of(name))
        placed = [c for place, c in self.places.items() if wanted in (letter(place).lower(), str(place + 1))]
        return [column for column in self.columns if bare(column.name) == wanted] or placed
