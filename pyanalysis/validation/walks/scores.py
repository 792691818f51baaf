"""What is ranked along a walk: the density, and each variable's level and spread."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pyanalysis.draws import Draws
from pyanalysis.draws.chains import by_variable
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.ranks import significant

MOST_ELEMENTS = 12
"""Of a variable, that are also ranked alone."""
DIGITS = 11
DENSITY = "the log density"


@dataclass(frozen=True)
class Statistic:
    name: str
    variable: str | None
    columns: Sequence[int]
    is_spread: bool
    weight: float


@dataclass(frozen=True)
class Scorer:
    names: tuple[str, ...]
    centres: Floats
    scales: Floats
    statistics: Sequence[Statistic]

    @classmethod
    def of(cls, names: tuple[str, ...], truths: Floats) -> Self:
        """From other simulations' true values, as (simulation, parameter)."""
        centres = np.median(truths, axis=0)
        scales = np.abs(truths - centres).mean(axis=0)
        varying = [
            name
            for name, scale, centre in zip(names, scales, centres, strict=True)
            if scale > 1e-12 * abs(centre)
        ]
        # A simulator may hold a parameter fixed, and that is the very thing to find.
        groups = by_variable(names) | by_variable(varying)
        statistics = list(_statistics(groups, {name: i for i, name in enumerate(names)}))
        return cls(names, centres, np.where(scales > 0, scales, 1), statistics)

    @property
    def weights(self) -> Floats:
        """For a bet that the truth is high in each statistic, and then for one that it is low."""
        return np.tile([statistic.weight for statistic in self.statistics], 2) / 2

    def values(self, states: Draws) -> Floats:
        """As (statistic, state)."""
        standard = (significant(states.select(self.names).values[0], DIGITS) - self.centres) / self.scales
        with np.errstate(over="ignore"):
            sums = np.add.reduceat(
                np.hstack([standard, standard**2])[:, self._gathered[0]], self._gathered[1], axis=1
            )
        return np.vstack([significant(states.column("lp__"), DIGITS), sums.T])

    @cached_property
    def _gathered(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """All the statistics' columns in a row, with squares after values, and where each one's begin."""
        parts = [np.add(it.columns, len(self.names) * it.is_spread) for it in self.statistics[1:]]
        return np.concatenate(parts), np.cumsum([0, *map(len, parts[:-1])])

    def scores(self, states: Draws) -> Floats:
        """From −1, if the truth is the lowest of the states, to 1. Under a right program the mean is 0."""
        values = self.values(states)
        truth, others = values[:, :1], values[:, 1:]
        return (truth > others).mean(axis=1) - (truth < others).mean(axis=1)


def _statistics(groups: Mapping[str, list[str]], position: Mapping[str, int]) -> Iterator[Statistic]:
    """The density gets a third of the weight, and the variables share the rest."""
    yield Statistic(DENSITY, None, (), False, 1 / 3)
    for variable, elements in groups.items():
        share = 2 / 3 / len(groups) / 2
        alone = elements[:: -(-len(elements) // MOST_ELEMENTS)] if len(elements) > 1 else []
        for is_spread in (False, True):
            columns = [position[name] for name in elements]
            yield Statistic(variable, variable, columns, is_spread, share / 2 if alone else share)
            for name in alone:
                yield Statistic(name, variable, [position[name]], is_spread, share / 2 / len(alone))
