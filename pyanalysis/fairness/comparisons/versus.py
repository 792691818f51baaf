"""Do these two differ?"""

import os
import shlex
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.core.errors import Choice, InputError, Question
from pyanalysis.core.options import Number
from pyanalysis.counts import Face, Reading, Runs, Source, Tally, read_all_dice, read_all_runs
from pyanalysis.counts.request import Names
from pyanalysis.counts.sources import Data
from pyanalysis.counts.values import key, quoted
from pyanalysis.fairness import options
from pyanalysis.fairness.comparisons.pair import Pair
from pyanalysis.fairness.comparisons.result import VersusResult
from pyanalysis.fairness.order import examine_order
from pyanalysis.fairness.rule import RISK

LONGEST_NAME = 30


def versus(
    a: Source,
    b: Source | None = None,
    *,
    tolerance: Number | None = None,
    risk: Number = RISK,
    sides: int | None = None,
    column: Names = None,
    by: Names = None,
    since: str | date | None = None,
    success: Face | None = None,
    layout: str | None = None,
    sheet: str | None = None,
    details: bool = False,
) -> VersusResult:
    """Call two rates, or two dice, `different`, the `same` to within `tolerance`, or `undecided`.

    Each claim is wrong at most `risk` of the time, however often the data were looked at and however the
    trials were shared out. Differences are `b` less `a`. Without `b`, `a` must hold both.

    Args:
        tolerance: By how much one rate or share may exceed the other, as a part of the other. Without it,
            nothing is called the same.
        since: The date of a patch. The rows of `a` before it are compared with the rest.
        sides, column, by, success, layout, sheet: As for the readers in `pyanalysis.counts`.
        details: Print the evidence too.
    """
    allowed, chance = options.chosen_tolerance(tolerance), options.chosen_risk(risk)
    sources = [a] if b is None else [a, b]
    options.refuse_repeated_files(sources)
    if since and (by or b is not None):
        raise InputError("--since cuts one log in two: give no second DATA, and no --by.")
    day = str(since) if since else None
    readings = _read(sources, sides, success, column=column, by=by, since=day, layout=layout, sheet=sheet)
    items, summary = [it for r in readings for it in r.items], "; then ".join(r.summary for r in readings)
    if len(items) != 2:
        instead = _instead(sources, items)
        raise InputError(f"versus compares two data sets, and this is {len(items):,}: {summary}. {instead}")
    if any(reading.same_trials for reading in readings):
        raise InputError("These columns may describe the same trials. If they do not, give --layout columns.")
    names = [item.name for item in items] if b is None else _names(a, b)
    tallies = [_as_tally(item) if isinstance(item, Runs) else item for item in items]
    faces, counts = _aligned(*tallies)
    pair = Pair(counts, options.face_values(faces), isinstance(items[0], Runs), allowed, chance)
    streaky = tuple(name for name, tally in zip(names, tallies, strict=True) if _is_streaky(tally, chance))
    return VersusResult((names[0], names[1]), faces, pair, streaky, summary, details=details)


def _instead(sources: Sequence[Source], items: Sequence[Tally | Runs]) -> str:
    pick = (
        "Give two DATA that hold one each, pick two from one file with --by or --column, or cut a dated log "
        "at a patch with --since 2025-03-12."
    )
    if len(sources) > 1 or len(items) == 1 or not isinstance(items[0], Tally):
        return pick
    data = shlex.quote(str(sources[0])) if isinstance(sources[0], str | os.PathLike) else "DATA"
    if column := items[0].could_group_by:
        return f"To see which {column} is fairer, run: pyanalysis dice {data} --by {shlex.quote(column)}"
    return f"{pick} To compare all these dice, run: pyanalysis dice {data}"


def _read(
    sources: Sequence[Source], sides: int | None, success: Face | None, **given: Any
) -> Sequence[Reading]:
    """As successes in trials if the data say what a success is, and else as dice."""
    opened = [Data(source) for source in sources]
    if sides is not None and success is not None:
        raise InputError("--sides is for dice and --success for rates: give one of them.")
    try:
        if sides is None:
            return read_all_runs(opened, success=success, **given)
    except InputError as error:
        if success is not None or _is_about_rates(error, opened):
            raise (error.keeping(_suits) if isinstance(error, Question) else error) from None
    try:
        return read_all_dice(opened, sides=sides, **given)
    except Question as question:
        raise question.keeping(_suits) from None


def _suits(choice: Choice) -> bool:
    return choice.data_sets == 2 and "fair" not in choice.options


def _is_about_rates(error: InputError, opened: Sequence[Data]) -> bool:
    """Asking which value is the success is how the reader of rates meets a die."""
    choices = error.choices if isinstance(error, Question) else ()
    asks_about_two = any(map(_suits, choices)) and not any("success" in it.options for it in choices)
    return asks_about_two or any(data.counts_trials for data in opened)


def _names(a: Source, b: Source) -> list[str]:
    """Those of files and published data. Typed counts are A and B."""

    def name(source: Source, letter: str) -> str:
        text = Path(source).name if isinstance(source, str | os.PathLike) else ""
        return text if len(text) <= LONGEST_NAME and any(map(str.isalpha, text)) else letter

    names = [name(a, "A"), name(b, "B")]
    return names if names[0] != names[1] else ["A", "B"]


def _as_tally(runs: Runs) -> Tally:
    successes = sum(runs.successes)
    sequence = None if runs.sequence is None else 1 - runs.sequence
    return Tally(runs.name, ("success", "failure"), (successes, sum(runs.trials) - successes), sequence)


def _aligned(a: Tally, b: Tally) -> tuple[tuple[Face, ...], np.ndarray]:
    """A face that only one of them showed has a count of 0 in the other."""
    own = [dict(zip(map(key, tally.faces), tally.counts, strict=True)) for tally in (a, b)]
    faces = list({key(face): face for face in (*a.faces, *b.faces)}.values())
    are_numbers = all(isinstance(face, int) for face in faces)
    if len(own[0].keys() & own[1].keys()) < 2 or (are_numbers and a.faces != b.faces):
        raise InputError(
            f"These are not the same kind of thing: one has {len(a.faces):,} outcomes "
            f"({quoted(a.faces)}), and "
            f"the other {len(b.faces):,} ({quoted(b.faces)}). If they are dice of one size, give --sides."
        )
    return tuple(faces), np.array(
        [[counts.get(key(face), 0) for face in faces] for counts in own], dtype=float
    )


def _is_streaky(tally: Tally, risk: float) -> bool:
    counts = np.array(tally.counts) + 0.5
    order = examine_order(tally.sequence, counts / counts.sum(), 2 / risk)
    return bool(order and order.depends_on_last_roll)
