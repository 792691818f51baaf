"""One check in progress: it takes in batches of draws, and can be asked how things stand."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from pyanalysis.draws import Draws
from pyanalysis.draws.chains import DIVERGENT
from pyanalysis.draws.readers import SHORTEST_CHAIN, holding
from pyanalysis.stats.diagnostics import effective_size
from pyanalysis.validation.posterior.judging import impossible, judge
from pyanalysis.validation.posterior.judging.judge import PosteriorCheck
from pyanalysis.validation.posterior.judging.quantity import QuantityCheck
from pyanalysis.validation.posterior.judging.running_totals import LARGEST_BATCH, RunningTotals
from pyanalysis.validation.posterior.scoring.dependence import Distance, Pair
from pyanalysis.validation.posterior.scoring.reference import Reference
from pyanalysis.validation.wording import LOG_TOTALS

PREVIEW_SIZE, SHORTEST_PREVIEW = 4000, 1000
WILD_SHARE = 0.05
"""Of the budget, for single wild draws. The rest is for the tests."""
DERIVED_SHARE, DEPENDENCE_SHARE = 0.5, 0.15
"""Of that, where there are any. A small error in every parameter adds up in the log likelihood."""
MOST_BYSTANDERS = 30


class Run:
    def __init__(
        self, reference: Reference, seed: np.random.SeedSequence, budget: float, tolerance: float = 0
    ) -> None:
        self.reference, self.tolerance = reference, tolerance
        is_joint = reference.draws is not None and len(reference.parameters) > 1
        derived, self._dependence = DERIVED_SHARE * bool(reference.derived), DEPENDENCE_SHARE * is_joint
        self._budget = (1 - WILD_SHARE) * budget
        groups = [(reference.parameters, 1 - derived - self._dependence), (reference.derived, derived)]
        self.budgets = {name: self._budget * share / len(names) for names, share in groups for name in names}
        self._wild_budget = WILD_SHARE * budget / (2 * len(reference.parameters))
        self._rng = np.random.default_rng(seed)
        self.running: RunningTotals
        self._preview: Draws | None = None
        self._divergences: int | None = None
        self._oddities: list[str] = []
        self._bystanders_time = 1.0

    def add(self, given: Draws, *, most_draws: float) -> PosteriorCheck | None:
        """Take in a batch. Returns a verdict if that batch settles it by itself."""
        given = given.resampled(self._rng).labelled_as(self.reference.labels)
        draws = holding(given, self.reference.parameters)
        if DIVERGENT in draws.names:
            self._divergences = (self._divergences or 0) + draws.divergences
        parameters = Draws(self.reference.parameters, draws.values[..., : len(self.reference.parameters)])
        if broken := tuple(impossible.not_numbers(parameters)):
            return PosteriorCheck(broken, (), draws.size, self._divergences)
        if draws.length < SHORTEST_CHAIN:
            doubt = f"chains of {draws.length} draws are too short to judge (axes go chain, draw, element)"
            return PosteriorCheck((), (doubt,), draws.size, self._divergences)
        if self._preview is None:
            self._begin(parameters, given)
        scorer = self.running.scorer
        quantities = scorer.quantities(parameters)
        self._preview = self._preview or _preview(quantities, draws)
        rarest = self._wild_budget / most_draws
        # An approximation's far tails are its own affair: the tolerance bounds what they hold.
        proofs = [] if self.tolerance else [*impossible.wild_draws(quantities, scorer, rarest)]
        proofs += impossible.copied_chains(parameters)
        if broken := tuple(impossible.not_numbers(quantities, allow_infinite=True)):
            return PosteriorCheck((*proofs, *broken), (), draws.size, self._divergences)
        oddities = [*impossible.never_moves(parameters, scorer), *impossible.stuck_chains(parameters)]
        oddities += [] if self.tolerance else impossible.strays(quantities, scorer, rarest)
        self._oddities = self._oddities or oddities
        self.running.add(quantities)
        return self.conclude(self.look(WILD_SHARE), None, proofs) if proofs else None

    def look(self, share: float) -> PosteriorCheck:
        """The tests as they stand, with `share` of their budget."""
        running = self.running
        slowest = max(self._bystanders_time, *(it.slowest for it in running.errors.values()))
        their_slowest = max((it.slowest for it in running.baselines.values()), default=1)

        def tested(names: Iterable[str]) -> Iterator[QuantityCheck]:
            for name in filter(self._is_judged, names):
                it = QuantityCheck.of(name, running, share * self.budgets[name], self.tolerance)
                proved = it.is_suspect and it.cautious(slowest, their_slowest).is_suspect
                yield replace(it, proved=True) if proved else it

        groups = (self.reference.parameters, self.reference.derived, running.scorer.joint)
        parameters, derived, dependence = (tuple(tested(names)) for names in groups)
        return PosteriorCheck(
            (), (), running.size, self._divergences, parameters, derived, dependence, self._preview
        )

    def conclude(
        self, check: PosteriorCheck, wanted: float | None, proofs: Iterable[str] = ()
    ) -> PosteriorCheck:
        check = replace(check, findings=(*judge.findings(check), *proofs))
        return replace(check, doubts=(*self._oddities, *judge.doubts(check, self.running, wanted)))

    def _begin(self, parameters: Draws, given: Draws) -> None:
        self.running = RunningTotals(self.reference, parameters, self._rng)
        joint = self.running.scorer.joint
        for name, it in joint.items():
            pairs = sum(isinstance(other, Pair) for other in joint.values())
            rivals = it.rivals if isinstance(it, Pair) else len(joint) - pairs
            self.budgets[name] = self._budget * self._dependence / (2 * rivals)
        self._bystanders_time = _slowest_bystander(given, self.reference)

    def _is_judged(self, name: str) -> bool:
        """A tolerance is for each error by itself, so it leaves out what adds them all up."""
        adds_up = name in LOG_TOTALS or isinstance(self.running.scorer.joint.get(name), Distance)
        return not (self.tolerance and adds_up)


def _slowest_bystander(draws: Draws, reference: Reference) -> float:
    """The longest autocorrelation time of a column that is not judged. It may leak into those that are."""
    judged = set(reference.parameters)
    others = [name for name in draws.parameter_names if name not in judged]
    others = others[:: len(others) // MOST_BYSTANDERS + 1] + [name for name in draws.names if name == "lp__"]
    columns = [column for name in others if np.isfinite(column := draws.column(name)).all()]
    halves = [column > np.median(column) for column in columns]
    return float(draws.size / effective_size(np.array(halves, float)).min()) if halves else 1


def _preview(quantities: Draws, draws: Draws) -> Draws:
    length = min(
        max(PREVIEW_SIZE // draws.chains, SHORTEST_PREVIEW),
        LARGEST_BATCH / (draws.chains * len(quantities.names)),
    )
    sampler_columns = draws.select([name for name in draws.names if name.endswith("__")])
    values = [part.values[:, :: math.ceil(draws.length / length)] for part in (quantities, sampler_columns)]
    return Draws(quantities.names + sampler_columns.names, np.concatenate(values, axis=2))
