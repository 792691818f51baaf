"""What is ranked along a walk: the density, and each variable's level and spread."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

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

    def in_words(self, is_too_high: bool) -> str:
        """What the program does to it."""
        if self.is_spread:
            return f"{self.name} too {'widely spread' if is_too_high else 'tightly held'}"
        return f"{self.name} too {'high' if is_too_high else 'low'}"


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
            parts = [standard, standard**2]
            found = [parts[it.is_spread][:, it.columns].mean(axis=1) for it in self.statistics[1:]]
        return np.array([significant(states.column("lp__")[0], DIGITS), *found])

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
