"""`review` and `assert_reviewed`."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pyanalysis.backends.protocol import Simulator
from pyanalysis.backends.runner import ProcessHung, Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.data import read_data
from pyanalysis.backends.stan.points import of_variables, rows, spread_out
from pyanalysis.backends.stan.programs import Program, users_program, variables_of
from pyanalysis.backends.stan.source.flow import Variable, names
from pyanalysis.backends.stan.source.split import Split
from pyanalysis.backends.stan.steps import generated, stepped
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import chosen_seed, whole
from pyanalysis.core.results import versions
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET, assert_passed
from pyanalysis.draws import Draws
from pyanalysis.validation.chains import FIRST_LENGTH
from pyanalysis.validation.parts import Parts, split_of
from pyanalysis.validation.replicates import paired
from pyanalysis.validation.review.check import Check, skipped
from pyanalysis.validation.review.data import check_data
from pyanalysis.validation.review.log_lik import check_log_lik
from pyanalysis.validation.review.prior import check_prior
from pyanalysis.validation.review.replicates import check_replicates
from pyanalysis.validation.review.result import CHECKS, Reading, Review
from pyanalysis.validation.review.sampler import check_sampler
from pyanalysis.validation.review.simulator import check_simulator
from pyanalysis.validation.simulators.simulation import Simulation
from pyanalysis.validation.simulators.users import first_simulation, simulation_number, users_simulator
from pyanalysis.validation.stan_targets import program_targets, stan_versions
from pyanalysis.validation.walks.judge import NO_UNIT_VECTORS, has_unit_vector, walk_from_the_truth

SIMULATIONS = 400
MOST_SIMULATIONS = 10**6
DRAWS_FOR_LOG_LIK, DRAWS_SHOWN = 60, 30
LEAST_SECONDS = 5
FIT, DATA, REPLICATES, WALKS, PRIOR = range(5)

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
        run = _Run(Parts(target, split), named, _listed(held_out), simulations, seed, checks)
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


@dataclass
class _Run:
    """The checks in their order, with what each leaves for the next."""

    parts: Parts
    named: Mapping[str, str]
    held_out: Sequence[str]
    simulations: int
    seed: int
    checks: dict[str, Check]

    def __post_init__(self) -> None:
        self.fit: Draws | None = None
        self.replicates: dict[Variable, Variable] = {}
        self.doubts: list[str] = []
        self.seconds = 0.0

    def on_the_data(self, samples: int) -> None:
        parts, checks, started = self.parts, self.checks, time.monotonic()
        try:
            self.fit = parts.fit(stream(self.seed, FIT), samples)
        except ProcessHung as hung:
            checks |= dict.fromkeys(("data", "log_lik", "replicates", "prior"), skipped("no chain finished"))
            checks["sampler"] = Check.of((), [f"the fit {hung.how}"], "no chain finished")
            return
        self.seconds = time.monotonic() - started
        checks["sampler"] = check_sampler(self.fit)
        draws = of_variables(self.fit, parts.parameters)
        few = spread_out(draws, 3)
        self.doubts, self.replicates = parts.doubts(few), paired(parts, few, self.named)
        checks["data"], left_out = check_data(parts, few, self.replicates, self.held_out, self._rng(DATA))
        checks["log_lik"] = check_log_lik(parts, spread_out(draws, DRAWS_FOR_LOG_LIK), left_out, self.doubts)
        checks["replicates"] = check_replicates(
            parts,
            draws,
            self.replicates,
            left_out,
            self.doubts,
            most=self.simulations,
            risk=BUDGET / 2,
            rng=self._rng(REPLICATES),
        )

    def on_simulations(self, simulate: Callable[[int], Simulation], has_data: bool) -> None:
        parts = self.parts
        if has_unit_vector(parts):
            self.checks["simulator"] = skipped(NO_UNIT_VECTORS)
        else:
            walks = walk_from_the_truth(
                parts, simulate, self.simulations, BUDGET / 2, stream(self.seed, WALKS)
            )
            self.checks["simulator"] = check_simulator(walks)
        if has_data:
            return
        if self.checks["simulator"].verdict == "fail":
            self.checks["data"] = skipped("not run, since the simulator has shown a bug already")
            return
        few = rows(stepped(parts.whole.switched(quiet=True), [1] * 3, parts.parameters))
        self.replicates = paired(parts, few, self.named)
        self.checks["data"], _ = check_data(parts, few, self.replicates, self.held_out, self._rng(DATA))

    def on_the_prior(self, fit: Draws) -> None:
        if any(check.verdict == "fail" for check in self.checks.values()):
            self.checks["prior"] = skipped("not run, since a bug is proved already")
            return
        draws, seconds = of_variables(fit, self.parts.parameters), max(LEAST_SECONDS, self.seconds)
        self.checks["prior"] = check_prior(self.parts, draws, self.doubts, seconds, stream(self.seed, PRIOR))

    def predictive(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        if not (self.fit and self.replicates):
            return {}
        target, points = (
            self.parts.whole,
            spread_out(of_variables(self.fit, self.parts.parameters), DRAWS_SHOWN),
        )
        drawn = generated(target, points, [it.name for it in self.replicates.values()])
        return {
            it.name: (np.asarray(target.data[it.name]), drawn.variable(rep.name)[0])
            for it, rep in self.replicates.items()
        }

    def _rng(self, place: int) -> np.random.Generator:
        return np.random.default_rng(stream(self.seed, place))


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
