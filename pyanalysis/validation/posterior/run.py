"""One check in progress: it takes in batches of draws, and can be asked how things stand."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pyanalysis.draws import Draws
from pyanalysis.draws.readers import holding
from pyanalysis.validation.posterior import impossible, judge
from pyanalysis.validation.posterior.judge import PosteriorCheck
from pyanalysis.validation.posterior.ledger import Ledger
from pyanalysis.validation.posterior.quantity import QuantityCheck
from pyanalysis.validation.posterior.reference import Reference

PREVIEW_SIZE, SHORTEST_PREVIEW = 4000, 1000
SHORTEST_CHAIN = 8
WILD_SHARE = 0.05
"""Of the budget, for single wild draws. The rest is for the scores."""
JOINT_SHARE = 0.5
"""Of that, for derived quantities. A small error in every parameter adds up in the log likelihood."""


class Run:
    def __init__(self, reference: Reference, seed: np.random.SeedSequence, budget: float) -> None:
        self.reference = reference
        joint = JOINT_SHARE * bool(reference.derived)
        groups = [(reference.parameters, 1 - joint), (reference.derived, joint)]
        self.budgets = {
            name: (1 - WILD_SHARE) * budget * share / len(names) for names, share in groups for name in names
        }
        self._wild_budget = WILD_SHARE * budget / (2 * len(reference.parameters))
        self._rng = np.random.default_rng(seed)
        self._ledger: Ledger
        self._preview: Draws | None = None

    def add(self, given: Draws, *, most_draws: float) -> PosteriorCheck | None:
        """Take in a batch. Returns a verdict if that batch settles it by itself."""
        draws = holding(given, self.reference.parameters)
        parameters = draws.select(self.reference.parameters)
        if broken := tuple(impossible.not_numbers(parameters)):
            return PosteriorCheck(broken, (), draws.size, draws.divergences)
        if draws.length < SHORTEST_CHAIN:
            doubt = f"chains of {draws.length} draws are too short to judge"
            return PosteriorCheck((), (doubt,), draws.size, draws.divergences)
        if self._preview is None:
            self._ledger = Ledger(self.reference, draws, self._rng)
        ledger = self._ledger
        quantities = self.reference.quantities_of(draws, ledger.rounding)
        self._preview = self._preview or _preview(quantities, draws)
        proofs = [
            *impossible.wild_draws(parameters, ledger, self._wild_budget / most_draws),
            *impossible.copied_chains(parameters),
            *impossible.stuck_chains(parameters, ledger),
        ]
        if broken := tuple(impossible.not_numbers(quantities, allow_infinite=True)):
            return PosteriorCheck((*proofs, *broken), (), draws.size, draws.divergences)
        ledger.add(quantities, draws.divergences)
        return self.conclude(WILD_SHARE, None, proofs) if proofs else None

    def look(self, share: float) -> PosteriorCheck:
        """The tests as they stand, with `share` of the scores' budget."""
        ledger, parameters = self._ledger, self.reference.parameters
        quantities = tuple(
            QuantityCheck.of(name, ledger, share * whole) for name, whole in self.budgets.items()
        )
        resolution = max(quantity.resolution for quantity in quantities[: len(parameters)])
        found = tuple(judge.findings(quantities, parameters))
        return PosteriorCheck(
            found, (), ledger.size, ledger.divergences, quantities, resolution, self._preview
        )

    def conclude(self, share: float, wanted: float | None, proofs: Iterable[str] = ()) -> PosteriorCheck:
        check = self.look(share)
        check = replace(check, findings=(*check.findings, *proofs))
        return replace(check, doubts=tuple(judge.doubts(self._ledger, check, wanted)))


def _preview(quantities: Draws, draws: Draws) -> Draws:
    stride = math.ceil(draws.length / max(PREVIEW_SIZE // draws.chains, SHORTEST_PREVIEW))
    sampler_columns = draws.select([name for name in draws.names if name.endswith("__")])
    values = [part.values[:, ::stride] for part in (quantities, sampler_columns)]
    return Draws(quantities.names + sampler_columns.names, np.concatenate(values, axis=2))
