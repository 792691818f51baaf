"""What DATA is: a record, typed numbers, a published name, a file or a DataFrame."""

from __future__ import annotations

import difflib
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.counts.catalogue import published, published_file
from pyanalysis.counts.dates import PERIODS, period_column, with_periods
from pyanalysis.counts.die_size import STANDARD_SIDES, are_plainly_rolls, could_be_rolls
from pyanalysis.counts.faces import without_total
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.grids.files import Contents, file_contents, frame_contents, tables_in
from pyanalysis.counts.headings import COUNT_OF_FACE, FACE, MAYBE_ROLL, ROLL, SIZE_IN_NAME, TOTAL, TRIALS
from pyanalysis.counts.layouts import read_tables
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.request import Request, Unclear
from pyanalysis.counts.successes import checked_runs
from pyanalysis.counts.tallies import Runs, Tally
from pyanalysis.counts.typed import typed_counts, typed_runs
from pyanalysis.counts.values import Value, is_word, shortened, values_of

if TYPE_CHECKING:
    import pandas as pd

type Source = (
    PathLike | Tally | Runs | Mapping[Any, int] | Sequence[int] | np.ndarray | pd.DataFrame | pd.Series
)


class Data:
    """A source that is opened once, and can then be read under several requests."""

    def __init__(self, source: Source) -> None:
        pandas = sys.modules.get("pandas")  # whoever has a DataFrame has imported pandas
        is_frame = pandas and isinstance(source, pandas.DataFrame | pandas.Series)
        is_file = isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file(source))
        if not is_file and (file := published_file(source)):
            source, is_file = file, True
        self.source: Any = source
        self.contents = (
            file_contents(str(source)) if is_file else frame_contents(self.source) if is_frame else None
        )
        self.is_counted_by_pandas = bool(is_frame) and getattr(source, "name", None) == "count"

    @property
    def is_typed_runs(self) -> bool:
        return not self.contents and isinstance(self.source, str) and bool(typed_runs(self.source))

    @property
    def counts_trials(self) -> bool:
        """Whether its header has such a column as `kills`, and none of rolls."""
        try:
            tables = tables_in(self.contents, Request(layout="columns"), []) if self.contents else {}
        except Unclear:
            return False
        columns = [column for table in tables.values() for column in table.columns]
        if any(column.is_named(ROLL, MAYBE_ROLL, FACE, SIZE_IN_NAME) for column in columns):
            return False
        counters = (column for column in columns if column.is_numeric and column.is_named(TRIALS))
        return any(not column.is_named(COUNT_OF_FACE, TOTAL) for column in counters)

    def read(self, request: Request) -> tuple[list[Outcomes | Runs], list[str]]:
        """What the source holds, and notes on how it was read."""
        notes: list[str] = []
        if self.contents and request.since:
            found = _two_periods(self.contents, request, request.since, notes)
        elif self.contents:
            found = read_tables(tables_in(self.contents, request, notes), request, notes)
        elif given := [name for name in ("column", "by", "sheet", "since") if getattr(request, name)]:
            raise InputError(f"--{given[0]} chooses from a file: leave it out for these data.")
        elif isinstance(self.source, str):
            parts = self.source.split("|")  # several tallies
            found = [_from_text(part, request, notes) for part in parts]
            found = (
                [replace(it, name=f"{it.name} {n}") for n, it in enumerate(found, 1)] if parts[1:] else found
            )
        else:
            found = [_from_object(self.source, request)]
        for place, item in enumerate(found):
            if isinstance(item, Outcomes) and not isinstance(self.source, Tally):
                found[place] = without_total(item, request, notes).with_one_spelling()
        return found, notes


def _two_periods(contents: Contents, request: Request, since: str, notes: list[str]) -> list[Outcomes | Runs]:
    request = replace(request, by=period_column(since))
    tables = {name: with_periods(it, since) for name, it in tables_in(contents, request, notes).items()}
    found = read_tables(tables, request, notes)
    if tuple(item.name for item in found) != PERIODS:
        raise InputError("--since needs one log of rolls, or of trials with their successes.")
    return found


