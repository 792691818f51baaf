"""The options that say which part of a table to read."""

from collections.abc import Iterable
from dataclasses import dataclass

from pyanalysis.core.errors import InputError
from pyanalysis.counts.tallies import Face
from pyanalysis.counts.values import Value

type Names = str | int | Iterable[str | int] | None

LAYOUTS = ("rolls", "tally", "columns")


@dataclass(frozen=True)
class Request:
    column: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    layout: str | None = None
    sides: int | None = None
    faces: tuple[Face, ...] | None = None
    for_rate: bool = False
    success: Value = None

    def __post_init__(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            raise InputError(f"--layout must be one of {', '.join(LAYOUTS)}, not {self.layout!r}.")


def names(given: Names) -> tuple[str, ...]:
    if given is None:
        return ()
    return tuple(str(name) for name in ([given] if isinstance(given, str | int) else given))
