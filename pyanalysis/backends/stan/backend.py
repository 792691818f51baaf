"""A Stan program, sampled by NUTS or approximated."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from pyanalysis.backends.protocol import Backend, Declared, Profile, Values
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.density import log_density
from pyanalysis.backends.stan.points import of_variables
from pyanalysis.backends.stan.programs import Executable, Program, compiled
from pyanalysis.backends.stan.sampling import Target
from pyanalysis.backends.stan.source.gates import Gates
from pyanalysis.backends.stan.source.split import Split
from pyanalysis.backends.stan.toolchain import cache_folder
from pyanalysis.core.plain import plain
from pyanalysis.core.results import versions
from pyanalysis.core.seeds import integer_seed
from pyanalysis.draws import Draws

LOG_LIKELIHOOD = "log_lik"
_OWN = "log_likelihood__"
_FIT, _VALUES = 1, 2  # Stan's ids

_executables: dict[tuple[Program, Path], Executable] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class StanBackend(Backend):
    """It holds the program's text and no path, so any machine can compile and run it."""

    program: Program
    settings: Settings
    runner: Runner | None = None
    adds_likelihood: bool = False

    @property
    def independent(self) -> bool:
        return self.settings.is_approximate

    @property
    def in_python(self) -> bool:
        return False

    @property
    def name(self) -> str:
        return self.program.name

    def on(self, runner: Runner) -> Self:
        return replace(self, runner=runner)

    def profile(self) -> Profile:
        executable = self._executable()
        blocks, cmdstan = executable.variables, {"cmdstan": executable.cmdstan_version}
        derived = blocks["transformed parameters"] | blocks["generated quantities"]
        declared = Declared(
            tuple(blocks["inputs"]),
            tuple(blocks["parameters"]),
            {name: bool(variable["dimensions"]) for name, variable in derived.items()},
            LOG_LIKELIHOOD if LOG_LIKELIHOOD in derived else _OWN if self._likelihood else None,
            LOG_LIKELIHOOD not in derived,
        )
        source = {"program": self.program.digest}
        return Profile(source | self.settings.identity | cmdstan, versions("cmdstanpy") | cmdstan, declared)

    def fit(self, data: Values, seed: np.random.SeedSequence, size: int, thin: int = 1) -> Draws:
        target = self._target(data, seed)
        return self._with_likelihood(target, target.chain(_FIT, size, thin=thin))

    def values_at(self, data: Values, seed: np.random.SeedSequence, parameters: Values) -> Draws:
        target = self._target(data, seed)
        return self._with_likelihood(target, target.values_at(parameters, _VALUES))

    @cached_property
    def _likelihood(self) -> Gates | None:
        """The gates that leave the likelihood alone, if it is wanted and the program does not give it."""
        if not (self.adds_likelihood and self.program.has_gates):
            return None
        split = Split.of(self.program.source)
        is_needed = split.likelihood and LOG_LIKELIHOOD not in split.outline.variables
        return split.gates(split.likelihood) if is_needed else None

    def _with_likelihood(self, target: Target, draws: Draws) -> Draws:
        if not self._likelihood:
            return draws
        points = of_variables(draws, target.executable.variables["parameters"])
        values = log_density(replace(target, gates=self._likelihood), points)
        return Draws((*draws.names, _OWN), np.dstack([draws.values, values[None]]))

    def _target(self, data: Values, seed: np.random.SeedSequence) -> Target:
        runner = self.runner or Runner()
        return Target(self._executable(), plain(data), runner, self.settings, integer_seed(seed))

    def _executable(self) -> Executable:
        """From this machine's cache, which takes too long to verify for every fit."""
        key = self.program, cache_folder()
        with _lock:
            if key not in _executables or not _executables[key].path.exists():
                (_executables[key],) = compiled([self.program], self.runner or Runner())
            return _executables[key]
