"""A case's data, bound to our Stan program or to the user's."""

from collections.abc import Mapping, Sequence
from typing import Any

from pyanalysis.backends.protocol import Backend
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.data import as_arrays, read_data
from pyanalysis.backends.stan.programs import Program, compiled, load_program, users_program, variables_of
from pyanalysis.backends.stan.sampling import Settings, Target
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.results import versions
from pyanalysis.models import Case
from pyanalysis.models.cases import stan_file
from pyanalysis.models.declarations import Declarations


def our_targets(cases: Sequence[Case], runner: Runner, settings: Settings) -> list[Target]:
    data = [case.model.stan_data(case.data) for case in cases]  # bad data stop us before any compile
    files = list(dict.fromkeys(stan_file(case.model) for case in cases))
    built = dict(zip(files, compiled([load_program(file) for file in files], runner), strict=True))
    return [Target(built[stan_file(c.model)], d, runner, settings) for c, d in zip(cases, data, strict=True)]


def users_targets(
    file: PathLike,
    cases: Sequence[Case],
    extra: dict[str, Any],
    runner: Runner,
    settings: Settings,
    seed: int,
) -> list[Target]:
    """`extra` holds data that the user gives by name. It wins over what we infer."""
    program = users_program(file)
    declared = Declarations.of(program.code)
    needed = variables_of(program)["inputs"]
    filled = []
    for case in cases:
        ours = case.model.stan_data(case.data)
        data = case.model.data_for(declared, case.data) | extra
        if missing := [name for name in needed if name not in data]:
            raise InputError(
                f"{program.name} needs data that we cannot fill in: {', '.join(missing)}. Give the values "
                f"with --stan-data FILE.json, or name the data as ours does: {', '.join(ours)}."
            )
        filled.append({name: data[name] for name in needed})
    (executable,) = compiled([program], runner)
    return [Target(executable, as_arrays(data), runner, settings, seed) for data in filled]


def stan_versions(sampler: object) -> dict[str, str]:
    """The versions behind a check, with those of whatever did the sampling."""
    if isinstance(sampler, Target):
        return versions("arviz", "cmdstanpy") | {"cmdstan": sampler.executable.cmdstan_version}
    return versions("arviz") | (dict(sampler.profile().versions) if isinstance(sampler, Backend) else {})


def program_target(
    file: PathLike,
    data: Mapping[str, Any] | PathLike | None,
    runner: Runner,
    settings: Settings,
    seed: int = 0,
) -> Target:
    """Any program, with data that the user gives whole."""
    return program_targets([users_program(file)], read_data(data), runner, settings, seed)[0]


def program_targets(
    programs: Sequence[Program], data: Mapping[str, Any], runner: Runner, settings: Settings, seed: int
) -> list[Target]:
    """Several on one set of data, compiled side by side."""
    values = [data_for(program, data) for program in programs]  # bad data stop us before any compile
    built = compiled(programs, runner)
    return [Target(*pair, runner, settings, seed) for pair in zip(built, values, strict=True)]


def data_for(program: Program, data: Mapping[str, Any]) -> dict[str, Any]:
    needed = variables_of(program)["inputs"]
    if missing := [name for name in needed if name not in data]:
        raise InputError(f"{program.name} needs data that were not given: {', '.join(missing)}.")
    return as_arrays({name: data[name] for name in needed})
