"""`evidence`: which of the user's programs do the data favour?"""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.data import read_data
from pyanalysis.backends.stan.programs import Program, is_stan_file, users_program, variables_of
from pyanalysis.backends.stan.source.syntax import blocks
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import chosen_seed
from pyanalysis.core.seeds import stream
from pyanalysis.validation.evidence.bridge_sampling import MarginalLikelihood
from pyanalysis.validation.evidence.comparable import (
    doubts_of_the_counts,
    refuse_other_outcomes,
    refuse_other_rows,
)
from pyanalysis.validation.evidence.measure import measured, refuse_improper
from pyanalysis.validation.evidence.result import Evidence
from pyanalysis.validation.evidence.widths import widths
from pyanalysis.validation.parts import Parts, split_of
from pyanalysis.validation.stan_targets import program_targets


def evidence(
    *programs: PathLike | Sequence[PathLike] | Mapping[str, Any],
    data: Mapping[str, Any] | PathLike | None = None,
    outcome: str | Sequence[str] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    warmup: int = Settings.warmup,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
) -> Evidence:
    """Bayes factors between `.stan` files on one set of `data`, which may also come last among them.

    Each prior's mass is measured and divided out. An improper prior is refused, and so are programs that
    model different outcomes. `outcome` names the data that are modelled, where the text does not show them.
    """
    seed, settings = chosen_seed(seed), Settings(warmup, adapt_delta, timeout)
    files: list[Any] = [
        it for given in programs for it in (given if isinstance(given, list | tuple) else [given])
    ]
    if data is None and files and not is_stan_file(files[-1]):
        data = files.pop()
    if not files or not all(map(is_stan_file, files)):
        raise InputError(
            "Name one or more .stan files, and then their data: evidence A.stan B.stan DATA.json"
        )
    models, values = [_with_a_parameter(users_program(file)) for file in files], read_data(data)
    if len({model.name for model in models}) < len(models):
        models = [replace(model, name=str(Path(file))) for model, file in zip(models, files, strict=True)]
    splits = [split_of(model, outcome) for model in models]
    refuse_other_outcomes([(model.name, split) for model, split in zip(models, splits, strict=True)])

    with closing(Runner(jobs)) as runner:
        each = list(map(Parts, program_targets(models, values, runner, settings, seed), splits))
        for parts in each:
            refuse_improper(parts)
        refuse_other_rows(each)
        found = [measured(parts, stream(seed, number)) for number, parts in enumerate(each)]
        priors = [() if it.doubts else tuple(widths(it)) for it in found]
    return Evidence(
        tuple(MarginalLikelihood.of(it, seed) for it in found), priors, doubts_of_the_counts(each)
    )


def _with_a_parameter(program: Program) -> Program:
    """A null model may have none, and then Stan would neither sample it nor give its constants."""
    found, source, idle = blocks(program.source), program.source, " real<lower=0, upper=1> no_parameter; "
    if variables_of(program)["parameters"]:
        return program
    if "parameters" in found:
        place, text = found["parameters"].start + 1, idle
    else:
        before = [found[name].end for name in ("functions", "data", "transformed data") if name in found]
        place, text = max(before, default=0), f" parameters {{{idle}}} "
    return replace(program, source=source[:place] + text + source[place:])
