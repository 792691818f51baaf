"""A machine's prizes and their chances."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.grids.files import file_contents
from pyanalysis.counts.money import amounts, chance_of
from pyanalysis.counts.spins import WIN, only_table
from pyanalysis.counts.values import quoted

type PaytableSource = PathLike | Mapping[Any, Any]

CHANCE = re.compile(
    r"\b(probability|prob|chances?|odds|weights?|ways|frequency|count|hits|combinations)\b|^p$"
)


@dataclass(frozen=True, eq=False)
class Paytable:
    prizes: NDArray[np.float64]
    """As multiples of the bet, in ascending order."""
    chances: NDArray[np.float64] | None


def read_paytable(source: PaytableSource) -> Paytable:
    """Prizes, with chances (`0.01`, `1%`, `1 in 100`), weights or neither. What is left over wins nothing."""
    if hasattr(source, "items"):
        cells = list(zip(*source.items(), strict=True)) or [(), ()]
        prize, chance = Column.of_cells("prize", cells[0]), [Column.of_cells("chance", cells[1])]
    else:
        columns = only_table(file_contents(source), None, []).columns
        chance = [column for column in columns if column.is_named(CHANCE)][:1]
        named = [c for c in columns if c.is_named(WIN, re.compile("multipl")) and c not in chance]
        if not named and len(columns) > 2:
            raise InputError(
                f"The paytable needs a column `prize`. It has {quoted(c.name for c in columns)}."
            )
        prize = (named or [column for column in columns if column not in chance] or columns)[0]
        chance = chance or (columns[1:] if len(columns) == 2 and prize is columns[0] else [])
    (prizes,) = amounts(prize)
    if not prizes.size or not (prizes >= 0).all() or not prizes.any():
        raise InputError("Each row of the paytable needs a prize of 0 or more, as a multiple of the bet.")
    if not chance:
        return Paytable(np.unique(prizes), None)
    weights = np.array([chance_of(cell) for cell in chance[0].cells()])
    weights /= 100 if "%" in chance[0].name and not chance[0].words else 1
    if prizes.all() and weights.sum() > 1 + 1e-9:
        raise InputError(
            "The paytable's chances add up to more than 1. With weights, give one to a prize of 0 too."
        )
    if prizes.all():
        prizes, weights = np.append(prizes, 0), np.append(weights, max(0, round(1 - weights.sum(), 12)))
    elif weights.sum() < 0.99:
        raise InputError(f"The paytable's chances add up to {weights.sum():.4g}, and not to 1.")
    distinct, place = np.unique(prizes[weights > 0], return_inverse=True)
    if distinct.size < 2:
        raise InputError("The paytable needs two or more prizes that can come up, counting 0.")
    return Paytable(distinct, np.bincount(place, weights[weights > 0]) / weights.sum())
