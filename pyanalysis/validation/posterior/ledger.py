"""The sampler's scores, and the reference's own where its CDF comes from draws."""

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Rounding
from pyanalysis.validation.posterior.reference import Reference
from pyanalysis.validation.posterior.scale import Scale
from pyanalysis.validation.posterior.totals import Totals

REFERENCE_BATCH = 20_000
REFERENCE_DRAWS_AN_EFFECTIVE_DRAW = 6
FARTHEST_IN_RANGES = 10


class Ledger:
    """A CDF from draws is fixed by the first of them. Later ones measure its error, which we subtract."""

    def __init__(self, reference: Reference, first: Draws, rng: np.random.Generator) -> None:
        self.reference = reference
        self.rounding = Rounding.of(first.select(reference.parameters).values)
        self.chains = first.chains
        self.size = self.divergences = 0
        self.strays: dict[str, float] = {}
        """Values far outside all the reference's draws. Clipped scores would not see them."""
        self._rng = rng

        self.scales = dict(reference.exact_scales)
        estimated = [name for name in reference.quantities if name not in self.scales]
        self.baselines: dict[str, Totals] = {}
        typical = {name: reference.exact[name].ppf(np.linspace(0.01, 0.99, 21)) for name in reference.exact}
        if estimated:
            draws = self._reference_batch()
            typical |= {name: draws.column(name) for name in estimated if name in reference.parameters}
            sample = self._quantities_of(draws)
            self.scales |= {name: Scale.of_draws(sample.column(name)) for name in estimated}
            self.baselines = {name: Totals(self.scales[name].quantile(0)) for name in estimated}
            self._score(sample, self.baselines, independent=callable(reference.draws))
        self.totals = {name: Totals(self.scales[name].quantile(0)) for name in reference.quantities}
        # A draw takes a random place in its cell, so cells as wide as the posterior would pass anything.
        self.too_coarse = [name for name, values in typical.items() if self.rounding.blurs(values)]

    def add(self, quantities: Draws, divergences: int) -> None:
        self.size += quantities.size
        self.divergences += divergences
        self._score(quantities, self.totals, independent=False)
        for name in self.baselines.keys() & self.reference.parameters:
            low, high = self.scales[name].points[[0, -1]]
            margin = FARTHEST_IN_RANGES * (high - low) + self.rounding.step(high)
            for extreme in quantities.column(name).min(), quantities.column(name).max():
                if not low - margin <= extreme <= high + margin:
                    self.strays[name] = float(extreme)
        self._grow_reference()

    def _grow_reference(self) -> None:
        """Keep the reference's error small beside the sampler's, where more of its draws can be had."""
        if not (self.baselines and callable(self.reference.draws)):
            return
        size = REFERENCE_DRAWS_AN_EFFECTIVE_DRAW * min(self.totals[name].ess.min() for name in self.baselines)
        while any(baseline.size < size for baseline in self.baselines.values()):
            self._score(self._quantities_of(self._reference_batch()), self.baselines, independent=True)

    def _reference_batch(self) -> Draws:
        source = self.reference.draws
        if source is None:
            raise InputError("A derived quantity needs joint reference draws, not one distribution a name.")
        return source(self._rng, REFERENCE_BATCH) if callable(source) else source

    def _quantities_of(self, draws: Draws) -> Draws:
        sample = self.reference.quantities_of(draws, self.rounding)
        if np.isnan(sample.values).any():
            raise InputError("The reference draws, or a quantity derived from them, hold NaN.")
        return sample

    def _score(self, quantities: Draws, totals: dict[str, Totals], *, independent: bool) -> None:
        for name, total in totals.items():
            values = np.ascontiguousarray(quantities.column(name))
            rounding = self.rounding if name in self.reference.parameters else Rounding()
            total.add(values, self.scales[name].normal(values, rounding, self._rng), independent=independent)
