"""Simulators that Stan runs: a program of `_rng` calls, or a model's own prior and replicates."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.points import of_variables, read_columns, spread_out
from pyanalysis.backends.stan.programs import Program, load_program, variables_of
from pyanalysis.backends.stan.sampling import ALL_DIGITS, SEEDS, Target
from pyanalysis.backends.stan.source.flow import Variable, names
from pyanalysis.backends.stan.source.replicates import is_direct, why_not_fed_back
from pyanalysis.backends.stan.source.split import at_lines
from pyanalysis.backends.stan.steps import stepped
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.seeds import stream
from pyanalysis.core.words import listed
from pyanalysis.draws import Draws
from pyanalysis.stats.diagnostics import effective_size
from pyanalysis.validation.chains import FIRST_LENGTH
from pyanalysis.validation.evidence.improper import improper
from pyanalysis.validation.parts import NO_OUTCOME, Parts, split_of
from pyanalysis.validation.replicates import paired
from pyanalysis.validation.simulators.simulation import Simulation
from pyanalysis.validation.stan_targets import program_targets
from pyanalysis.validation.troubles import troubles

PRIOR_SETTINGS = Settings(warmup=200, adapt_delta=0.95)
AUTOCORRELATION_TIMES = 20
"""That a chain runs after its warm-up, before its one draw is taken."""


def from_rng_calls(
    file: PathLike, model: Program, data: Mapping[str, Any]
) -> Callable[[np.random.Generator], Simulation]:
    """Its generated quantities have the names of the model's parameters and data. `data` gives the rest."""
    program, wanted = load_program(file), variables_of(model)
    if variables_of(program)["parameters"]:
        raise InputError(
            f"As a simulator, {program.name} must have no parameters: draw them by `_rng` calls."
        )
    gives = variables_of(program)["generated quantities"]
    (target,) = program_targets([program], data, Runner(), Settings(), 0)
    fixed = {name: data[name] for name in wanted["inputs"] if name in data and name not in gives}

    def simulate(rng: np.random.Generator) -> Simulation:
        draw = replace(target, seed=int(rng.integers(SEEDS))).values_at({}, 1, digits=ALL_DIGITS)
        parameters = {name: _value(draw, name, "real") for name in wanted["parameters"] if name in gives}
        drawn = {
            name: _value(draw, name, it["type"]) for name, it in wanted["inputs"].items() if name in gives
        }
        return Simulation.of((parameters, fixed | drawn))

    return simulate


def from_own_prior(program: Program, data: Mapping[str, Any]) -> Callable[[np.random.Generator], Simulation]:
    """Each simulation is the last draw of a chain of its own on the prior, and that draw's replicates."""
    (target,) = program_targets([program], data, Runner(), PRIOR_SETTINGS, 0)
    parts = Parts(target, split_of(program, None))
    prior = parts.only(parts.split.prior)
    start = stepped(target, [2], parts.parameters)
    replicates = paired(parts, start, {})
    flat = improper(parts)
    reasons = _obstacles(parts, start, flat, replicates)
    if not reasons:
        pilot = Parts(prior, parts.split).fit(stream(0), FIRST_LENGTH)
        reasons = [f"Stan cannot draw from its prior reliably: {trouble}" for trouble in troubles(pilot)]
    if reasons:
        raise InputError(
            f"{program.name} cannot simulate its own data, since {reasons[0]}. Give --simulator."
        )
    series = of_variables(pilot, parts.parameters).values.transpose(2, 0, 1)
    spreads = np.abs(series - np.median(series, axis=(1, 2), keepdims=True))
    slowest = (
        pilot.size
        / effective_size(np.concatenate([series, spreads])[np.tile(np.ptp(series, axis=(1, 2)) > 0, 2)]).min()
    )
    length, inputs = math.ceil(AUTOCORRELATION_TIMES * slowest), variables_of(program)["inputs"]

    def simulate(rng: np.random.Generator) -> Simulation:
        draw = _last_draw(replace(prior, seed=int(rng.integers(SEEDS))).switched(quiet=False), length)
        parameters = {name: _value(draw, name, "real") for name in parts.parameters}
        drawn = {it.name: _value(draw, rep.name, inputs[it.name]["type"]) for it, rep in replicates.items()}
        return Simulation.of((parameters, {**target.data, **drawn}))

    return simulate


def _obstacles(
    parts: Parts, point: Draws, flat: list[str], replicates: Mapping[Variable, Variable]
) -> list[str]:
    split = parts.split
    missing = names(split.outcomes - set(replicates))
    indirect = names(it for it in split.outcomes if not is_direct(split, it))
    read = set().union(*(it.assigned.all_uses() for it in replicates.values()))
    undecided = split.undecided_of_parameters
    reasons = {
        NO_OUTCOME.partition(":")[0]: not split.outcomes,
        f"the prior of {listed(flat)} is improper": flat,
        f"the likelihood is of a function of {listed(indirect)}": indirect,
        **{reason: True for it in replicates if (reason := why_not_fed_back(split, it, replicates))},
        f"{listed(missing)} has no replicate in `generated quantities`, such as "
        f"{listed(missing[:1])}_rep": missing,
        "a replicate is computed from the outcome itself": split.outcomes & read,
        f"{at_lines(undecided)} could belong to the prior or to the likelihood": undecided,
        f"the bounds or size of {listed(split.shaped_by_outcomes)} depend on the "
        "outcome": split.shaped_by_outcomes,
        "`transformed data` calls an `_rng`": parts.whole.executable.program.has_random_data,
    }
    return [reason for reason, holds in reasons.items() if holds] or parts.doubts(spread_out(point, 1))


def _last_draw(target: Target, length: int) -> Draws:
    with target.workspace() as folder:
        target.run_chain(folder, 1, length + 1, f"sig_figs={ALL_DIGITS}", thin=length)
        draws = read_columns(folder / "output.csv", rows=2)
    return draws.with_values(draws.values[:, 1:])


def _value(draw: Draws, name: str, kind: object) -> np.ndarray:
    """Stan writes no column for a variable of size 0."""
    value = draw.variable(name)[0, 0] if of_variables(draw, [name]).names else np.empty(0)
    return value.astype(int) if kind == "int" and (value == np.rint(value)).all() else value
