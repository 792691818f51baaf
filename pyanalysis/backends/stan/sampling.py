"""Sample from a compiled program.

CmdStanPy compiles the program and writes its data, but we start the executable ourselves: its
`sample()` starts a second process for each fit, and cannot be stopped from another thread.
"""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.backends.runner import ProcessFailed, Runner
from pyanalysis.backends.stan.programs import Executable
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.core.options import positive, proportion, whole
from pyanalysis.draws import Draws
from pyanalysis.draws.stan_csv import read_stan_csv

USUAL_ITERATIONS = 2000
DIGITS = 12
SEEDS = 2**32
LEAST_ADAPT_DELTA = 0.1  # CmdStan refuses less
_BAD_DATA = re.compile(r"processing stage=data initialization|Exception: \w+_namespace::\w+_model: ")


def stan_seed(seed: np.random.SeedSequence) -> int:
    return int(seed.generate_state(1)[0] >> 1)


def chain_ids(seed: np.random.SeedSequence, chains: int) -> range:
    """Stan gives each id its own stream. Id 0 is that of `transformed data`."""
    first = 1 + stan_seed(seed) // 2
    return range(first, first + chains)


class DataRefused(InputError):
    """The program does not accept these data."""


@dataclass(frozen=True)
class Settings:
    warmup: int = 1000
    adapt_delta: float = 0.9
    """At Stan's 0.8, about 2 draws in 10,000 diverge on the suite's hard cases."""
    timeout: float = 300
    """Seconds for a chain of up to 2,000 iterations. A longer chain gets more in proportion."""

    def __post_init__(self) -> None:
        whole(self.warmup, "--warmup", most=10**7)
        if proportion(self.adapt_delta, "--adapt-delta") < LEAST_ADAPT_DELTA:
            raise InputError(f"--adapt-delta must be at least {LEAST_ADAPT_DELTA}, not {self.adapt_delta}.")
        positive(self.timeout, "--timeout")

    def seconds_for(self, iterations: int) -> float:
        return self.timeout * max(1, iterations / USUAL_ITERATIONS)


@dataclass(frozen=True)
class Target:
    """A compiled program with its data: one posterior, and the means to run it."""

    executable: Executable
    data: Mapping[str, Any]
    runner: Runner
    settings: Settings = Settings()
    seed: int = 0
    """Stan's. It drives any `_rng` in `transformed data`, so all runs share it and differ in their ids."""

    def sample(
        self,
        seed: np.random.SeedSequence,
        *,
        chains: int,
        draws: int,
        advance: Callable[[float], None] = lambda chains: None,
    ) -> Draws:
        """Chains side by side. Each has its own stream, so the number of jobs cannot matter."""

        def one(chain_id: int) -> Draws:
            sampled = self.chain(chain_id, draws)
            advance(1)
            return sampled

        return Draws.join(self.runner.map(one, chain_ids(seed, chains)))

    def chain(self, chain_id: int, draws: int, *, digits: int = DIGITS, thin: int = 1) -> Draws:
        """`draws` draws, each `thin` iterations after the last."""
        with self.workspace() as folder:
            self.run_chain(folder, chain_id, draws * thin, f"sig_figs={digits}", thin=thin)
            return self.read(folder / "output.csv")

    def values_at(self, parameters: Mapping[str, Any], chain_id: int) -> Draws:
        """All the program's variables at these parameters, as one draw.

        Unlike `generate_quantities`, a chain that stands still gives the transformed parameters too.
        """
        from cmdstanpy import write_stan_json

        with self.workspace() as folder:
            write_stan_json(f"{folder}/start.json", parameters)
            method = ["sample", "num_samples=1", "num_warmup=0", "algorithm=fixed_param"]
            method += [f"init={folder}/start.json", f"id={chain_id}"]
            self.run(folder, method, f"sig_figs={DIGITS}")
            return self.read(folder / "output.csv")

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """A scratch folder that holds the data."""
        from cmdstanpy import write_stan_json

        with tempfile.TemporaryDirectory(prefix="pyanalysis-") as scratch:
            try:
                write_stan_json(f"{scratch}/data.json", self.data)
            except (TypeError, ValueError) as error:
                raise InputError(f"Stan takes numbers and arrays of numbers as data: {error}.") from None
            yield Path(scratch)

    def run_chain(self, folder: Path, chain_id: int, draws: int, *output: str, thin: int = 1) -> None:
        settings = self.settings
        method = ["sample", f"num_samples={draws}", f"num_warmup={settings.warmup}", f"thin={thin}"]
        method += ["adapt", f"delta={settings.adapt_delta}", f"id={chain_id}"]
        self.run(folder, method, *output, iterations=settings.warmup + draws)

    def run(self, folder: Path, method: list[str], *output: str, iterations: int = 0) -> None:
        """Run one of CmdStan's methods in a workspace. It writes `output.csv` there."""
        name = self.executable.program.name
        files = ["data", f"file={folder}/data.json", "output", f"file={folder}/output.csv", "refresh=0"]
        files.append(f"profile_file={folder}/profile.csv")  # or it lands in the user's folder
        try:
            self.runner.run(
                f"Stan, running {name},",
                [self.executable.path, *method, "random", f"seed={self.seed % SEEDS}", *files, *output],
                timeout=self.settings.seconds_for(iterations),
            )
        except ProcessFailed as error:
            # Stan lists all its settings first, and knows the program by the name of our copy.
            words = error.output.rpartition("num_threads = 1 (Default)")[2].strip()
            words = re.sub(r"'[^']*model\.stan'", lambda _: repr(name), words)
            if "iostream error" in words:
                raise RunError(f"Stan could not write in {folder.parent}. Is the disk full?") from None
            if _BAD_DATA.search(words):
                raise DataRefused(f"The data do not fit {name}. Stan says:\n{words}") from None
            raise type(error)(error.what, error.how, words) from None

    def read(self, file: Path) -> Draws:
        try:
            return read_stan_csv(file)
        except InputError as error:  # Stan exits with 0 when it cannot write
            raise RunError(f"Stan's output is incomplete. Is the disk full? {error}") from None
