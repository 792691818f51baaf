"""Totals under any name: a first or last row, labelled by a word, that is the sum of the other rows."""

from collections.abc import Sequence
from dataclasses import replace

from pyanalysis.core.errors import InputError
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.request import Request
from pyanalysis.counts.values import Value, is_word, quoted


def row_of_totals(labels: Sequence[Value], columns: Sequence[Sequence[Value]]) -> int | None:
    if len(labels) < 3:
        return None
    sums = [sum(cell for cell in column if isinstance(cell, int)) for column in columns]
    for row in (len(labels) - 1, 0):
        adds_up = all(column[row] == total / 2 for column, total in zip(columns, sums, strict=True))
        if adds_up and any(sums) and is_word(labels[row]) and labels.count(labels[row]) == 1:
            return row
    return None


def without_total(tally: Outcomes, request: Request, notes: list[str]) -> Outcomes:
    """Beside numbered faces, or heads and tails, such a row is no face. Beside other words it could be."""
    faces = list(tally.counts)
    row = row_of_totals(faces, [list(tally.counts.values())]) if tally.codes is None else None
    if row is None or request.sides == len(faces) or (request.for_rate and request.layout == "tally"):
        return tally
    label = faces.pop(row)
    rest = replace(tally, counts={face: tally.counts[face] for face in faces})
    if request.sides == len(faces) or rest.pair() or not any(map(is_word, faces)):
        notes.append(f"{quoted([label])} skipped as the total")
        return rest
    as_total, as_face = f"--sides {len(faces)}", f"--sides {len(faces) + 1}"
    if request.for_rate:
        as_total, as_face = "rename it Total", "--layout tally"
    raise InputError(
        f"The count of {quoted([label])} is the sum of the others. It could be their total ({as_total}), "
        f"or an outcome like them ({as_face}). Choose the one that you mean."
    )
