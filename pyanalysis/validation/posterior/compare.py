"""`compare`: a built-in model's exact answer against our Stan program, the user's, or the user's draws."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyanalysis.backends.choice import refuse_algorithm
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.data import read_data
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import Number, chosen_seed
from pyanalysis.core.progress import progress
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.counts import Source
from pyanalysis.models import Case, load_cases, suite
from pyanalysis.models.cases import load_case
from pyanalysis.stats.diagnostics import load_arviz
from pyanalysis.validation.evidence.against_exact import check_users_evidence
from pyanalysis.validation.evidence.judge import EVIDENCE_SHARE, check_evidence
from pyanalysis.validation.posterior import Reference, check_posterior
from pyanalysis.validation.posterior.judging.schedule import chosen_size
from pyanalysis.validation.posterior.result import CaseCheck, Comparison
from pyanalysis.validation.posterior.samplers import Rename, as_sampler, renames
from pyanalysis.validation.stan_targets import our_targets, stan_versions, users_targets


def compare(
    model: str | None = None,
    data: Source | None = None,
    *,
    draws: Any = None,
    stan: PathLike | None = None,
    stan_data: Mapping[str, Any] | PathLike | None = None,
    rename: Rename = None,
    resolution: Number | None = None,
    tolerance: Number | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    algorithm: str = Settings.algorithm,
    warmup: int = Settings.warmup,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
    **options: Any,
) -> Comparison:
    """Does MCMC agree with the exact answer? With no model, the whole suite.

    The run is set to fail a correct sampler once in 1,000 at most. A pass rules out, with 95% power, a shift
    of `resolution` sd and a width off by that share. With a `tolerance`, for approximate methods, errors up
    to that size are allowed, and a pass shows that they are within it.

    `draws` are files, a CmdStanPy fit, a DataTree, arrays or a function `(rng, size) -> draws`. `stan` is
    a program of your own, and `algorithm` is how Stan runs: `nuts`, `pathfinder`, `laplace` or `advi`.
    `options` are the model's (`prior`, `fair`, `scale`, `stopping`) and its reader's.
    """
    seed, runner = chosen_seed(seed), Runner(jobs)
    wanted, allowed = chosen_size(resolution, "--resolution"), chosen_size(tolerance, "--tolerance")
    settings, names = Settings(warmup, adapt_delta, timeout, algorithm), renames(rename)
    ours = draws is None and stan is None
    if draws is not None and stan is not None:
        raise InputError("--draws and --stan each name what to judge: give one of them.")
    if (stan_data is not None and stan is None) or (names and ours):
        raise InputError("--stan-data goes with --stan, and --rename with --stan or --draws.")
    if draws is not None:
        refuse_algorithm(settings)
    bridged = (
        draws is None and not settings.is_approximate
    )  # bridge sampling needs draws of the posterior itself
    cases = _cases(model, data, options, ours=ours, one=draws is not None)
    references = [Reference.of_case(case) for case in cases]

    sources: Sequence[Any] = [draws]
    if ours:
        sources = our_targets(cases, runner, settings)
    elif stan is not None:
        sources = users_targets(stan, cases, read_data(stan_data), runner, settings, seed)

    load_arviz()
    unchecked: dict[str, None] = {}
    # A case's share of the budget follows its number of quantities, so a d100 is not starved.
    weights = [len(reference.quantities) for reference in references]
    with progress("Checking", sum(weights)) as advance:

        def check(i: int) -> CaseCheck:
            budget = BUDGET * weights[i] / sum(weights)
            posterior = check_posterior(
                as_sampler(sources[i], references[i].parameters, names),
                references[i],
                stream(seed, i, 0),
                resolution=wanted,
                tolerance=allowed,
                budget=budget * (1 - EVIDENCE_SHARE * bridged),
                advance=lambda share: advance(share * weights[i]),
            )
            name, arguments = settings.named(cases[i].name), (stream(seed, i, 1), budget * EVIDENCE_SHARE)
            if not bridged or not (ours or posterior.verdict == "pass"):
                return CaseCheck(name, posterior)
            if ours:
                return CaseCheck(name, posterior, check_evidence(cases[i], sources[i], *arguments))
            # With its own runner, as a prior that cannot be sampled must not stop the other cases.
            evidence = check_users_evidence(
                cases[i], replace(sources[i], runner=Runner(jobs)), names, *arguments
            )
            if isinstance(evidence, str):
                unchecked[evidence] = None
                return CaseCheck(name, posterior)
            return CaseCheck(name, posterior, evidence)

        largest_first = sorted(range(len(cases)), key=lambda i: -weights[i])
        checked = dict(zip(largest_first, runner.map(check, largest_first), strict=True))
    notes = [] if data is None else [f"Read {cases[0].summary}."]
    if stan is not None:
        notes.append(f"Your program was given {_shown(sources[0].data)}.")
    notes += [f"Its Bayes factor was not checked: {reason}." for reason in sorted(unchecked)]
    return Comparison(
        tuple(checked[i] for i in range(len(cases))), tuple(notes), seed, stan_versions(sources[0]), allowed
    )


def _shown(data: Mapping[str, Any]) -> str:
    def short(value: Any) -> str:
        return np.array2string(np.asarray(value), threshold=8, separator=", ", precision=4)

    return ", ".join(f"{name} = {short(value)}" for name, value in data.items()) or "no data"


def _cases(
    model: str | None, data: Source | None, options: dict[str, Any], *, ours: bool, one: bool
) -> list[Case]:
    if model is not None and data is not None:
        return [load_case(model, data, **options)] if one else load_cases(model, data, **options)
    if data is not None or not ours or any(value is not None for value in options.values()):
        raise InputError("Name a MODEL and its DATA, as in: compare dirichlet 166,166,164,157,161,186")
    return suite(model)
