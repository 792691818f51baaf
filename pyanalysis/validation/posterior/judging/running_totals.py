"""The sampler's totals, and the reference's own where a CDF comes from its draws."""

from collections.abc import Collection, Iterator

import numpy as np

from pyanalysis.draws import Draws
from pyanalysis.validation.posterior.judging.errors import Errors
from pyanalysis.validation.posterior.judging.totals import CUTS, Totals
from pyanalysis.validation.posterior.scoring.reference import Reference
from pyanalysis.validation.posterior.scoring.scorer import Scorer
from pyanalysis.validation.posterior.scoring.ties import Ties

LARGEST_BATCH = 5_000_000  # numbers held at once
MOST_REFERENCE_DRAWS, FEWEST_REFERENCE_DRAWS = 20_000, 1000
"""In one batch."""
REFERENCE_DRAWS, JOINT_REFERENCE_DRAWS = 6, 1.5
"""For each of the sampler's effective draws."""
LONGEST_INDEPENDENT_TIME = 1.25
FALSE_SCATTER = 0.002
"""About how often, in a whole run, batches overrule a true ESS by chance."""


class RunningTotals:
    """A CDF from draws is fixed by the first of them. All of them measure its error, which we subtract."""

    def __init__(self, reference: Reference, first: Draws, rng: np.random.Generator) -> None:
        self.reference, self._rng = reference, rng
        self.chains = first.chains
        theirs = None if reference.draws is None else self._reference_batch()
        self.scorer = Scorer(reference, first, theirs, rng)
        self.size = 0
        self.pile: str | None = None
        self.errors: dict[str, Errors] = {}
        """Each quantity's totals, and how sure they are."""
        self.baselines: dict[str, Errors] = {}
        self._independent: set[str] = set()
        if theirs is not None:
            estimated = set(self.scorer.names) - reference.moments.keys()
            self._enter(self.baselines, self.scorer.quantities(theirs), estimated, self.scorer.pilot)
            # A function should give independent draws. Where its first ones are, the rest need no ESS.
            self._independent = {
                n for n, it in self.baselines.items() if it.times.max() < LONGEST_INDEPENDENT_TIME
            }

    def add(self, quantities: Draws) -> None:
        self.size += quantities.size
        self.pile = self._enter(self.errors, quantities, set(self.scorer.names)).pile or self.pile
        while callable(self.reference.draws) and (short := set(self._short_baselines())):
            self._enter(self.baselines, self.scorer.quantities(self._reference_batch()), short)

    def centre(self, name: str) -> float:
        """Subtracted from the raw values, so that a tiny spread keeps its digits."""
        return float(self.scorer.scales[name].quantiles(0))

    def _short_baselines(self) -> Iterator[str]:
        """Keep the reference's error small beside the sampler's."""
        ess = min((self.errors[name].ess.min() for name in self.baselines), default=0)
        for name, baseline in self.baselines.items():
            if baseline.totals.size < ess * (
                JOINT_REFERENCE_DRAWS if name in self.scorer.joint else REFERENCE_DRAWS
            ):
                yield name

    def _reference_batch(self) -> Draws:
        source = self.reference.draws
        assert source is not None
        size = np.clip(
            LARGEST_BATCH // len(self.reference.parameters), FEWEST_REFERENCE_DRAWS, MOST_REFERENCE_DRAWS
        )
        return (source(self._rng, int(size)) if callable(source) else source).resampled(self._rng)

    def _enter(
        self, book: dict[str, Errors], quantities: Draws, names: Collection[str], pilot: int = 0
    ) -> Ties:
        independent = self._independent if book is self.baselines else set()
        ties = Ties() if independent.issuperset(names) else Ties.of(quantities, self.scorer)
        rarity = FALSE_SCATTER / (CUTS * len(self.scorer.names))
        for name, values, z in self.scorer.scored(quantities, names, pilot=pilot):
            centred = values - self.centre(name)
            if name in independent:
                totals = Totals.of_independent(centred, z)
            else:
                copies = None if ties.copies is None else ties.copies[:, -z.shape[1] :].ravel()
                totals = Totals.of_chains(centred, z, copies)
            book[name] = Errors.of(book[name].totals + totals if name in book else totals, rarity)
        return ties