def _is_file(text: str) -> bool:
    # Unlike Path's methods, these answer for a tally that is too long to be a file's name.
    path = os.path.expanduser(text)  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        return text not in published()
    return text == "-" or os.path.exists(path)  # noqa: PTH110


def _from_text(text: str, request: Request, notes: list[str]) -> Outcomes | Runs:
    name = UNNAMED
    if entry := published().get(text.strip().lower()):
        name, text = entry.name, entry.data
    if runs := typed_runs(text, name):
        return runs
    if counts := typed_counts(text):
        if not entry and _is_unclear(counts, request):
            # Only `dice` keeps dice apart, and only there would a misread tally be accused.
            if request.keep_apart and are_plainly_rolls(counts):
                reason = f"These {len(counts):,} numbers look more like rolls than like one count a face."
                raise Unclear(reason, {"layout": "rolls"}, {"layout": "tally"})
            notes.append("each number was taken as one face's count (if they are rolls, pass --layout rolls)")
        return _from_numbers(name, counts, request)
    close = difflib.get_close_matches(Path(text).name, published(), n=1)
    raise InputError(
        f"There is no file {text if len(text) < 300 else shortened(text)!r}. DATA is a path, - for standard "
        "input, successes in trials such as 44/300, a tally such as 166,166,164, or a published data set "
        f"such as {close[0] if close else 'foletta'}."
    )


def _from_object(source: object, request: Request) -> Outcomes | Runs:
    if isinstance(source, Runs):
        if not source.trials or len(source.trials) != len(source.successes):
            raise InputError("Runs need one or more counts of trials, and as many counts of successes.")
        checked_runs(source.name, zip(values_of(source.successes), values_of(source.trials), strict=True))
        return source
    if isinstance(source, Tally):
        if not 2 <= len(set(source.faces)) == len(source.faces) == len(source.counts):
            raise InputError("A Tally needs two or more different faces, and one count for each.")
        tally = Outcomes.of_tally(source.name, zip(source.faces, values_of(source.counts), strict=True))
        return Outcomes(source.name, tally.counts, source.sequence, source.faces)
    if isinstance(source, Mapping):
        faces = Column.of_cells("", list(source)).cells()
        return Outcomes.of_tally(UNNAMED, zip(faces, values_of(source.values()), strict=True))
    if not isinstance(source, list | tuple | range | np.ndarray) or getattr(source, "ndim", 1) != 1:
        raise InputError(
            "DATA must be a path, a text such as 44/300, a flat list of counts, a mapping of face to count, "
            f"or a DataFrame, not this {type(source).__name__}."
        )
    sample = values_of(source[: MOST_FACES + 1])
    is_trials = request.for_rate and len(sample) > 2 and set(sample) <= {0, 1}
    if not request.layout and sample and (is_trials or all(map(is_word, sample))):
        request = replace(request, layout="rolls")
    if _is_unclear(sample, request):
        reason = f"These {len(source):,} numbers could be rolls, or one count a face."
        raise Unclear(reason, {"layout": "rolls"}, {"layout": "tally"})
    return _from_numbers(UNNAMED, source, request)


def _is_unclear(numbers: Sequence[Value], request: Request) -> bool:
    """Whether what would be read as a tally could well be rolls."""
    # Twenty rolls of a d20 are a likely list, but eleven rolls of 2d6 are not.
    is_one_a_face = request.sides == len(numbers) and request.sides not in STANDARD_SIDES
    return not request.layout and not is_one_a_face and could_be_rolls(numbers)


def _from_numbers(name: str, numbers: Sequence[object] | np.ndarray, request: Request) -> Outcomes:
    if request.layout == "rolls":
        return Column.of_cells(name, numbers).outcomes()
    return Outcomes.of_counts(name, numbers)
