"""Sample from a compiled program.

CmdStanPy compiles the program, but we start the executable ourselves: its
`sample()` starts a second process for each fit, and cannot be stopped from another thread.
"""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from stanio import dump_stan_json

from pyanalysis.backends.protocol import DataRefused, FitFailed
from pyanalysis.backends.runner import ProcessFailed, Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.programs import Executable
from pyanalysis.backends.stan.source.gates import PREFIX, Gates
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.core.seeds import integer_seed
from pyanalysis.draws import Draws
from pyanalysis.draws.stan_csv import read_stan_csv

DIGITS = 12
ALL_DIGITS = 18  # at 1e8 rolls a density has nine digits before the point
SEEDS = 2**32
PATHS = 4  # Pathfinder's, each of which takes an id
LEAST_DRAWS_A_PATH = 1000
_BAD_DATA = re.compile(r"processing stage=data initialization|Exception: \w+_namespace::\w+_model: ")


def chain_ids(seed: np.random.SeedSequence, chains: int) -> range:
    """Stan gives each id its own stream. Id 0 is that of `transformed data`."""
    first = 1 + integer_seed(seed) // 2
    return range(first, first + PATHS * chains, PATHS)


@dataclass(frozen=True)
class Target:
    """A compiled program with its data: one posterior, and the means to run it."""

    executable: Executable
    data: Mapping[str, Any]
    runner: Runner
    settings: Settings = field(default_factory=Settings)
    seed: int = 0
    """Stan's. It drives any `_rng` in `transformed data`, so all runs share it and differ in their ids."""
    gates: Gates = field(default_factory=Gates)

    def switched(self, **gates: Any) -> "Target":
        return replace(self, gates=replace(self.gates, **gates))

    def given(self, data: Mapping[str, Any]) -> "Target":
        """With these in place of some of its data."""
        return replace(self, data={**self.data, **data})

    def sample(
        self,
        seed: np.random.SeedSequence,
        *,
        chains: int,
        draws: int,
        advance: Callable[[float], None] = lambda chains: None,
    ) -> Draws:
        """Chains side by side. Each has its own stream, so the number of jobs cannot matter."""
        if self.settings.algorithm == "laplace" and self.executable.program.has_random_data:
            raise InputError(
                "Stan's laplace needs a new seed for fresh draws, and that would change what the _rng in "
                "`transformed data` gives. Pass those values as data instead."
            )

        def one(chain_id: int) -> Draws:
            sampled = self.chain(chain_id, draws)
            advance(1)
            return sampled

        return Draws.join(self.runner.map(one, chain_ids(seed, chains)))

    def chain(self, chain_id: int, draws: int, *, digits: int = DIGITS, thin: int = 1) -> Draws:
        """`draws` draws, each `thin` iterations after the last."""
        with self.workspace() as folder:
            if self.settings.is_approximate:
                return self._approximation(folder, chain_id, draws)
            self.run_chain(folder, chain_id, draws * thin, f"sig_figs={digits}", thin=thin)
            return self.read(folder / "output.csv")

    def values_at(self, parameters: Mapping[str, Any], chain_id: int, *, digits: int = DIGITS) -> Draws:
        """All the program's variables at these parameters, as one draw.

        Unlike `generate_quantities`, a chain that stands still gives the transformed parameters too.
        """
        with self.workspace() as folder:
            (folder / "start.json").write_text(dump_stan_json(parameters))
            method = ["sample", "num_samples=1", "num_warmup=0", "algorithm=fixed_param"]
            method += [f"init={folder}/start.json", f"id={chain_id}"]
            self.run(folder, method, f"sig_figs={digits}")
            return self.read(folder / "output.csv")

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """A scratch folder that holds the data."""
        with tempfile.TemporaryDirectory(prefix="pyanalysis-") as scratch:
            try:
                Path(scratch, "data.json").write_text(dump_stan_json({**self.data, **self.gates.data}))
            except (TypeError, ValueError) as error:
                raise InputError(f"Stan takes numbers and arrays of numbers as data: {error}.") from None
            yield Path(scratch)

    def run_chain(self, folder: Path, chain_id: int, draws: int, *output: str, thin: int = 1) -> None:
        settings = self.settings
        method = ["sample", f"num_samples={draws}", f"num_warmup={settings.warmup}", f"thin={thin}"]
        method += ["adapt", f"delta={settings.adapt_delta}", f"id={chain_id}"]
        self.run(folder, method, *output, iterations=settings.warmup + draws)

    def _approximation(self, folder: Path, chain_id: int, draws: int) -> Draws:
        """Independent draws from one run of it, at Stan's defaults."""
        target = self
        match self.settings.algorithm:
            case "advi":
                method = ["variational", "algorithm=meanfield", f"output_samples={draws}"]
            case "laplace":
                self.run(folder, ["optimize", "jacobian=1", f"id={chain_id + 1}"], f"sig_figs={ALL_DIGITS}")
                mode = (folder / "output.csv").rename(folder / "mode.csv")
                if not self.executable.program.has_random_data:
                    target = replace(self, seed=self.seed + chain_id)  # this method takes no notice of the id
                method = ["laplace", f"mode={mode}", "jacobian=1", f"draws={draws}"]
            case _:
                method = ["pathfinder", f"num_paths={PATHS}", f"num_psis_draws={draws}"]
                method.append(f"num_draws={max(draws, LEAST_DRAWS_A_PATH)}")
        target.run(folder, [*method, f"id={chain_id}"], f"sig_figs={DIGITS}", iterations=draws)
        found = self.read(folder / "output.csv")
        if found.length != draws:
            raise FitFailed(f"Stan's {self.settings.algorithm} gave {found.length:,} of {draws:,} draws.")
        # Pathfinder's come sorted by path, with the copies of a draw together.
        return found.with_values(
            np.random.default_rng([self.seed, chain_id]).permutation(found.values, axis=1)
        )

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
            if self.executable.program.has_gates:  # they move the columns, and no line
                words = re.sub(rf", column \d+ to (line \d+, )?column \d+|.*{PREFIX} .*\n?", "", words)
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
