"""What the user said about the data, and what is raised where that does not settle how to read them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pyanalysis.core.errors import InputError
from pyanalysis.counts.tallies import Face
from pyanalysis.counts.values import Value

type Names = str | int | Iterable[str | int] | None
type Options = dict[str, Any]

OF_TRIALS, OF_FAILURES, RUNNING = "successes-trials", "successes-failures", "running"
LAYOUTS = ("rolls", "tally", "columns", OF_TRIALS, OF_FAILURES, RUNNING)


class Unclear(Exception):
    """Each of `ways` holds options that narrow the readings down. The likeliest comes first."""

    def __init__(self, reason: str, *ways: Options) -> None:
        self.reason, self.ways = reason, ways


@dataclass(frozen=True)
class Request:
    column: Names = None
    by: Names = None
    layout: str | None = None
    sheet: str | None = None
    sides: int | None = None
    faces: tuple[Face, ...] | None = None
    only_faces: bool = False
    """The user named each of `faces`, so any other value is an error."""
    keep_apart: bool = False
    """--by makes groups of the dice that other columns name, and does not pool them."""
    since: str | None = None
    """The date at which a log is cut in two."""
    for_rate: bool = False
    success: Value = None

    def __post_init__(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            raise InputError(f"--layout must be one of {', '.join(LAYOUTS)}, not {self.layout!r}.")


def names(given: Names) -> list[str]:
    return [] if given is None else [str(x) for x in ([given] if isinstance(given, str | int) else given)]
