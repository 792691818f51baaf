"""`review` and `assert_reviewed`."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from pyanalysis.backends.protocol import Simulator
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.data import read_data
from pyanalysis.backends.stan.programs import Program, users_program, variables_of
from pyanalysis.backends.stan.source.flow import Variable, names
from pyanalysis.backends.stan.source.split import Split
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import chosen_seed, whole
from pyanalysis.core.results import versions
from pyanalysis.core.verdicts import assert_passed
from pyanalysis.validation.chains import FIRST_LENGTH
from pyanalysis.validation.parts import Parts, split_of
from pyanalysis.validation.review.check import skipped
from pyanalysis.validation.review.result import CHECKS, Reading, Review
from pyanalysis.validation.review.run import Run
from pyanalysis.validation.simulators.users import first_simulation, simulation_number, users_simulator
from pyanalysis.validation.stan_targets import program_targets, stan_versions

SIMULATIONS = 400
MOST_SIMULATIONS = 10**6

type Names = str | Sequence[str] | None


def review(
    program: PathLike,
    data: Mapping[str, Any] | PathLike | None = None,
    *,
    simulator: Simulator | PathLike | None = None,
    outcome: Names = None,
    replicate: Mapping[str, str] | Names = None,
    held_out: Names = None,
    simulations: int = SIMULATIONS,
    seed: int | None = None,
    jobs: int | None = None,
    warmup: int = Settings.warmup,
    samples: int = FIRST_LENGTH,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
) -> Review:
    """Look for bugs in a Stan program, given its `data`, a `simulator`, or both.

    A `simulator` is a function `(rng) -> (parameters, data)`, `FILE.py:NAME`, or a Stan program of `_rng`
    calls. `outcome` and `replicate` (`y=y_rep`) say what the text does not, and `held_out` names data that
    the model leaves out on purpose. `simulations` is the most replicates, and the most simulated data sets,
    that are tried. A correct program fails once in 1,000 reviews at most.
    """
    seed, settings = chosen_seed(seed), Settings(warmup, adapt_delta, timeout)
    simulations = whole(simulations, "--simulations", most=MOST_SIMULATIONS)
    samples = whole(samples, "--samples", least=100, most=10**6)
    model, given = users_program(program), None if data is None else read_data(data)
    named = _replicates(replicate, model)
    split = split_of(model, outcome)
    split = (
        replace(split, outcomes=split.outcomes | split_of(model, list(named)).outcomes) if named else split
    )
    simulate = None if simulator is None else users_simulator(simulator, model, given)
    first = first_simulation(simulate, seed).data if simulate else {}
    needed = variables_of(model)["inputs"]
    # A simulator in Stan may take data of its own, which hold no outcome.
    has_data = all(name in (given or {}) for name in needed) or (given is not None and not simulate)
    checks = dict.fromkeys(CHECKS, skipped("it needs the program's data, as a JSON file"))
    checks["simulator"] = skipped(
        "give --simulator FILE.py:NAME to test the model itself, prior and likelihood"
    )
    if not variables_of(model)["parameters"]:
        raise InputError(f"{model.name} has no parameters, so it has no model to review.")
    if not (has_data or simulate):
        return Review(model.name, checks, _reading(split, {}), None, {}, seed, versions())

    with closing(Runner(jobs)) as runner:
        values = given or {} if has_data else first
        (target,) = program_targets([model], values, runner, settings, seed)
        run = Run(Parts(target, split), named, _listed(held_out), simulations, seed, checks)
        if has_data:
            run.on_the_data(samples)
        if simulate:
            run.on_simulations(partial(simulation_number, simulate, seed), has_data)
        if run.fit:
            run.on_the_prior(run.fit)
        return Review(
            model.name,
            checks,
            _reading(split, run.replicates),
            run.fit,
            run.predictive(),
            seed,
            stan_versions(target),
        )


def assert_reviewed(
    program: PathLike, data: Mapping[str, Any] | PathLike | None = None, **options: Any
) -> Review:
    """`review` for a test suite: anything but a pass raises an AssertionError that holds the whole result."""
    __tracebackhide__ = True
    return assert_passed(review(program, data, **options))


def _listed(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def _replicates(given: Mapping[str, str] | Names, program: Program) -> dict[str, str]:
    pairs = (
        given.items() if isinstance(given, Mapping) else [text.partition("=")[::2] for text in _listed(given)]
    )
    named, known = {outcome.strip(): name.strip() for outcome, name in pairs}, variables_of(program)
    for outcome, name in named.items():
        if outcome not in known["inputs"] or name not in known["generated quantities"]:
            raise InputError(
                "--replicate takes one of the data and a generated quantity, as y=y_rep, not "
                f"{outcome}={name}. "
                f"The generated quantities are: {', '.join(known['generated quantities']) or 'none'}."
            )
    return named


def _reading(split: Split, replicates: Mapping[Variable, Variable]) -> Reading:
    sides = {"prior": split.prior, "likelihood": split.likelihood, "either": split.undecided}
    lines = {side: sorted({term.line for term in terms}) for side, terms in sides.items()}
    return Reading(names(split.outcomes), {it.name: rep.name for it, rep in replicates.items()}, lines)
