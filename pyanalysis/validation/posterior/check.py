"""`check` and `assert_posterior`: any sampler against any reference."""

import inspect
import os
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.backends.choice import model_backend, numpyro_backend, refuse_algorithm
from pyanalysis.backends.isolation import Isolated
from pyanalysis.backends.protocol import Backend
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.programs import is_stan_file
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import Number, chosen_seed
from pyanalysis.core.progress import progress
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import assert_passed
from pyanalysis.draws.readers import read_draws
from pyanalysis.targets.catalogue import target as named_target
from pyanalysis.targets.density import Target
from pyanalysis.validation.posterior import Reference, check_posterior
from pyanalysis.validation.posterior.judging.running_totals import FEWEST_REFERENCE_DRAWS
from pyanalysis.validation.posterior.judging.schedule import chosen_size
from pyanalysis.validation.posterior.programs import program_reference
from pyanalysis.validation.posterior.result import CaseCheck, Comparison
from pyanalysis.validation.posterior.samplers import Rename, as_sampler, one_run, renames
from pyanalysis.validation.posterior.scoring.margins import Margins
from pyanalysis.validation.posterior.scoring.reference import Derived
from pyanalysis.validation.stan_targets import program_target, stan_versions

TRIAL_SIZE = 97
"""To learn the names that a function draws. No variable is likely to have an axis of this length."""


def check(
    sampler: Any = None,
    reference: Any = None,
    *,
    numpyro: Callable[..., Any] | None = None,
    data: Mapping[str, Any] | PathLike | None = None,
    derived: Mapping[str, Derived] | None = None,
    rename: Rename = None,
    resolution: Number | None = None,
    tolerance: Number | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    algorithm: str = Settings.algorithm,
    warmup: int = Settings.warmup,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
) -> Comparison:
    """Judge a sampler against a reference, with the error rates of `compare`.

    `sampler` is a `.stan` file (with its `data` and `algorithm`), a PyMC model, stored draws, or a function
    `(rng, size) -> draws` that returns one chain, past its warm-up, as arrays by name. A NumPyro model
    function has its keywords in `data`, and may be given as `numpyro`, as in `sbc`.

    `reference` is SciPy distributions by name, stored reference draws, or a function `(rng, size) -> draws`
    of independent exact draws. With either kind of draws, the parameters' dependence is tested too, and
    `derived` adds quantities of your own, such as `{"log likelihood": lambda draws: ...}`. It may also
    be one of the battery's targets, or its name, such as `"funnel"`. The draws are then a bare array.
    For a `.stan` file it may be another, whose posterior must agree in the names that they share.
    """
    seed, names = chosen_seed(seed), renames(rename)
    wanted, allowed = chosen_size(resolution, "--resolution"), chosen_size(tolerance, "--tolerance")
    if isinstance(sampler, Mapping) and any(map(_is_distribution, sampler.values())):
        raise InputError("The sampler comes first and the reference second: check(sampler, reference).")
    if reference is None or (sampler is None) == (numpyro is None):
        raise InputError("Give one sampler and a reference: check(sampler, reference).")
    settings, runner = Settings(warmup, adapt_delta, timeout, algorithm), Runner(jobs)
    poor: list[str] = []
    if is_stan_file(reference):
        if not is_stan_file(sampler):
            raise InputError("A Stan program as the reference goes with another as the sampler.")
        reference, poor = program_reference(reference, sampler, data, runner, settings, wanted, seed)
    target = _named_target(reference)
    truth = Reference.of_target(target, derived) if target else as_reference(reference, dict(derived or {}))
    if numpyro is not None:
        sampler, data = numpyro, data or {}
    is_file = isinstance(sampler, str | os.PathLike)
    name = Path(sampler).name if is_file else getattr(sampler, "__name__", "<lambda>")
    if is_stan_file(sampler):
        sampler, name = program_target(sampler, data, runner, settings, seed), settings.named(name)
    elif backend := _backend(sampler, data, settings):
        sampler, name = Isolated.of(backend, settings, jobs=jobs).on(runner), backend.name
    elif target and callable(sampler) and _needs_target(sampler):
        sampler = partial(sampler, target)
    with progress("Checking", 1) as advance, closing(runner):
        source = as_sampler(sampler, truth.parameters, names)
        posterior = check_posterior(
            source, truth, stream(seed), resolution=wanted, tolerance=allowed, advance=advance
        )
    margins_only = len(truth.parameters) > 1 and truth.draws is None
    notes = (
        "The reference describes each parameter alone, so their dependence was not checked.",
    ) * margins_only
    case = CaseCheck("your sampler" if name == "<lambda>" else name, posterior, poor_reference=tuple(poor))
    return Comparison((case,), notes, seed, stan_versions(sampler), allowed)


def assert_posterior(sampler: Any = None, reference: Any = None, **options: Any) -> Comparison:
    """`check`, raising an AssertionError that says what is wrong unless the verdict is `pass`."""
    __tracebackhide__ = True
    return assert_passed(check(sampler, reference, **options))


def _backend(sampler: Any, data: Any, settings: Settings) -> Backend | None:
    refuse_algorithm(settings)
    if data is None:
        return model_backend(sampler, settings)
    if not callable(sampler):
        raise InputError(
            "`data` goes with a Stan program or a NumPyro function, and this sampler is neither."
        )
    return numpyro_backend(sampler, data, settings)


def _named_target(reference: Any) -> Target | None:
    """A file of draws hides a target of the same name."""
    if isinstance(reference, str) and not (Path(reference).exists() or {".", "/"} & set(reference)):
        return named_target(reference)
    return reference if isinstance(reference, Target) else None


def _needs_target(sampler: Callable[..., Any]) -> bool:
    """Whether it is the battery's `(target, rng, size)`."""
    parameters = inspect.signature(sampler).parameters.values()
    return sum(it.default is it.empty and it.kind <= it.POSITIONAL_OR_KEYWORD for it in parameters) == 3


def _is_distribution(value: object) -> bool:
    return hasattr(value, "cdf") or hasattr(value, "rvs")


def as_reference(given: Any, derived: Mapping[str, Derived]) -> Reference:
    if isinstance(given, Reference):
        return given
    if isinstance(given, Mapping) and any(map(_is_distribution, given.values())):
        exact = [Margins(name, value) for name, value in given.items()]
        if derived:
            raise InputError(
                "`derived` needs joint reference draws, which one distribution a name cannot give."
            )
        return Reference(tuple(name for margins in exact for name in margins.names), exact)
    if _is_distribution(given):
        raise InputError("Name the reference distribution, as in {'mu': scipy.stats.norm(0, 1)}.")
    if callable(given):
        first = one_run(given, np.random.default_rng(0), TRIAL_SIZE, ())
        names = first.parameter_names
        return Reference(names, (), lambda rng, size: one_run(given, rng, size, names), derived, first.labels)
    draws = read_draws(given)
    if draws.size < FEWEST_REFERENCE_DRAWS:
        raise InputError(f"A reference needs {FEWEST_REFERENCE_DRAWS:,} draws or more, not {draws.size:,}.")
    return Reference(draws.parameter_names, (), draws, derived, draws.labels)
