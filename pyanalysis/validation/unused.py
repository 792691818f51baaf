"""Finding the elements of an outcome that never move the density, by changing each in turn."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyanalysis.backends.protocol import DataRefused
from pyanalysis.backends.stan.density import log_density
from pyanalysis.backends.stan.source.flow import Variable
from pyanalysis.core.progress import progress
from pyanalysis.draws import Draws
from pyanalysis.validation.parts import Parts

FEWEST_TRIED, MOST_TRIED = 24, 2000
NUMBERS_WRITTEN = 10_000_000
"""Each try writes all the data again, so fewer elements of large data are tried."""


@dataclass(frozen=True)
class Usage:
    outcome: Variable
    values: NDArray
    tried: int
    unused: NDArray[np.intp]
    """Positions in the flattened values."""
    is_whole: bool
    """The outcome stands whole left of one of Stan's own densities, so a few tries are enough."""

    @property
    def is_complete(self) -> bool:
        return self.tried == np.isfinite(self.values).sum()

    def changed(self) -> Iterator[NDArray]:
        """The values with every unused element replaced, in a few ways."""
        for attempt in range(3):
            values = self.values.copy()
            for position in self.unused:
                others = _alternatives(self.values, position)
                values.flat[position] = others[attempt % len(others)]
            yield values


def usage_of(
    parts: Parts, outcome: Variable, points: Draws, rng: np.random.Generator, most: int = MOST_TRIED
) -> Usage:
    target, values = parts.whole.switched(unbounded=True), np.asarray(parts.whole.data[outcome.name])
    usual = log_density(target, points)
    own = parts.split.outline.functions
    is_whole = any(
        term.covers is outcome and term.flow.densities[0].family not in own for term in parts.split.likelihood
    )
    affordable = NUMBERS_WRITTEN // sum(
        np.size(it) if isinstance(it, np.ndarray) else 1 for it in target.data.values()
    )
    positions = _positions(
        values, FEWEST_TRIED if is_whole else int(np.clip(affordable, FEWEST_TRIED, most)), rng
    )

    def moves(position: int, value: float) -> bool:
        changed = values.copy()
        changed.flat[position] = value
        try:
            return not np.array_equal(log_density(target.given({outcome.name: changed}), points), usual)
        except DataRefused:  # so something reads it
            return True

    with progress(f"Changing each element of {outcome.name}", len(positions)) as advance:

        def is_unused(position: int) -> bool:
            advance(1)
            return not any(moves(position, value) for value in _alternatives(values, position))

        unused = positions[np.array(target.runner.map(is_unused, positions), dtype=bool)]
    return Usage(outcome, values, len(positions), unused, is_whole)


def _alternatives(values: NDArray, position: int) -> list[float]:
    """Values that the program is likely to accept.

    Those at the ends cross any threshold. Its neighbours are for when an end is a code, as −1 for missing is.
    """
    own, present = values.flat[position], np.unique(values[np.isfinite(values)])
    others = dict.fromkeys(
        [present[-1], present[0], *present[present < own][-1:], *present[present > own][:1]]
    )
    return [value for value in others if value != own] or [own + 1, own - 1]


def _positions(values: NDArray, most: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Loops go wrong at their ends, so the corners come first, then the edges, then the rest at random."""
    indices = np.indices(values.shape).reshape(values.ndim, math.prod(values.shape))
    from_an_end = np.minimum(indices, np.reshape(values.shape, (-1, 1)) - 1 - indices)
    order = np.lexsort(
        (rng.random(values.size), -(from_an_end == 0).sum(axis=0) - 0.1 * (from_an_end < 3).any(axis=0))
    )
    return np.sort(order[np.isfinite(values.ravel()[order])][:most])
