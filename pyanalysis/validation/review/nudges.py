"""Small moves of the parameters, each sized so that one data set can just tell it from no move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from pyanalysis.backends.stan.points import declared_name
from pyanalysis.backends.stan.source.flow import Variable
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import index_of
from pyanalysis.draws.rounding import Floats

MOST_NUDGES = 30
TUNING_ROUNDS = 4
LARGEST = 8  # posterior sd


@dataclass(frozen=True)
class Nudge:
    name: str
    columns: Sequence[int]
    steps: Floats
    is_stretch: bool = False
    """Its elements move apart, not together."""

    def in_words(self, is_up: bool) -> str:
        if self.is_stretch:
            return f"{self.name} were {'more' if is_up else 'less'} spread out"
        return f"{self.name} were {'higher' if is_up else 'lower'}"


@dataclass(frozen=True)
class Nudges:
    names: tuple[str, ...]
    variables: dict[str, Variable]
    each: Sequence[Nudge]

    @classmethod
    def of(cls, draws: Draws, variables: Sequence[Variable]) -> Self:
        """Each variable as a whole, and then as many single elements as there is room for."""
        values = draws.values.reshape(draws.size, -1)
        spread, centre = values.std(axis=0), values.mean(axis=0)
        moving = spread > 1e-12 * np.abs(centre)
        found, room = [], max(2, MOST_NUDGES // max(1, len(variables)))
        for variable in variables:
            columns = [
                i for i, name in enumerate(draws.names) if declared_name(name) == variable.name and moving[i]
            ]
            if len(columns) > 2 and (variable.is_plain or variable.declared.type.endswith("ordered")):
                apart = centre[columns] - centre[columns].mean()
                apart = apart / (apart.std() or 1) * spread[columns].mean()
                found += [
                    Nudge(variable.name, columns, spread[columns]),
                    Nudge(variable.name, columns, apart, True),
                ]
            found += [
                Nudge(draws.names[i], [i], spread[[i]]) for i in columns[:: -(-len(columns) // room) or 1]
            ]
        return cls(draws.names, {it.name: it for it in variables}, found)

    def around(self, point: Floats) -> Floats:
        """The point moved up by each nudge, and then down by each."""
        moved = np.tile(point, (2, len(self.each), 1))
        for row, nudge in enumerate(self.each):
            moved[:, row, nudge.columns] += np.outer([1, -1], nudge.steps)
        return self._legal(moved.reshape(-1, len(point)))

    def tuned(self, point: Floats, log_likelihood: Callable[[Floats], Floats]) -> Self:
        """To a curvature of about 1. One that the likelihood does not feel is dropped."""
        nudges, factors, height = self, np.ones(len(self.each)), log_likelihood(point[None])[0]
        for _ in range(TUNING_ROUNDS):
            up, down = log_likelihood(nudges.around(point)).reshape(2, -1) - height
            with np.errstate(invalid="ignore", divide="ignore"):
                felt = np.maximum(np.abs(up + down), (up - down) ** 2 / 16)
                factors = np.minimum(
                    factors * np.where(np.isfinite(felt), np.clip(felt**-0.5, 0.01, 4), 0.3), LARGEST
                )
            nudges = replace(
                self, each=[replace(it, steps=it.steps * f) for it, f in zip(self.each, factors, strict=True)]
            )
        is_felt = (np.nan_to_num(np.abs([up, down]), posinf=0) > 1e-4).any(axis=0)
        return replace(self, each=list(compress(nudges.each, is_felt)))

    def _legal(self, points: Floats) -> Floats:
        """Back onto a simplex, a sphere or the symmetric matrices."""
        for name, variable in self.variables.items():
            kind = variable.declared.type
            if variable.is_plain or kind.startswith(("tuple", "complex")):
                continue
            columns = sorted(
                (i for i, it in enumerate(self.names) if declared_name(it) == name),
                key=lambda i: index_of(self.names[i]),
            )
            if columns:
                shaped = points[:, columns].reshape(len(points), *index_of(self.names[columns[-1]]))
                points[:, columns] = _projected(shaped, kind).reshape(len(points), -1)
        return points


def _projected(values: Floats, kind: str) -> Floats:
    match kind:
        case "simplex" | "row_stochastic_matrix" | "column_stochastic_matrix":
            return values / values.sum(axis=-2 if kind.startswith("column") else -1, keepdims=True)
        case "unit_vector" | "cholesky_factor_corr":
            return values / np.linalg.norm(values, axis=-1, keepdims=True)
        case "corr_matrix" | "cov_matrix":
            return (values + values.swapaxes(-1, -2)) / 2
        case "sum_to_zero_vector":
            return values - values.mean(axis=-1, keepdims=True)
        case "sum_to_zero_matrix":
            values = values - values.mean(axis=-1, keepdims=True)
            return values - values.mean(axis=-2, keepdims=True)
    return values
