"""Draws as one array, with a column for each scalar."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyanalysis.core.errors import InputError

if TYPE_CHECKING:
    from xarray import DataTree

type Labels = Mapping[str, tuple[str, ...]]
"""What an element is called along each axis, such as `("red",)` for `theta[2]`."""

DIVERGENT, LOG_WEIGHT = "divergent__", "log_weight__"


def variable_of(name: str) -> str:
    """`theta` for `theta[2]`."""
    return name.partition("[")[0]


def index_of(name: str) -> tuple[int, ...]:
    return tuple(int(i) for i in name.partition("[")[2].rstrip("]").split(",") if i)


def flat_name(variable: str, index: Sequence[int]) -> str:
    return f"{variable}[{','.join(map(str, index))}]" if len(index) else variable


def flat_names(variable: str, shape: Sequence[int]) -> list[str]:
    """Stan's names, which count from 1."""
    return [flat_name(variable, [i + 1 for i in index]) for index in np.ndindex(*shape)]


def by_variable(names: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(variable_of(name), []).append(name)
    return groups


@dataclass(frozen=True, eq=False)
class Draws:
    """`values` is (chain, draw, column). The sampler's own columns, like Stan's, end in `__`."""

    names: tuple[str, ...]
    values: NDArray[np.float64]
    labels: Labels = field(default_factory=dict)

    @classmethod
    def from_variables(cls, variables: Mapping[str, ArrayLike]) -> Draws:
        """From arrays that are each (chain, draw, ...)."""
        arrays = {name: np.asarray(array, dtype=float) for name, array in variables.items()}
        if len({array.shape[:2] for array in arrays.values()}) != 1 or min(map(np.ndim, arrays.values())) < 2:
            shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items()) or "nothing"
            raise InputError(f"Every variable needs the same numbers of chains and draws. Found {shapes}.")
        names = [flat for name, array in arrays.items() for flat in flat_names(name, array.shape[2:])]
        columns = [
            array.reshape(*array.shape[:2], np.prod(array.shape[2:], dtype=int)) for array in arrays.values()
        ]
        return cls(tuple(names), np.concatenate(columns, axis=2))

    @classmethod
    def from_chain(cls, variables: Mapping[str, ArrayLike]) -> Draws:
        """From arrays that are each (draw, ...)."""
        return cls.from_variables({name: np.asarray(array)[None] for name, array in variables.items()})

    @classmethod
    def join(cls, parts: Sequence[Draws]) -> Draws:
        """The chains of all the parts."""
        if len({part.length for part in parts}) > 1:
            lengths = ", ".join(f"{part.length:,}" for part in parts)
            raise InputError(f"The chains differ in length ({lengths}). Cut them to one length.")
        if any(set(part.names) != set(parts[0].names) for part in parts):
            raise InputError("The chains do not all hold the same variables.")
        first = parts[0]
        values = [part.labelled_as(first.labels).select(first.names).values for part in parts]
        return first.with_values(np.concatenate(values))

    @property
    def chains(self) -> int:
        return self.values.shape[0]

    @property
    def length(self) -> int:
        return self.values.shape[1]

    @property
    def size(self) -> int:
        return self.chains * self.length

    @property
    def divergences(self) -> int:
        return int(np.count_nonzero(self.column(DIVERGENT))) if DIVERGENT in self.names else 0

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if not name.endswith("__"))

    def column(self, name: str) -> NDArray[np.float64]:
        return self.values[:, :, self._position[name]]

    def variable(self, variable: str) -> NDArray[np.float64]:
        """One variable in its own shape, as (chain, draw, ...)."""
        names = sorted(self._elements.get(variable, ()), key=index_of)
        shape = [len(set(axis)) for axis in zip(*map(index_of, names), strict=True)]
        return self.select(names).values.reshape(self.chains, self.length, *shape)

    def variables(self) -> dict[str, NDArray[np.float64]]:
        return {name: self.variable(name) for name in dict.fromkeys(map(variable_of, self.parameter_names))}

    def select(self, names: Sequence[str]) -> Draws:
        if tuple(names) == self.names:
            return self
        return Draws(tuple(names), self.values[:, :, self.positions(names)], self.labels)

    def positions(self, names: Iterable[str]) -> list[int]:
        return [self._position[name] for name in names]

    def labelled_as(self, labels: Labels) -> Draws:
        """Where a variable has the same labels in another order, its elements take the names in `labels`."""
        if not (labels and self.labels):
            return self
        new_names: dict[str, str] = {}
        for variable, names in by_variable(labels).items():
            theirs = {_folded(labels[name]): name for name in names}
            ours = {_folded(self.labels.get(name, ())): name for name in self._elements.get(variable, ())}
            if ours.keys() == theirs.keys() and len(ours) == len(names):
                new_names |= {name: theirs[label] for label, name in ours.items()}
        names = [new_names.get(name, name) for name in self.names]
        return Draws(tuple(names), self.values, {new_names.get(n, n): it for n, it in self.labels.items()})

    def resampled(self, rng: np.random.Generator) -> Draws:
        """Weighted draws as plain ones in the same order, each repeated in proportion to its weight."""
        if LOG_WEIGHT not in self.names:
            return self
        log_weights = self.column(LOG_WEIGHT).ravel()
        if not np.isfinite(log_weights.max()):
            raise InputError("The draws' log weights must be numbers, and some of them finite.")
        running = np.cumsum(np.exp(log_weights - log_weights.max()))
        rows = np.searchsorted(running, (np.arange(self.size) + rng.random()) / self.size * running[-1])
        plain = self.select([name for name in self.names if name != LOG_WEIGHT])
        return plain.with_values(plain.values.reshape(self.size, -1)[rows].reshape(plain.values.shape))

    def with_values(self, values: NDArray[np.float64]) -> Draws:
        return replace(self, values=values)

    def to_datatree(self) -> DataTree:
        """As ArviZ holds draws, with the sampler's columns under ArviZ's names."""
        from arviz_base import from_dict

        stats = {ours: self.column(stans) for stans, ours in _ARVIZ_NAMES.items() if stans in self.names}
        if "diverging" in stats:
            stats["diverging"] = stats["diverging"].astype(bool)
        groups = {"posterior": self.variables()} | ({"sample_stats": stats} if stats else {})
        return from_dict(groups, index_origin=1, check_conventions=False)

    @cached_property
    def _position(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.names)}

    @cached_property
    def _elements(self) -> dict[str, list[str]]:
        return by_variable(self.names)


def _folded(label: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part.strip().casefold() for part in label)


_ARVIZ_NAMES = {
    "lp__": "lp",
    "accept_stat__": "acceptance_rate",
    "stepsize__": "step_size",
    "treedepth__": "tree_depth",
    "n_leapfrog__": "n_steps",
    "divergent__": "diverging",
    "energy__": "energy",
}
