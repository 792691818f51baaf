"""Dice, or days, one below another, each under its name."""

import numpy as np

from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.grids.tidy import TOTAL, empty_rows, tidy
from pyanalysis.counts.limits import MOST_GROUPS
from pyanalysis.counts.values import PAIR_WORDS, bare

FEWEST_ROLLS = 6


def sections(grid: list[Column]) -> dict[str, Table]:
    """Empty if the cells have another layout. Any other word stays among the rolls, to be reported there."""
    first, *others = [column for column in grid if column.filled] or grid
    # A name that comes twice is a remark, or a face.
    names = [word for word, count in first.words.items() if count == 1 and _could_be_name(word)]
    if not 2 <= len(names) <= MOST_GROUPS:
        return {}
    alone = first.holds(set(names)) & (empty_rows(others) if others else True)
    rolls = sum(
        c.holds({v for v in c.counts if isinstance(v, int) or bare(v) in PAIR_WORDS}) * 1 for c in grid
    )
    rows = np.flatnonzero(alone)
    below = zip(
        rows.tolist(), first.cells(rows), np.add.reduceat(rolls, rows) if rows.size else [], strict=True
    )
    starts = {
        row: str(name).rstrip(": ")
        for row, name, count in below
        if count >= FEWEST_ROLLS or (count and headings.is_occasion(str(name)))
    }
    # `Blue die` goes with `Red die`, but `off the table` does not go with `My rolls`.
    starts = {row: name for row, name in starts.items() if _says_die(name) == _says_die(starts[min(starts)])}
    if len(starts) < 2 or np.asarray(rolls)[: min(starts)].any():
        return {}
    tables = {
        name: tidy([column.take(slice(row + 1, end)) for column in grid], along_lines=True)
        for (row, name), end in zip(starts.items(), [*starts, None][1:], strict=True)
    }
    # Else it is one table, with a title above its header and a remark among its rows.
    are_alike = len({table.has_header and len(table.columns) > 1 for table in tables.values()}) == 1
    return tables if are_alike and len(tables) == len(starts) else {}


def _could_be_name(word: str) -> bool:
    return not (bare(word) in PAIR_WORDS or TOTAL.fullmatch(bare(word)) or headings.is_familiar(word))


def _says_die(name: str) -> bool:
    return bool(headings.SIZE_IN_NAME.search(name)) or any(map(headings.is_familiar, name.split()))
