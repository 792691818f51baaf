"""`same` and `assert_same`."""

import re
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.data import read_data
from pyanalysis.backends.stan.points import read_columns, rows
from pyanalysis.backends.stan.programs import Program, users_program, variables_of
from pyanalysis.backends.stan.sampling import ALL_DIGITS
from pyanalysis.backends.stan.source.flow import names
from pyanalysis.backends.stan.source.split import Split
from pyanalysis.backends.stan.steps import stepped
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import chosen_seed, whole
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import assert_passed
from pyanalysis.draws import Draws
from pyanalysis.validation.chains import FIRST_LENGTH
from pyanalysis.validation.parts import Parts, split_of
from pyanalysis.validation.posterior import Reference, check_posterior
from pyanalysis.validation.posterior.programs import (
    REFERENCE_LENGTH,
    determined,
    shared_names,
    shared_variables,
)
from pyanalysis.validation.same.change_of_variables import ChangeOfVariables
from pyanalysis.validation.same.difference import Agreement
from pyanalysis.validation.same.gaps import Densities, has_same_declarations
from pyanalysis.validation.same.quantities import compare_quantities
from pyanalysis.validation.same.result import Posteriors, Sameness
from pyanalysis.validation.same.speed import speed_of
from pyanalysis.validation.stan_targets import program_targets, stan_versions
from pyanalysis.validation.troubles import troubles

SHORT_WARMUP, SHORT_LENGTH = 150, 60


def same(
    old: PathLike,
    new: PathLike,
    data: Mapping[str, Any] | PathLike | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    warmup: int = Settings.warmup,
    samples: int | None = None,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
) -> Sameness:
    """Is the `new` Stan program the same model as the `old` one, on these data, and how much faster is it?

    With the same parameters, their log densities must differ by a constant. With other parameters, the
    posteriors of the names that they share are compared, on `samples` draws a chain.
    """
    seed, settings = chosen_seed(seed), Settings(warmup, adapt_delta, timeout)
    samples = None if samples is None else whole(samples, "--samples", least=250, most=10**6)
    programs = [users_program(old), users_program(new)]
    if programs[0].name == programs[1].name:
        programs = [replace(it, name=str(Path(file))) for it, file in zip(programs, (old, new), strict=True)]
    for program in programs:
        if not variables_of(program)["parameters"]:
            raise InputError(f"{program.name} has no parameters, so it has no posterior to compare.")
    with closing(Runner(jobs)) as runner:
        targets = program_targets(programs, read_data(data), runner, settings, seed)
        before, after = pair = [Parts(*it) for it in zip(targets, _splits(programs), strict=True)]
        variables = shared_variables(before, after)
        result = _by_density(before, after, seed)
        if result.findings:
            return result
        length = samples or (FIRST_LENGTH if result.has_same_parameters else REFERENCE_LENGTH)
        fits, seconds = [], []
        for number, parts in enumerate(pair):
            began = time.perf_counter()
            fits.append(parts.fit(stream(seed, 1, number), length, more=variables))
            seconds.append(time.perf_counter() - began)
        shared = shared_names(fits[0], fits[1], variables)
        result = replace(
            result,
            speeds=[
                speed_of(parts, fit, shared, it) for parts, fit, it in zip(pair, fits, seconds, strict=True)
            ],
        )
    return (
        result
        if result.has_same_parameters
        else replace(result, posteriors=_by_posterior(result, fits[0], fits[1], shared, seed))
    )


def assert_same(
    old: PathLike, new: PathLike, data: Mapping[str, Any] | PathLike | None = None, **options: Any
) -> Sameness:
    """`same` for a test suite: anything but a pass raises an AssertionError that holds the whole result."""
    __tracebackhide__ = True
    return assert_passed(same(old, new, data, **options))


def _splits(programs: list[Program]) -> list[Split]:
    """A rewrite on sufficient statistics may show no outcome, so each borrows the other's."""
    splits = [split_of(program, None) for program in programs]
    outcomes = names(splits[0].outcomes | splits[1].outcomes)
    return [
        split
        if split.outcomes
        else split_of(program, [it for it in outcomes if it in variables_of(program)["inputs"]])
        for program, split in zip(programs, splits, strict=True)
    ]


def _by_density(old: Parts, new: Parts, seed: int) -> Sameness:
    """It needs only one short chain, so a difference shows long before a fit would end."""
    old_names, new_names = (
        stepped(it.whole.switched(quiet=True), [2], it.parameters).names for it in (old, new)
    )
    has_jacobians = any(re.search(r"\bjacobian\s*\+=", it.whole.executable.program.code) for it in (old, new))
    is_direct = set(old_names) == set(new_names) and (not has_jacobians or has_same_declarations(old, new))
    agreement: Agreement | None = None
    draws = None
    if is_direct:
        draws = _short_chain(old)
        agreement = Densities(old, new, new_names).compared(draws, np.random.default_rng(stream(seed, 0)))
    for source, other, other_names in [] if is_direct else [(new, old, old_names), (old, new, new_names)]:
        if agreement is None and set(other.parameters) <= set(determined(source)):
            agreement = ChangeOfVariables(source, other, other_names).compared(
                _short_chain(source), source_is_new=source is new
            )
            draws = agreement.near.points if agreement else None
    compared, findings = (
        compare_quantities(old, new, draws) if draws and agreement and not agreement.finding else ([], [])
    )
    is_random = any(it.whole.executable.program.has_random_data for it in (old, new))
    return Sameness(
        old.name,
        new.name,
        is_direct,
        is_random,
        agreement,
        compared,
        findings,
        seed,
        stan_versions(old.whole),
    )


def _short_chain(parts: Parts) -> Draws:
    settings = replace(
        parts.whole.settings, warmup=min(SHORT_WARMUP, parts.whole.settings.warmup), adapt_delta=0.8
    )
    target = replace(parts.whole, settings=settings).switched(quiet=True)
    with target.workspace() as folder:
        target.run_chain(folder, 1, SHORT_LENGTH, f"sig_figs={ALL_DIGITS}")
        return read_columns(folder / "output.csv", parts.parameters, SHORT_LENGTH)


def _by_posterior(result: Sameness, old: Draws, new: Draws, shared: list[str], seed: int) -> Posteriors:
    reference = old.select(shared)
    check = check_posterior(
        new.select([*shared, "divergent__"]), Reference(tuple(shared), (), reference), stream(seed, 2)
    )
    poor = [
        f"in {name}, {it}"
        for name, fit in ((result.old, old), (result.new, new))
        for it in troubles(fit.select([*shared, "divergent__"]))
    ]
    values = [rows(fit.select(shared)).values[0] for fit in (old, new)]
    low, high = np.quantile(values[0], [0.01, 0.99], axis=0)
    overlap = bool((values[1].min(axis=0) <= low).all() and (values[1].max(axis=0) >= high).all())
    return Posteriors(check, shared, poor, overlap)
