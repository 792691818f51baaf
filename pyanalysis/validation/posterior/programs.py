"""One Stan program's posterior as the reference for another's."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.data import read_data
from pyanalysis.backends.stan.points import of_variables
from pyanalysis.backends.stan.programs import users_program
from pyanalysis.backends.stan.steps import stepped
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.seeds import stream
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import DIVERGENT
from pyanalysis.validation.parts import Parts, split_of
from pyanalysis.validation.stan_targets import program_targets
from pyanalysis.validation.troubles import troubles

LONGEST_REFERENCE = 100_000
REFERENCE_LENGTH = 2500
"""Draws a chain. They allow a resolution of about 0.07 where the chains mix well."""


def program_reference(
    old: PathLike,
    new: PathLike,
    data: Mapping[str, Any] | PathLike | None,
    runner: Runner,
    settings: Settings,
    resolution: float | None,
    seed: int,
) -> tuple[Draws, list[str]]:
    """The old program's draws by NUTS, of the names that the new one shares, and their troubles."""
    programs, by_nuts = [users_program(old), users_program(new)], replace(settings, algorithm="nuts")
    targets = program_targets(programs, read_data(data), runner, by_nuts, seed)
    pair = [Parts(target, split_of(program, None)) for target, program in zip(targets, programs, strict=True)]
    variables = shared_variables(*pair)
    length = min(max(REFERENCE_LENGTH, REFERENCE_LENGTH * (0.1 / (resolution or 1)) ** 2), LONGEST_REFERENCE)
    fit = pair[0].fit(stream(seed, 0, 0, 0), math.ceil(length), more=variables)
    names = shared_names(fit, stepped(targets[1], [2], variables), variables)
    found = troubles(fit.select([*names, DIVERGENT]))
    return fit.select(names), [
        f"the reference is poor: in {programs[0].name}, {trouble}" for trouble in found
    ]


def determined(parts: Parts) -> list[str]:
    """The parameters, and what follows from them with no `_rng`."""
    blocks = ("parameters", "transformed parameters", "generated quantities")
    return [
        it.name
        for it in parts.split.outline.variables.values()
        if it.block in blocks and not it.assigned.is_random
    ]


def shared_variables(old: Parts, new: Parts) -> list[str]:
    """Those that are parameters in one program at least, or else any."""
    shared = [name for name in determined(old) if name in determined(new)]
    if not shared:
        raise InputError(
            f"{old.name} and {new.name} share no variable, so there is nothing to compare. Work out the old "
            "parameters, under their names, in the new program's `transformed parameters`."
        )
    return [name for name in shared if name in (*old.parameters, *new.parameters)] or shared


def shared_names(old: Draws, new: Draws, variables: Collection[str]) -> list[str]:
    """Without the fixed elements of a Cholesky factor or the like."""
    ours, theirs = (set(of_variables(it, variables).names) for it in (old, new))
    if differing := ours ^ theirs:
        raise InputError(
            f"Only one of the programs has {min(differing)}. Give variables of other shapes other names."
        )

    def is_fixed(name: str) -> bool:
        return bool(
            np.ptp(np.append(old.column(name), new.column(name))) < 1e-12 * (1 + abs(old.column(name)[0, 0]))
        )

    return [name for name in old.names if name in ours and not is_fixed(name)] or sorted(ours)
