"""What is calibrated: a Stan program with its simulator, be they built in or the user's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pyanalysis.backends.stan.programs import Executable, Program, load_program
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import whole
from pyanalysis.models import Model, model_named
from pyanalysis.models.cases import stan_file
from pyanalysis.models.declarations import LARGEST_STAN_INTEGER
from pyanalysis.validation.calibration.simulators import Simulation, Simulator, load_simulator, users_code
from pyanalysis.validation.wording import LOG_LIKELIHOOD

USUAL_SIZE = 100
MOST_SIDES = 1000
STANS_LOG_LIKELIHOOD = "log_lik"


@dataclass(frozen=True)
class Subject:
    name: str
    program: Program
    simulate: Callable[[np.random.Generator], Simulation]
    model: Model[Any] | None = None
    sides: int | None = None

    def sums(self, executable: Executable, asked: Sequence[str], log_lik: bool) -> dict[str, str]:
        """The quantities that Stan must work out at the true values, each with the variable that it sums."""
        derived = _derived(executable)
        if unknown := [name for name in asked if name not in derived]:
            raise InputError(
                f"--quantity names a generated quantity or a transformed parameter, and {self.name} has no "
                f"{unknown[0]}. It has: {', '.join(derived) or 'none'}."
            )
        if asked and self.model:
            raise InputError("--quantity goes with --stan.")
        sums = {f"sum({name})" if derived[name]["dimensions"] else name: name for name in asked}
        if log_lik and STANS_LOG_LIKELIHOOD in derived and not self.model:
            sums[LOG_LIKELIHOOD] = STANS_LOG_LIKELIHOOD
        return sums

    def check_names(self, simulation: Simulation, executable: Executable) -> None:
        parameters, inputs = executable.variables["parameters"], executable.variables["inputs"]
        known = [*parameters, *_derived(executable)]
        if unknown := [name for name in simulation.parameters if name not in known]:
            raise InputError(
                f"The simulator gives a true value for {', '.join(unknown)}, which {self.name} does not "
                f"have. It has: {', '.join(known)}."
            )
        if missing := [name for name in inputs if name not in simulation.data]:
            raise InputError(
                f"{self.name} needs data that the simulator does not give: {', '.join(missing)}."
            )
        # A built-in's true values are those of the model, however its program is parameterised.
        if not self.model and (missing := [name for name in parameters if name not in simulation.parameters]):
            raise InputError(
                f"The simulator gives no true value for {', '.join(missing)}. It must give one for all that "
                f"the parameters block of {self.name} declares."
            )
        if not simulation.names:
            raise InputError("The simulator gives no true values, so there is nothing to rank.")


def subject_of(
    model: str | Model[Any] | None,
    stan: PathLike | None,
    simulator: Simulator | PathLike | None,
    options: Mapping[str, Any],
) -> Subject:
    given = {name: value for name, value in options.items() if value is not None}
    if model is not None and stan is None and simulator is None:
        return _built_in(model, **given)
    if model is not None or stan is None or simulator is None:
        raise InputError("Name either a MODEL, or a program with --stan FILE and --simulator FILE.py:NAME.")
    if given:
        raise InputError(
            f"--{next(iter(given))} is for the built-in models: your simulator decides the data."
        )
    program, function = load_program(stan), load_simulator(simulator)

    def simulate(rng: np.random.Generator) -> Simulation:
        with users_code("The simulator"):
            returned = function(rng)
        return Simulation.of(returned)

    return Subject(program.name, program, simulate)


def _built_in(
    chosen: str | Model[Any], size: int = USUAL_SIZE, sides: int | None = None, **options: Any
) -> Subject:
    if options and not isinstance(chosen, str):
        raise InputError(f"Give {next(iter(options))} to the model itself.")
    model = chosen if not isinstance(chosen, str) and hasattr(chosen, "simulate") else None
    model = model or model_named(str(chosen), **options)
    size = whole(size, "--size", most=LARGEST_STAN_INTEGER)
    sides = None if sides is None else whole(sides, "--sides", least=2, most=MOST_SIDES)

    def simulate(rng: np.random.Generator) -> Simulation:
        parameters, data = model.simulate(rng, size=size, sides=sides)
        simulation = Simulation.of((parameters, model.stan_data(data)))
        return replace(simulation, log_likelihood=partial(model.log_likelihood, data))

    model.simulate(np.random.default_rng(0), size=size, sides=sides, fair=True)  # a bad --fair stops us now
    return Subject(model.name, load_program(stan_file(model)), simulate, model, sides)


def _derived(executable: Executable) -> dict[str, dict[str, object]]:
    return executable.variables["transformed parameters"] | executable.variables["generated quantities"]
