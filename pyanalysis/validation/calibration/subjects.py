"""What is calibrated: a back end with its simulator, from whatever the user named."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.backends.choice import model_backend, numpyro_backend, refuse_algorithm
from pyanalysis.backends.function import Fitter, FunctionBackend
from pyanalysis.backends.protocol import Backend, Simulator, Values
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.backend import StanBackend
from pyanalysis.backends.stan.programs import load_program
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import whole
from pyanalysis.core.seeds import stream
from pyanalysis.core.users_code import check_arguments, load_function, users_code
from pyanalysis.validation.calibration.bayes_factors import Trial, trials
from pyanalysis.validation.simulators.simulation import Simulation

if TYPE_CHECKING:
    from pyanalysis.models import Model

SIMULATOR, SAMPLER, _, TIES = range(4)
"""The random streams of one simulation. Stored runs depend on these numbers."""
USUAL_SIZE = 100
MOST_SIDES = 1000
_BUILT_IN_OPTIONS = ("size", "sides", "prior", "fair", "scale")
_NAME_ONE = (
    "Name either a MODEL, or a simulator with --simulator FILE.py:NAME and what to calibrate on it: "
    "--stan FILE or --fitter FILE.py:NAME. In Python, they are `simulator=`, `stan=` and `fitter=`."
)

type Simulate = Callable[[np.random.Generator], Simulation]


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
        try:
            return self.simulate(np.random.default_rng(stream(seed, number, SIMULATOR)))
        except InputError as error:
            if self.built_in:
                raise
            raise InputError(f"{error} (simulation {number}, seed {seed})") from error.__cause__


def subject_of(
    model: Any,
    *,
    stan: PathLike | None,
    fitter: Fitter | PathLike | None,
    numpyro: Callable[..., Any] | None,
    data: Values | None,
    simulator: Simulator | PathLike | None,
    settings: Settings,
    options: Values,
) -> Subject:
    options = {name: value for name, value in options.items() if value is not None}
    if data is not None and numpyro is None:
        raise InputError("`data` holds the keywords of a NumPyro model, so it goes with `numpyro`.")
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
    if simulator is None:
        if backend is None:
            raise InputError(_NAME_ONE)
        return Subject(backend.name, backend, _guarded(backend.simulator(), f"Simulating {backend.name}"))
    function = load_function(simulator, "simulator")
    check_arguments(function, ("rng",), "A simulator takes a NumPy generator")
    simulate = _guarded(function, "The simulator")
    if stan is not None:
        backend = StanBackend(load_program(stan), settings)
    backend = backend or _function_backend(fitter, simulate)
    return Subject(backend.name, backend, simulate)


def _guarded(simulator: Simulator, what: str) -> Simulate:
    def simulate(rng: np.random.Generator) -> Simulation:
        with users_code(what), redirect_stdout(sys.stderr):
            returned = simulator(rng)
        return Simulation.of(returned)

    return simulate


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
