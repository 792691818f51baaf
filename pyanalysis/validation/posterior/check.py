"""`check` and `assert_posterior`: any sampler against any reference."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.sampling import Settings
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import Number, chosen_seed
from pyanalysis.core.progress import progress
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import assert_passed
from pyanalysis.draws.readers import read_draws
from pyanalysis.validation.posterior import Reference, check_posterior
from pyanalysis.validation.posterior.comparison import CaseCheck, Comparison
from pyanalysis.validation.posterior.distributions import scalar_margins
from pyanalysis.validation.posterior.reference import Derived
from pyanalysis.validation.posterior.samplers import Rename, as_sampler, one_chain, renames
from pyanalysis.validation.posterior.schedule import chosen_resolution
from pyanalysis.validation.stan_targets import program_target, stan_versions

FEWEST_REFERENCE_DRAWS = 1000


def check(
    sampler: Any,
    reference: Any,
    *,
    data: Mapping[str, Any] | PathLike | None = None,
    derived: Mapping[str, Derived] | None = None,
    rename: Rename = None,
    resolution: Number | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    warmup: int = Settings.warmup,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
) -> Comparison:
    """Judge a sampler against a reference, with the error rates of `compare`.

    `sampler` is a `.stan` file (with its `data`), stored draws, or a function `(rng, size) -> draws` that
    returns one chain, past its warm-up, as arrays by name.

    `reference` is SciPy distributions by name, stored reference draws, or a function `(rng, size) -> draws`
    of independent exact draws. With either kind of draws, `derived` adds joint quantities, such as
    `{"log likelihood": lambda draws: ...}`. Without one, wrong correlations pass unseen.
    """
    seed, wanted, names = chosen_seed(seed), chosen_resolution(resolution), renames(rename)
    if isinstance(sampler, Mapping) and any(map(_is_distribution, sampler.values())):
        raise InputError("The sampler comes first and the reference second: check(sampler, reference).")
    truth = _as_reference(reference, dict(derived or {}))
    is_file = isinstance(sampler, str | os.PathLike)
    name = Path(sampler).name if is_file else getattr(sampler, "__name__", "<lambda>")
    if is_file and name.lower().endswith(".stan"):
        sampler = program_target(sampler, data, Runner(jobs), Settings(warmup, adapt_delta, timeout))
    elif data is not None:
        raise InputError("`data` goes with a Stan program, and this sampler is not a .stan file.")
    with progress("Checking", 1) as advance:
        source = as_sampler(sampler, truth.parameters, names)
        posterior = check_posterior(source, truth, stream(seed), resolution=wanted, advance=advance)
    margins_only = len(truth.parameters) > 1 and not truth.derived
    notes = ("Each parameter was checked alone, so their correlations were not.",) * margins_only
    case = CaseCheck("your sampler" if name == "<lambda>" else name, posterior)
    return Comparison((case,), notes, seed, stan_versions(sampler))


def assert_posterior(sampler: Any, reference: Any, **options: Any) -> Comparison:
    """`check`, raising an AssertionError that says what is wrong unless the verdict is `pass`."""
    __tracebackhide__ = True
    return assert_passed(check(sampler, reference, **options))


def _is_distribution(value: object) -> bool:
    return hasattr(value, "cdf") or hasattr(value, "rvs")


def _as_reference(given: Any, derived: dict[str, Derived]) -> Reference:
    if isinstance(given, Mapping) and any(map(_is_distribution, given.values())):
        exact = {
            flat: it for name, value in given.items() for flat, it in scalar_margins(name, value).items()
        }
        if derived:
            raise InputError(
                "`derived` needs joint reference draws, which one distribution a name cannot give."
            )
        return Reference(tuple(exact), exact)
    if _is_distribution(given):
        raise InputError("Name the reference distribution, as in {'mu': scipy.stats.norm(0, 1)}.")
    if callable(given):
        names = read_draws(given(np.random.default_rng(0), 100)).parameter_names
        return Reference(names, {}, lambda rng, size: one_chain(given, rng, size, names), derived)
    draws = read_draws(given)
    if draws.size < FEWEST_REFERENCE_DRAWS:
        raise InputError(f"A reference needs {FEWEST_REFERENCE_DRAWS:,} draws or more, not {draws.size:,}.")
    return Reference(draws.parameter_names, {}, draws, derived)
