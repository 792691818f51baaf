"""A simulator that the user wrote."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pyanalysis.backends.protocol import Simulator
from pyanalysis.backends.stan.programs import Program, is_stan_file
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.seeds import stream
from pyanalysis.core.users_code import check_arguments, load_function, prints_aside, users_code
from pyanalysis.validation.simulators.in_stan import from_rng_calls
from pyanalysis.validation.simulators.simulation import Simulation

type Simulate = Callable[[np.random.Generator], Simulation]


def users_simulator(
    given: Simulator | PathLike, program: Program | None, data: Mapping[str, Any] | None
) -> Simulate:
    """A function, `FILE.py:NAME`, or a Stan program of `_rng` calls that simulates for `program`."""
    if is_stan_file(given) and not callable(given):
        if program is None:
            raise InputError("A simulator in Stan goes with a Stan program to check.")
        return from_rng_calls(given, program, data or {})
    function = load_function(given, "simulator")
    check_arguments(function, ("rng",), "A simulator takes a NumPy generator")
    return guarded(function, "The simulator")


def guarded(simulator: Simulator, what: str) -> Simulate:
    def simulate(rng: np.random.Generator) -> Simulation:
        with users_code(what), prints_aside():
            returned = simulator(rng)
        return Simulation.of(returned)

    return simulate


def simulation_number(simulate: Simulate, seed: int, number: int) -> Simulation:
    """It depends on the seed and its number, and on nothing else. Stored runs depend on its stream."""
    try:
        return simulate(np.random.default_rng(stream(seed, number, 0)))
    except InputError as error:
        raise InputError(f"{error} (simulation {number}, seed {seed})") from error.__cause__


def first_simulation(simulate: Simulate, seed: int) -> Simulation:
    """A broken simulator stops us here, before any compile."""
    first = simulation_number(simulate, seed, 1)
    if simulation_number(simulate, seed, 1).digest != first.digest:
        raise InputError(
            "The simulator gave two different results from one seed. It must take all its randomness "
            "from the generator that it is given."
        )
    return first
