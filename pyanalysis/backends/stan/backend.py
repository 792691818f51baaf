"""A Stan program, sampled by NUTS or approximated."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from pyanalysis.backends.protocol import Backend, Declared, Profile, Values
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.programs import Executable, Program, compiled
from pyanalysis.backends.stan.sampling import Target
from pyanalysis.backends.stan.toolchain import cache_folder
from pyanalysis.core.plain import plain
from pyanalysis.core.results import versions
from pyanalysis.core.seeds import integer_seed
from pyanalysis.draws import Draws

LOG_LIKELIHOOD = "log_lik"
_FIT, _VALUES = 1, 2  # Stan's ids

_executables: dict[tuple[Program, Path], Executable] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class StanBackend(Backend):
    """It holds the program's text and no path, so any machine can compile and run it."""

    program: Program
    settings: Settings
    runner: Runner | None = None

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
            LOG_LIKELIHOOD if LOG_LIKELIHOOD in derived else None,
        )
        source = {"program": self.program.digest}
        return Profile(source | self.settings.identity | cmdstan, versions("cmdstanpy") | cmdstan, declared)

    def fit(self, data: Values, seed: np.random.SeedSequence, size: int, thin: int = 1) -> Draws:
        return self._target(data, seed).chain(_FIT, size, thin=thin)

    def values_at(self, data: Values, seed: np.random.SeedSequence, parameters: Values) -> Draws:
        return self._target(data, seed).values_at(parameters, _VALUES)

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
