"""What DATA is: a record, typed numbers, a published name, a file or a DataFrame."""

from __future__ import annotations

import difflib
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.counts.catalogue import published
from pyanalysis.counts.die_size import STANDARD_SIDES
from pyanalysis.counts.layouts import read_table
from pyanalysis.counts.layouts.likeness import RollsOrCountsError
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.request import Request
from pyanalysis.counts.resemblance import could_be_rolls
from pyanalysis.counts.successes import checked_runs
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tables.files import file_tables
from pyanalysis.counts.tables.frames import frame_table
from pyanalysis.counts.tables.sections import is_when
from pyanalysis.counts.tallies import Runs, Tally
from pyanalysis.counts.totals import without_total
from pyanalysis.counts.typed import typed_counts, typed_runs
from pyanalysis.counts.values import Value, is_word, quoted, shortened, value_of

if TYPE_CHECKING:
    import pandas as pd

type Source = (
    PathLike | Tally | Runs | Mapping[Any, int] | Sequence[int] | np.ndarray | pd.DataFrame | pd.Series
)


def load(source: Source, request: Request) -> tuple[Sequence[Outcomes | Runs], list[str]]:
    """What the source holds, and notes on how it was read."""
    found, notes = _found_in(source, request)
    if isinstance(source, Tally):
        return found, notes
    return [
        without_total(item.spelled_out(notes), request, notes) if isinstance(item, Outcomes) else item
        for item in found
    ], notes


def _found_in(source: Source, request: Request) -> tuple[Sequence[Outcomes | Runs], list[str]]:
    pandas = sys.modules.get("pandas")  # whoever has a DataFrame has imported pandas
    if pandas and isinstance(source, pandas.DataFrame | pandas.Series):
        return read_table(frame_table(source), request)
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file(source)):
        return _from_file(source, request)
    notes: list[str] = []
    item = _from_text(source, request, notes) if isinstance(source, str) else _from_object(source, request)
    if request.column or request.by:
        raise InputError(
            "--column and --by choose from a file or a DataFrame: leave them out for these data."
        )
    return [item], notes


def _from_file(path: PathLike, request: Request) -> tuple[Sequence[Outcomes | Runs], list[str]]:
    tables = file_tables(path, request)
    if "" in tables:
        return read_table(tables[""], request)
    readings = {}
    for name, table in tables.items():
        with suppress(RollsOrCountsError):
            readings[name] = read_table(table, request)
    # A part that could be rolls or counts is rolls if another part plainly is.
    if any(isinstance(i, Outcomes) and i.codes is not None for found, _ in readings.values() for i in found):
        request = replace(request, layout="rolls")
    items: list[Outcomes | Runs] = []
    notes: list[str] = []
    for name, table in tables.items():
        found, remarks = readings.get(name) or read_table(table, request)
        items += [replace(item, name=name if len(found) == 1 else f"{name} {item.name}") for item in found]
        notes += remarks
    rolls = [(i.values, i.codes) for i in items if isinstance(i, Outcomes) and i.codes is not None]
    if len(rolls) == len(items) == len(tables) and all(map(is_when, tables)):
        cells = [values[code] for values, codes in rolls for code in codes.tolist()]
        return [Column.of_cells(UNNAMED, cells).outcomes()], [f"{quoted(tables)} read as one log", *notes]
    return items, [f"split at the names {quoted(tables)}", *notes]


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
        checked_runs(source.name, zip(_values(source.successes), _values(source.trials), strict=True))
        return source
    if isinstance(source, Tally):
        if not 2 <= len(set(source.faces)) == len(source.faces) == len(source.counts):
            raise InputError("A Tally needs two or more different faces, and one count for each.")
        tally = Outcomes.of_tally(source.name, zip(source.faces, _values(source.counts), strict=True))
        return Outcomes(source.name, tally.counts, source.sequence, source.faces)
    if isinstance(source, Mapping):
        return Outcomes.of_tally(UNNAMED, zip(_values(source), _values(source.values()), strict=True))
    if isinstance(source, list | tuple | range) or (isinstance(source, np.ndarray) and source.ndim == 1):
        return _from_list(source, request)
    raise InputError(
        "DATA must be a path, a text such as 44/300, a flat list of counts, a mapping of face to count, "
        f"or a DataFrame, not this {type(source).__name__}."
    )


def _from_list(cells: Sequence[object] | np.ndarray, request: Request) -> Outcomes:
    sample = _values(cells[: MOST_FACES + 1])
    is_trials = request.for_rate and len(sample) > 2 and set(sample) <= {0, 1}
    if not request.layout and sample and (is_trials or all(map(is_word, sample))):
        request = replace(request, layout="rolls")
    if _is_unclear(sample, request):
        raise InputError(
            f"These {len(cells):,} numbers could be rolls (layout='rolls'), or one count a face "
            "(layout='tally'). Pass the one that you mean."
        )
    return _from_numbers(UNNAMED, cells, request)


def _is_unclear(numbers: Sequence[Value], request: Request) -> bool:
    """Whether what would be read as a tally could well be rolls."""
    # Twenty rolls of a d20 are a likely list, but eleven rolls of 2d6 are not.
    is_one_a_face = request.sides == len(numbers) and request.sides not in STANDARD_SIDES
    return not request.layout and not is_one_a_face and could_be_rolls(numbers)


def _from_numbers(name: str, numbers: Sequence[object] | np.ndarray, request: Request) -> Outcomes:
    if request.layout == "rolls":
        return Column.of_cells(name, numbers).outcomes()
    return Outcomes.of_counts(name, numbers)


def _values(cells: Iterable[object]) -> list[Value]:
    return [value_of(cell) for cell in cells]
