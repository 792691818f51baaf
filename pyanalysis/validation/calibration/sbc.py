"""`sbc`: simulation-based calibration of any inference method."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyanalysis.backends.executor import executor
from pyanalysis.backends.function import Fitter
from pyanalysis.backends.isolation import Isolated
from pyanalysis.backends.protocol import Simulator, Values
from pyanalysis.backends.settings import Settings
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike, atomic, destination, saving
from pyanalysis.core.options import Number, chosen_seed, proportion, whole
from pyanalysis.core.verdicts import assert_passed
from pyanalysis.stats.ranks import DRAWS
from pyanalysis.validation.calibration.blame import blame
from pyanalysis.validation.calibration.blindness import with_learned
from pyanalysis.validation.calibration.fitting import Ranker
from pyanalysis.validation.calibration.quantities import Derived, Quantities
from pyanalysis.validation.calibration.result import Calibration, judged
from pyanalysis.validation.calibration.run import Run
from pyanalysis.validation.calibration.store import opened
from pyanalysis.validation.calibration.subjects import subject_of
from pyanalysis.validation.simulators.users import first_simulation
from pyanalysis.validation.wording import LOG_LIKELIHOOD

MOST_SIMULATIONS = 10**7
WARMUP = 500


def sbc(
    model: Any = None,
    *,
    stan: PathLike | None = None,
    stan_data: Values | PathLike | None = None,
    fitter: Fitter | PathLike | None = None,
    numpyro: Callable[..., Any] | None = None,
    data: Values | None = None,
    simulator: Simulator | PathLike | None = None,
    simulations: int = 1000,
    tolerance: Number | None = None,
    quantity: str | Sequence[str] = (),
    derived: Mapping[str, Derived] | None = None,
    log_lik: bool = True,
    out: PathLike | None = None,
    save_data: PathLike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    algorithm: str = Settings.algorithm,
    warmup: int = WARMUP,
    samples: int = 500,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
    **options: Any,
) -> Calibration:
    """Draw parameters from the prior, simulate data, fit them, and test that the truth's rank is uniform.

    What is calibrated is one of:

    - a `model`: a PyMC model, or a built-in's name with its `options` (`size`, `sides`, `prior`, ...);
    - a `numpyro` model function, with its keywords in `data`;
    - a `stan` program, by its `algorithm`: `nuts`, `pathfinder`, `laplace` or `advi`;
    - a `fitter`, a function `(data, rng, size) -> draws`.

    The last two need a `simulator`, a function `(rng) -> (parameters, data)`. A function may be given as
    `FILE.py:NAME`. A Stan program's simulator may be a Stan program of `_rng` calls. With proper priors and a
    replicate it needs none: `stan_data` then gives its sizes and predictors.

    With a `tolerance`, a pass means that every shift in sd, and every sd's relative error, is shown
    to be within it.

    `quantity` names further variables of the program to rank, and `derived` adds functions `(draws)` or
    `(draws, data)` by name. `out` is a folder from which the run can resume, `save_data` one for the data
    of troubled fits, and `scheduler` the address of a Dask cluster.
    """
    simulations = whole(simulations, "--simulations", most=MOST_SIMULATIONS)
    samples = whole(samples, "--samples", least=2 * DRAWS, most=10**6)
    allowed = None if tolerance is None else proportion(tolerance, "--tolerance")
    settings = Settings(warmup, adapt_delta, timeout, algorithm)
    if (fitter is not None or settings.is_approximate) and (warmup, adapt_delta) != (
        WARMUP,
        Settings.adapt_delta,
    ):
        raise InputError("--warmup and --adapt-delta are for NUTS, so they would do nothing here.")
    if not isinstance(derived, Mapping | None):
        raise InputError("`derived` is a dict of functions, as in {'gap': lambda draws, data: ...}.")
    data_folder = None if save_data is None else destination(Path(save_data, "data.json")).parent
    asked = [quantity] if isinstance(quantity, str) else list(quantity)
    subject = subject_of(
        model,
        stan=stan,
        stan_data=stan_data,
        fitter=fitter,
        numpyro=numpyro,
        data=data,
        simulator=simulator,
        settings=settings,
        log_lik=log_lik,
        options=options,
    )
    backend, stays_here = subject.backend, False
    if backend.in_python:
        backend = Isolated.of(backend, settings, jobs=jobs, on_a_cluster=scheduler is not None)
        stays_here = backend.stays_here

    with executor(jobs, scheduler, in_this_thread=stays_here) as pool, opened(out) as store:
        seed = chosen_seed(store.run.get("seed") if seed is None else seed)
        first = first_simulation(subject.simulate, seed)
        profile = pool.value(pool.submit(lambda runner: backend.on(runner).profile()))
        is_own = bool(profile.declared and profile.declared.is_models_own and not subject.built_in)
        if is_own and store.has_ranks:  # a run that was stored without it goes on without it
            log_lik = log_lik and LOG_LIKELIHOOD in store.run["quantities"]
        quantities = Quantities.of(subject, profile.declared, first, asked, log_lik, dict(derived or {}))
        quantities, sight = with_learned(quantities, subject, seed, store, is_models_own=is_own)
        ranker = Ranker(backend, profile, quantities, samples, seed)
        outcomes, trials = Run(subject, ranker, settings.timeout, store, pool).complete(simulations)
    checks = judged(quantities.names, outcomes, trials, allowed)
    result = Calibration(subject, ranker, settings, outcomes, *checks, sight, allowed, simulations)
    if result.verdict == "fail" and scheduler is None:
        result = replace(result, blame=blame(subject, simulations, seed, jobs))
    if data_folder:
        with saving(result):
            _save_troubled(result, data_folder)
    return result


def assert_calibrated(model: Any = None, **options: Any) -> Calibration:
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
