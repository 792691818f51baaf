"""What an expression depends on, followed back through every assignment."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from pyanalysis.backends.stan.source.syntax import Declaration

_COMPACT = ("simplex", "unit_vector", "corr_matrix", "cholesky_factor_corr", "stochastic_matrix")


@dataclass(eq=False)
class Flow:
    """What an expression, or all that is assigned to a variable, mentions directly."""

    values: set[Variable] = field(default_factory=set)
    """Those that it does arithmetic on."""
    uses: set[Variable] = field(default_factory=set)
    """Those, and its indices, its conditions, and what stands inside its densities."""
    calls: set[str] = field(default_factory=set)
    densities: list[Density] = field(default_factory=list)
    weights: set[Variable] = field(default_factory=set)
    """Those by which it multiplies a density."""

    def add(self, other: Flow, *, as_values: bool = True) -> Flow:
        self.uses |= other.uses
        self.calls |= other.calls
        if as_values:
            self.values |= other.values
            self.densities += other.densities
            self.weights |= other.weights
        return self

    def all_values(self, block: str | None = None) -> set[Variable]:
        return _within(block, _reached(self.values, lambda variable: variable.assigned.values))

    def all_uses(self, block: str | None = None) -> set[Variable]:
        return _within(block, _reached(self.uses, lambda variable: variable.assigned.uses))

    def all_calls(self) -> set[str]:
        return self.calls.union(*(variable.assigned.calls for variable in self.all_uses()))

    def all_densities(self) -> list[Density]:
        return [*self.densities, *(it for value in self.all_values() for it in value.assigned.densities)]

    def all_weights(self, block: str) -> set[Variable]:
        return Flow(self.weights.union(*(it.assigned.weights for it in self.all_values()))).all_values(block)

    @property
    def is_random(self) -> bool:
        return any(call.endswith("_rng") for call in self.all_calls())


@dataclass(eq=False)
class Density:
    """A `~`, or a call such as `normal_lpdf` or `normal_lccdf`."""

    family: str
    variate: Flow
    """What stands left of the `~` or `|`."""
    arguments: Flow
    is_tail: bool = False
    """A cumulative probability, as for a censored value or a truncation."""
    subject: Variable | None = None
    """The variate, where that is one variable, at most indexed or reshaped."""
    written: tuple[str, ...] = ()
    """Its arguments, as spelt. Empty for one inside a function."""


@dataclass(eq=False)
class Variable:
    name: str
    block: str
    """Such as `data` or `parameters`. `local` for one that is not at the top of its block."""
    declared: Declaration
    line: int = 0
    assigned: Flow = field(default_factory=Flow, repr=False)
    sized_by: Flow = field(default_factory=Flow, repr=False)
    bounded_by: Flow = field(default_factory=Flow, repr=False)

    @property
    def is_scalar(self) -> bool:
        return self.declared.type in ("int", "real") and not self.declared.array_sizes

    @property
    def is_plain(self) -> bool:
        """Each element is a real number that no other constrains."""
        return self.declared.type in ("real", "vector", "row_vector", "matrix")

    @property
    def is_compact(self) -> bool:
        """A flat prior on it is proper."""
        return self.declared.type.endswith(_COMPACT) or {"lower", "upper"} <= set(self.declared.constraints)


@dataclass(eq=False)
class Term:
    """A statement of the model block that adds to the density, or one summand of it."""

    line: int
    start: int
    end: int
    flow: Flow
    conditions: Flow
    """Of the loops and branches round it. They are in `flow` too."""
    is_summand: bool = False
    covers: Variable | None = None
    """The variable of which it is one whole density, with nothing added or cut off."""
    first_index: int | None = None
    """Where its variate starts, if the text gives that as a number."""


def names(variables: Iterable[Variable]) -> list[str]:
    return [variable.name for variable in sorted(variables, key=lambda it: (it.line, it.name))]


def _within(block: str | None, variables: set[Variable]) -> set[Variable]:
    return {variable for variable in variables if block in (None, variable.block)}


def _reached(start: set[Variable], sources: Callable[[Variable], set[Variable]]) -> set[Variable]:
    found, waiting = set(start), list(start)
    while waiting:
        new = sources(waiting.pop()) - found
        found |= new
        waiting += new
    return found
