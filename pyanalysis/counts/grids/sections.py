"""Dice, or days, one below another, each under its name."""

import numpy as np

from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Grid
from pyanalysis.counts.limits import MOST_GROUPS
from pyanalysis.counts.values import PAIR_WORDS, bare

FEWEST_ROLLS = 6


def sections(grid: Grid) -> dict[str, Grid]:
    """Empty if the cells have another layout. Any other word stays among the rolls, to be reported there."""
    first, *others = columns = [column for column in grid.columns if column.filled]
    # A name that comes twice is a remark, or a face.
    names = {word for word, count in first.words.items() if count == 1 and _could_be_name(word)}
    if not 2 <= len(names) <= MOST_GROUPS or first.name:
        return {}
    rows = np.flatnonzero(np.logical_and.reduce([first.holds(names), *(c.holds([None]) for c in others)]))
    outcomes = [{v for v in c.counts if isinstance(v, int) or bare(v) in PAIR_WORDS} for c in columns]
    rolls = np.sum([column.holds(values) for column, values in zip(columns, outcomes, strict=True)], axis=0)
    starts = {
        row: name
        for row, name, part in zip(rows.tolist(), first.cells(rows), np.split(rolls, rows)[1:], strict=True)
        if part.sum() >= (1 if headings.is_occasion(str(name)) else FEWEST_ROLLS)
    }
    # `Blue die` goes with `Red die`, but `off the table` does not go with `My rolls`.
    starts = {row: name for row, name in starts.items() if _says_die(name) == _says_die(starts[min(starts)])}
    if len(starts) < 2 or rolls[: min(starts)].any():
        return {}
    return {
        str(name).rstrip(": "): Grid([c.take(slice(row + 1, end)) for c in grid.columns], along_lines=True)
        for (row, name), end in zip(starts.items(), [*starts, None][1:], strict=True)
    }


def _could_be_name(word: str) -> bool:
    return not (bare(word) in PAIR_WORDS or headings.SUMS.fullmatch(bare(word)) or headings.is_familiar(word))


def _says_die(name: object) -> bool:
    return headings.is_named(name, headings.DIE) or any(map(headings.is_familiar, str(name).split()))
