"""Draws made without replacement, for which the tests of dice do not hold."""

import math
from collections.abc import Iterable, Sequence

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import SAMPLE, Column
from pyanalysis.counts.headings import INDEX, LOTTERY
from pyanalysis.counts.layouts.roles import Roles, is_index
from pyanalysis.counts.values import Value, quoted, rolls_in_cell

FEWEST_BALLS = 13
MAIN_BALLS = 5  # a further ball may come from another drum


def refuse_lottery(roles: Roles, used: Column) -> None:
    rows: Iterable[Sequence[Value]]
    if used.holds_lists:
        columns, rows = [used], map(rolls_in_cell, used.cells(SAMPLE))
    else:
        columns = [c for c in roles.free if c.is_numeric and max(c.numbers) < 100]
        columns = [column for column in columns if not (column.is_named(INDEX) or is_index(column))]
        rows = zip(*(column.cells(SAMPLE) for column in columns), strict=True)
    numbers = ([cell for cell in row if isinstance(cell, int)] for row in rows)
    draws = [row[:MAIN_BALLS] for row in numbers if len(row) >= 4]
    balls = len({ball for draw in draws for ball in draw})
    if used not in columns or balls < FEWEST_BALLS or any(len(set(draw)) < len(draw) for draw in draws):
        return
    chance_with_dice = math.prod(1 - drawn / balls for drawn in range(len(draws[0]))) ** len(draws)
    are_sorted = all(draw == sorted(draw) for draw in draws)
    if chance_with_dice < 1e-3 or are_sorted or any(column.is_named(LOTTERY) for column in columns):
        raise InputError(
            f"No number comes twice in one row of {quoted(c.name for c in columns)}, as in a lottery. "
            "Draws made without replacement cannot be judged as rolls of a die."
        )
