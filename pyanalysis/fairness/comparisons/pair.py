"""Two tallies of the same outcomes, and the verdict on them. Rates are tallies of success and failure."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from pyanalysis.fairness import anytime, mixture
from pyanalysis.fairness.comparisons import two_rates
from pyanalysis.fairness.rule import RISK, Flags
from pyanalysis.reference.numerics import Floats

type Verdict = Literal["different", "same", "undecided"]

CUTS = (0.25, 0.5, 0.5, 0.75)  # of a numbered die's faces, into low and high


@dataclass(frozen=True, eq=False)
class Pair:
    counts: Floats
    """The last two axes are the data sets and the outcomes. Any before them are simulations."""
    values: Floats | None = None
    """The faces' numbers, where a mean makes sense."""
    is_rate: bool = False
    tolerance: float | None = None
    risk: float = RISK
    planned: bool = False

    @cached_property
    def totals(self) -> Floats:
        return self.counts.sum(axis=-1)

    @cached_property
    def seen(self) -> Floats:
        return self.counts / np.where(self.totals > 0, self.totals, np.nan)[..., None]

    @cached_property
    def log_evidence(self) -> Floats:
        """Against equal shares. For dice, the mean of the e-values for a face, all faces and high rolls."""
        if (faces := self.counts.shape[-1]) == 2:
            return two_rates.log_evidence(self.counts[..., 0], self.totals)
        pooled = self.counts.sum(axis=-2)
        near = (pooled + 0.5) / (pooled + 0.5).sum(axis=-1, keepdims=True)
        each = mixture.log_factors(self.counts, np.full(faces, 1 / faces), against=near[..., None, :])
        parts = [
            self._of_events(self.counts),
            mixture.log_mean(each).sum(axis=-1) - mixture.surprise(pooled, near),
        ]
        if self.values is not None:
            cuts = [max(1, round(cut * faces)) for cut in CUTS]
            parts.append(self._of_events(np.stack([self.counts[..., cut:].sum(axis=-1) for cut in cuts], -1)))
        return mixture.log_mean(np.stack(parts, axis=-1))

    @cached_property
    def is_different(self) -> Flags:
        return np.asarray(self.log_evidence >= -math.log(self.risk))

    @cached_property
    def within_tolerance(self) -> Flags:
        """As for a die, this needs no correction: it is wrong only if the worst outcome's region is."""
        if self.tolerance is None:
            return np.zeros(self.counts.shape[:-2], dtype=bool)
        hits, trials = self._by_event(self.counts[..., :1] if self.is_rate else self.counts)
        return np.asarray(two_rates.are_within(hits, trials, self.tolerance, self.risk).all(axis=-1))

    def intervals(self, positions: np.ndarray) -> Floats:
        """For these outcomes' shares in the second less the first. They hold for all outcomes together."""
        faces = self.counts.shape[-1]
        hits, trials = self._by_event(self.counts[..., positions])
        return two_rates.interval(hits, trials, self.risk / (faces if faces > 2 else 1))

    def mean_interval(self) -> Floats:
        """For the second mean less the first."""
        assert self.values is not None
        own = anytime.mean_interval(self.counts, self.values, self.risk / 2)
        return own[..., 1, :] - own[..., 0, ::-1]

    def _of_events(self, counts: Floats) -> Floats:
        return mixture.log_mean(two_rates.log_evidence(*self._by_event(counts)))

    def _by_event(self, counts: Floats) -> tuple[Floats, Floats]:
        hits = np.swapaxes(counts, -1, -2)
        return hits, np.broadcast_to(self.totals[..., None, :], hits.shape)
