"""One simulation's fit and ranks. This is the part that runs on a worker."""

import math
import signal
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pyanalysis.backends.runner import ProcessFailed, ProcessHung, Runner
from pyanalysis.backends.stan.programs import Executable, Program, compiled
from pyanalysis.backends.stan.sampling import DIGITS, Settings, Target, stan_seed
from pyanalysis.backends.stan.toolchain import cache_folder
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.core.seeds import stream
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import variable_of
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.calibration.outcomes import Outcome
from pyanalysis.validation.calibration.ranks import DRAWS, least_effective_size, rank
from pyanalysis.validation.calibration.simulators import Simulation
from pyanalysis.validation.wording import LOG_LIKELIHOOD

SIMULATOR, SAMPLER, TRUTH, TIES = range(4)
"""The random streams of one simulation."""
MOST_THINNING = 16
LONGEST_REASON = 400

_FROM_OUTSIDE = tuple(str(signal.strsignal(s)) for s in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT))
_executables: dict[tuple[Program, Path], Executable] = {}
_lock = threading.Lock()


def executable_here(program: Program, runner: Runner) -> Executable:
    """From this machine's cache, which takes too long to verify for every fit."""
    key = program, cache_folder()
    with _lock:
        if key not in _executables or not _executables[key].path.exists():
            (_executables[key],) = compiled([program], runner)
        return _executables[key]


class _Lost(Exception):
    """A fit's fate, and the reason for it."""


@dataclass(frozen=True)
class Recipe:
    """All that the fits of a run share."""

    program: Program
    cmdstan_version: str
    settings: Settings
    samples: int
    seed: int
    scalars: tuple[str, ...]
    """The quantities whose true values the simulator gives."""
    sums: dict[str, str]
    """The quantities whose true values Stan works out, each with the variable that it sums."""
    models_likelihood: bool

    @property
    def quantities(self) -> tuple[str, ...]:
        return (*self.scalars, *self.sums, *[LOG_LIKELIHOOD] * self.models_likelihood)

    def fit(self, number: int, simulation: Simulation, runner: Runner) -> Outcome:
        executable = executable_here(self.program, runner)
        if (found := executable.cmdstan_version) != self.cmdstan_version:
            raise RunError(f"The workers differ: they have CmdStan {self.cmdstan_version} and {found}.")
        target = Target(
            executable, simulation.data, runner, self.settings, stan_seed(stream(self.seed, number, SAMPLER))
        )
        for last_try in (False, True):
            try:
                return self._ranked(number, simulation, target)
            except _Lost as lost:
                fate, reason = lost.args
            except ProcessFailed as error:
                fate, reason = "hung" if isinstance(error, ProcessHung) else "crashed", str(error)
                # A worker that is shutting down kills its fits, which is no fault of the program.
                if error.how.endswith(_FROM_OUTSIDE) and not last_try:
                    continue
            break
        return Outcome(number, simulation.digest, fate, reason=" ".join(reason.split())[:LONGEST_REASON])

    def _ranked(self, number: int, simulation: Simulation, target: Target) -> Outcome:
        """Run a longer chain, thinned to the same size, until it holds enough independent draws."""
        thin = 1
        while True:
            try:
                draws = target.chain(1, self.samples, thin=thin)
            except InputError as error:
                raise _Lost("refused", str(error)) from None
            self._check_shapes(simulation, draws)
            values = self._values(simulation, draws, draws, "draws")
            ess = 1.0 if _never_moved(draws, target.executable) else least_effective_size(values)
            if ess >= DRAWS or thin == MOST_THINNING:
                break
            thin = min(MOST_THINNING, math.ceil(2 * thin * DRAWS / ess))
        truth = self._truth(number, simulation, target)
        ranks = rank(truth, values, np.random.default_rng(stream(self.seed, number, TIES)))
        fate = "ranked" if ess >= DRAWS else "unmixed"
        return Outcome(number, simulation.digest, fate, ranks.tolist(), draws.divergences, thin)

    def _truth(self, number: int, simulation: Simulation, target: Target) -> Floats:
        given = Draws.from_chain({name: value[None] for name, value in simulation.parameters.items()})
        # Rounded as Stan rounds its draws, or a constant such as a correlation of 1 would never tie.
        rounded = [float(f"{value:.{DIGITS}g}") for value in given.values.ravel()]
        given = stans = given.with_values(np.reshape(rounded, given.values.shape))
        if self.sums:
            try:
                stans = target.values_at(simulation.parameters, 2)
            except (ProcessFailed, InputError) as error:
                if isinstance(error, ProcessFailed) and error.how.endswith(_FROM_OUTSIDE):
                    raise
                words = getattr(error, "output", "") or error
                raise _Lost("refused", f"{self.program.name} rejects the true values: {words}") from None
        return self._values(simulation, given, stans, "true values")[:, 0]

    def _values(self, simulation: Simulation, draws: Draws, stans: Draws, what: str) -> Floats:
        """The quantities, as (quantity, draw)."""
        rows = [*draws.select(self.scalars).values[0].T]
        with np.errstate(invalid="ignore"):
            for variable in self.sums.values():
                rows.append(stans.select(_columns(stans, variable)).values[0].sum(axis=1))
        if self.models_likelihood and simulation.log_likelihood:
            rows.append(simulation.log_likelihood({v: draws.variable(v)[0] for v in simulation.parameters}))
        values = np.array(rows)
        if (undefined := np.isnan(values).any(axis=1)).any():
            raise _Lost("undefined", f"{self.quantities[undefined.argmax()]} is NaN at the {what}.")
        return values

    def _check_shapes(self, simulation: Simulation, draws: Draws) -> None:
        stans = {name for name in draws.names if variable_of(name) in simulation.parameters}
        if differing := stans.symmetric_difference(self.scalars):
            name = variable_of(min(differing))
            shape = draws.variable(name).shape[2:] if _columns(draws, name) else "no real elements"
            raise InputError(
                f"The simulator's {name} has the shape {simulation.parameters[name].shape}, "
                f"but in {self.program.name} it has {shape}."
            )


def _never_moved(draws: Draws, executable: Executable) -> bool:
    """A constant gets a full ESS. That is right for one quantity, but not for all the parameters at once."""
    sampled = [name for name in draws.names if variable_of(name) in executable.variables["parameters"]]
    return bool(sampled) and not np.ptp(draws.select(sampled).values, axis=1).any()


def _columns(draws: Draws, variable: str) -> list[str]:
    return [name for name in draws.names if variable_of(name) == variable]
