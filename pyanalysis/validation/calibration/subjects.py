"""What is calibrated: a back end with its simulator, from whatever the user named."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.backends.choice import model_backend, numpyro_backend, refuse_algorithm
from pyanalysis.backends.function import Fitter, FunctionBackend
from pyanalysis.backends.protocol import Backend, Simulator, Values
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.backend import StanBackend
from pyanalysis.backends.stan.data import read_data
from pyanalysis.backends.stan.programs import is_stan_file, load_program, users_program
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import whole
from pyanalysis.core.users_code import load_function
from pyanalysis.validation.calibration.bayes_factors import Trial, trials
from pyanalysis.validation.simulators.in_stan import from_own_prior
from pyanalysis.validation.simulators.simulation import Simulation
from pyanalysis.validation.simulators.users import (
    Simulate,
    guarded,
    simulation_number,
    users_simulator,
)

if TYPE_CHECKING:
    from pyanalysis.models import Model

SAMPLER, TIES = 1, 3
"""The random streams of one simulation, after the simulator's. Stored runs depend on these numbers."""
USUAL_SIZE = 100
MOST_SIDES = 1000
_BUILT_IN_OPTIONS = ("size", "sides", "prior", "fair", "scale")
_NAME_ONE = (
    "Name either a MODEL, or a simulator with --simulator FILE.py:NAME and what to calibrate on it: "
    "--stan FILE or --fitter FILE.py:NAME. In Python, they are `simulator=`, `stan=` and `fitter=`. "
    "A Stan program with proper priors and a replicate needs only --stan-data FILE.json."
)


@dataclass(frozen=True)
class Subject:
    name: str
    backend: Backend
    simulate: Simulate
    built_in: str | None = None
    """A built-in model, with its options."""
    bayes_factor_trials: Callable[[np.random.SeedSequence], list[Trial]] | None = None

    def simulation(self, seed: int, number: int) -> Simulation:
        """It depends on the seed and on nothing else."""
        return simulation_number(self.simulate, seed, number)


def subject_of(
    model: Any,
    *,
    stan: PathLike | None,
    stan_data: Values | PathLike | None,
    fitter: Fitter | PathLike | None,
    numpyro: Callable[..., Any] | None,
    data: Values | None,
    simulator: Simulator | PathLike | None,
    settings: Settings,
    log_lik: bool,
    options: Values,
) -> Subject:
    options = {name: value for name, value in options.items() if value is not None}
    if data is not None and numpyro is None:
        raise InputError("`data` holds the keywords of a NumPyro model, so it goes with `numpyro`.")
    if stan_data is not None and (stan is None or not (simulator is None or is_stan_file(simulator))):
        raise InputError(
            "--stan-data goes with --stan, and with no simulator or one that is written in Stan."
        )
    if fitter is not None:
        refuse_algorithm(settings)
    backend = model_backend(model, settings)
    if model is not None and backend is None:
        if stan is not None or numpyro is not None or simulator is not None:
            raise InputError(_NAME_ONE)
        return _built_in(model, fitter, settings, **options)
    if sum(it is not None for it in (backend, stan, fitter, numpyro)) != 1:
        raise InputError(_NAME_ONE)
    for name in options:
        if name not in _BUILT_IN_OPTIONS:
            raise InputError(f"sbc has no option named {name}.")
        raise InputError(f"--{name} is for the built-in models: your simulator decides the data.")
    if numpyro is not None:
        backend = numpyro_backend(numpyro, data, settings, simulated=True)
    program = None if stan is None else users_program(stan)
    if program:
        backend = StanBackend(program, settings, adds_likelihood=log_lik)
    given = None if stan_data is None else read_data(stan_data)
    if simulator is not None:
        simulate = users_simulator(simulator, program, given)
    elif program and given is not None:
        simulate = from_own_prior(program, given)
    elif backend is None or program:
        raise InputError(_NAME_ONE)
    else:
        simulate = guarded(backend.simulator(), f"Simulating {backend.name}")
    backend = backend or _function_backend(fitter, simulate)
    return Subject(backend.name, backend, simulate)


def _function_backend(fitter: Any, simulate: Simulate) -> Backend:
    return FunctionBackend(load_function(fitter, "fitter"), simulate(np.random.default_rng(0)).names)


def _built_in(
    chosen: str | Model[Any],
    fitter: Fitter | PathLike | None,
    settings: Settings,
    size: int = USUAL_SIZE,
    sides: int | None = None,
    **options: Any,
) -> Subject:
    # A user's own model needs none of these, nor the readers of counts behind them.
    from pyanalysis.models.cases import model_named, stan_file
    from pyanalysis.models.declarations import LARGEST_STAN_INTEGER

    if isinstance(chosen, str):
        model = model_named(chosen, **options)
    elif not hasattr(chosen, "simulate"):
        raise InputError(
            f"A model is a built-in's name or a PyMC model, not a {type(chosen).__name__}. "
            "A function goes in `numpyro=` or `fitter=`, and a program in `stan=`."
        )
    elif options:
        raise InputError(f"Give {next(iter(options))} to the model itself.")
    else:
        model = chosen
    size = whole(size, "--size", most=LARGEST_STAN_INTEGER)
    sides = None if sides is None else whole(sides, "--sides", least=2, most=MOST_SIDES)

    def simulate(rng: np.random.Generator) -> Simulation:
        parameters, data = model.simulate(rng, size=size, sides=sides)
        simulation = Simulation.of((parameters, model.stan_data(data)))
        return replace(simulation, log_likelihood=partial(model.log_likelihood, data))

    model.simulate(np.random.default_rng(0), size=size, sides=sides, fair=True)  # a bad --fair stops us now
    if fitter is not None:
        backend = _function_backend(fitter, simulate)
        return Subject(f"{backend.name} on {model.name}", backend, simulate, built_in=repr(model))
    backend = StanBackend(load_program(stan_file(model)), settings)
    return Subject(model.name, backend, simulate, repr(model), partial(trials, model, sides))
