"""The checks in their order, with what each leaves for the next."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pyanalysis.backends.runner import ProcessHung
from pyanalysis.backends.stan.points import of_variables, rows, spread_out
from pyanalysis.backends.stan.source.flow import Variable
from pyanalysis.backends.stan.steps import generated, stepped
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.draws import Draws
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.replicates import paired
from pyanalysis.validation.review.check import Check, skipped
from pyanalysis.validation.review.data import check_data
from pyanalysis.validation.review.log_lik import check_log_lik
from pyanalysis.validation.review.prior import check_prior
from pyanalysis.validation.review.replicates import check_replicates
from pyanalysis.validation.review.sampler import check_sampler
from pyanalysis.validation.review.simulator import check_simulator
from pyanalysis.validation.simulators.simulation import Simulation
from pyanalysis.validation.walks.run import NO_UNIT_VECTORS, has_unit_vector, walk_from_the_truth

DRAWS_FOR_LOG_LIK, DRAWS_SHOWN = 60, 30
LEAST_SECONDS = 5
FIT, DATA, REPLICATES, WALKS, PRIOR = range(5)


@dataclass
class Run:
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
