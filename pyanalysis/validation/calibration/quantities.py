"""What a run ranks, and the values of it at the truth and at a fit's draws."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.backends.protocol import Declared, Values
from pyanalysis.core.errors import InputError
from pyanalysis.core.users_code import users_code
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import variable_of
from pyanalysis.stats.ranks import Floats, significant
from pyanalysis.validation.calibration.learned import LearnedLikelihood
from pyanalysis.validation.calibration.subjects import Subject
from pyanalysis.validation.simulators.simulation import Simulation
from pyanalysis.validation.wording import LEARNED_LIKELIHOOD, LOG_LIKELIHOOD

DIGITS = 12  # as many as Stan prints
_SAME = {np.float64: 1e-10, np.float32: 2e-6}
"""The relative gap that rounding alone can open between two values of a constant."""

type Derived = Callable[[Values], ArrayLike] | Callable[[Values, Values], ArrayLike]
"""From the parameters, each (draw, ...), and the data if it takes them, to one number a draw."""


@dataclass(frozen=True)
class Quantities:
    first: Simulation
    """Its true values name the parameters."""
    sums: Mapping[str, str]
    """Those that the back end works out, each with the variable that it sums."""
    models_likelihood: bool
    derived: Mapping[str, Derived]
    learned: LearnedLikelihood | None = None

    @classmethod
    def of(
        cls,
        subject: Subject,
        declared: Declared | None,
        first: Simulation,
        asked: Sequence[str],
        log_lik: bool,
        derived: Mapping[str, Derived],
    ) -> Self:
        if not first.names:
            raise InputError("The simulator gives no true values, so there is nothing to rank.")
        if asked := [name for name in asked if name not in first.parameters]:
            _check_asked(subject, declared, asked)
        sums = {}
        if declared:
            _check_names(subject, declared, first)
            sums = {f"sum({name})" if declared.derived[name] else name: name for name in asked}
            if log_lik and declared.log_likelihood and not subject.built_in:
                sums[LOG_LIKELIHOOD] = declared.log_likelihood
        quantities = cls(
            Simulation(first.parameters, {}), sums, bool(log_lik and first.log_likelihood), derived
        )
        if taken := [name for name in derived if (*quantities.names, LEARNED_LIKELIHOOD).count(name) > 1]:
            raise InputError(f"{taken[0]} is ranked already, so give the derived quantity another name.")
        quantities.derived_at(first.truth[None], first)  # a slip in one of them stops us before any fit
        return quantities

    @property
    def names(self) -> tuple[str, ...]:
        likelihood = [LOG_LIKELIHOOD] * self.models_likelihood
        return (
            *self.first.names,
            *self.sums,
            *likelihood,
            *self.derived,
            *[LEARNED_LIKELIHOOD] * bool(self.learned),
        )

    def values(self, simulation: Simulation, at_truth: Draws | None, draws: Draws) -> Floats:
        """As (quantity, point), where the first point is the truth and the rest are the draws."""
        sampled = draws.select(self.first.names).values[0]
        truth = np.concatenate([simulation.parameters[name].ravel() for name in self.first.parameters])
        # The truth is rounded as the draws were, or a value that they share would never tie.
        with np.errstate(over="ignore"):
            points = significant(np.vstack([truth.astype(precision_of(sampled)), sampled]), DIGITS)
        rows = []
        with np.errstate(invalid="ignore"):
            if at_truth:
                rows += [np.append(_sum(at_truth, name), _sum(draws, name)) for name in self.sums.values()]
        if self.models_likelihood and simulation.log_likelihood:
            rows.append(simulation.log_likelihood(self._variables(points)))
        rows += self.derived_at(points, simulation)
        if self.learned:
            rows.append(self.learned(points, simulation))
        return np.vstack([points.T, *(significant(row, DIGITS) for row in rows)])

    def constant(self, values: Floats) -> list[int]:
        """Parameters that never left their value in the first simulation, and others that never moved."""
        usual = self.first.truth
        points, others = np.split(values, [len(usual)])
        gaps = np.abs(points - usual[:, None]).max(axis=1)
        with np.errstate(over="ignore"):
            is_single = np.allclose(points, points.astype(np.float32), rtol=_SAME[np.float64], atol=0)
        fixed = gaps <= _SAME[np.float32 if is_single else np.float64] * np.abs(usual)
        return np.flatnonzero([*fixed, *(others == others[:, :1]).all(axis=1)]).tolist()

    def derived_at(self, points: Floats, simulation: Simulation) -> list[Floats]:
        rows = []
        for name, function in self.derived.items():
            with users_code(f"The derived quantity {name}"):
                arguments = (self._variables(points), simulation.data)[: 1 + _takes_data(function)]
                row = np.asarray(function(*arguments), dtype=float)
            if row.size != len(points):
                raise InputError(f"{name} must give one number a draw, not an array of {row.shape}.")
            rows.append(row.ravel())
        return rows

    def _variables(self, points: Floats) -> dict[str, Floats]:
        parameters = self.first.parameters
        parts = np.split(points.copy(), np.cumsum([value.size for value in parameters.values()]), axis=1)
        return {
            name: part.reshape(len(points), *parameters[name].shape)
            for name, part in zip(parameters, parts, strict=False)
        }


def precision_of(values: Floats) -> type[np.floating]:
    """Whole numbers fit a float32 too, but say nothing of how they were computed."""
    is_single = (values.astype(np.float32) == values).all() and (values != np.rint(values)).any()
    return np.float32 if is_single else np.float64


def _sum(draws: Draws, variable: str) -> Floats:
    return draws.select([name for name in draws.names if variable_of(name) == variable]).values[0].sum(axis=1)


def _takes_data(function: Callable[..., Any]) -> bool:
    arguments = inspect.signature(function).parameters.values()
    return sum(it.default is it.empty and it.kind <= it.POSITIONAL_OR_KEYWORD for it in arguments) > 1


def _check_asked(subject: Subject, declared: Declared | None, asked: Sequence[str]) -> None:
    if declared is None:
        raise InputError("--quantity names a variable of a program. For a fitter, use `derived=` in Python.")
    if unknown := [name for name in asked if name not in declared.derived]:
        raise InputError(
            f"--quantity names a generated quantity or a transformed parameter, and {subject.name} has no "
            f"{unknown[0]}. It has: {', '.join(declared.derived) or 'none'}."
        )
    if subject.built_in:
        raise InputError("--quantity goes with --stan.")


def _check_names(subject: Subject, declared: Declared, first: Simulation) -> None:
    known = [*declared.parameters, *declared.derived]
    if unknown := [name for name in first.parameters if name not in known]:
        raise InputError(
            f"The simulator gives a true value for {', '.join(unknown)}, which {subject.name} does not "
            f"have. It has: {', '.join(known)}."
        )
    if missing := [name for name in declared.data if name not in first.data]:
        raise InputError(f"{subject.name} needs data that the simulator does not give: {', '.join(missing)}.")
    # A built-in's true values are those of the model, however its program is parameterised.
    if not subject.built_in and (
        missing := [name for name in declared.parameters if name not in first.parameters]
    ):
        raise InputError(
            f"The simulator gives no true value for {', '.join(missing)}. It must give one for every "
            f"parameter of {subject.name}."
        )
