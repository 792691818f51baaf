"""`sbc`: simulation-based calibration of a built-in model, or of any Stan program."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pyanalysis.backends.executor import executor
from pyanalysis.backends.stan.sampling import Settings
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike, atomic, destination, saving
from pyanalysis.core.options import chosen_seed, whole
from pyanalysis.core.verdicts import assert_passed
from pyanalysis.models import Model
from pyanalysis.validation.calibration.campaign import Campaign, simulated
from pyanalysis.validation.calibration.fitting import Recipe, executable_here
from pyanalysis.validation.calibration.ranks import DRAWS
from pyanalysis.validation.calibration.result import Calibration
from pyanalysis.validation.calibration.simulators import Simulator
from pyanalysis.validation.calibration.store import opened
from pyanalysis.validation.calibration.subjects import subject_of

MOST_SIMULATIONS = 10**7


def sbc(
    model: str | Model[Any] | None = None,
    *,
    stan: PathLike | None = None,
    simulator: Simulator | PathLike | None = None,
    simulations: int = 1000,
    quantity: str | Sequence[str] = (),
    log_lik: bool = True,
    out: PathLike | None = None,
    save_data: PathLike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    warmup: int = 500,
    samples: int = 500,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
    **options: Any,
) -> Calibration:
    """Draw parameters from the prior, simulate data, fit them, and test that the truth's rank is uniform.

    Name a built-in `model`, with its `options` (`size`, `sides`, `prior`, `fair`, `scale`), or give a `stan`
    program and a `simulator`: a function `(rng) -> (parameters, data)`, or `FILE.py:NAME`. A correct model
    fails with probability at most 0.001.

    `quantity` names further variables of the program to rank. `out` is a folder from which the run can
    resume, `save_data` one for the data of troubled fits, and `scheduler` the address of a Dask cluster.
    """
    simulations = whole(simulations, "--simulations", most=MOST_SIMULATIONS)
    samples = whole(samples, "--samples", least=2 * DRAWS, most=10**6)
    settings = Settings(warmup, adapt_delta, timeout)
    subject = subject_of(model, stan, simulator, options)
    data_folder = None if save_data is None else destination(Path(save_data, "data.json")).parent
    asked = [quantity] if isinstance(quantity, str) else list(quantity)

    with executor(jobs, scheduler) as pool, opened(out) as store:
        seed = chosen_seed(store.run.get("seed") if seed is None else seed)
        first = simulated(subject, seed, 1)  # a broken simulator stops us before any compile
        if simulated(subject, seed, 1).digest != first.digest:
            raise InputError(
                "The simulator gave two different results from one seed. It must take all its randomness "
                "from the generator that it is given."
            )
        executable = pool.value(pool.submit(partial(executable_here, subject.program)))
        subject.check_names(first, executable)
        sums = subject.sums(executable, [name for name in asked if name not in first.parameters], log_lik)
        recipe = Recipe(
            subject.program,
            executable.cmdstan_version,
            settings,
            samples,
            seed,
            tuple(first.names),
            sums,
            models_likelihood=bool(log_lik and first.log_likelihood),
        )
        outcomes, trials = Campaign(subject, recipe, store).run(simulations, pool)
    result = Calibration.of(subject, recipe, outcomes, trials, asked_for=simulations)
    if data_folder:
        with saving(result):
            _save_troubled(result, data_folder)
    return result


def assert_calibrated(model: str | Model[Any] | None = None, **options: Any) -> Calibration:
    """`sbc` for a test suite: anything but a pass raises an AssertionError that holds the whole result."""
    __tracebackhide__ = True
    return assert_passed(sbc(model, **options))


def _save_troubled(result: Calibration, folder: Path) -> None:
    """In the form that CmdStan takes as `data file=` and `init=`."""
    for number in result.outcomes.troubled:
        parameters, data = result.simulation(number)
        truth = {name: value.tolist() for name, value in parameters.items()}
        for kind, values in (("data", data), ("truth", truth)):
            with atomic(folder / f"seed-{result.seed}-simulation-{number}.{kind}.json") as draft:
                draft.write_text(json.dumps(values))
