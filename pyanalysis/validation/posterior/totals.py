"""Running totals of one quantity's scores, so that any number of batches takes the same memory."""

import numpy as np
from scipy.special import ndtr

from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.diagnostics import effective_size, split_rhat
from pyanalysis.validation.posterior.scores import CLIP, LOCATION, SPREAD, TESTS, scores

BINS = 100


class Totals:
    def __init__(self, centre: float) -> None:
        self.size = 0
        self.batches = 0
        self.histogram = np.zeros(BINS, dtype=int)
        """Of the draws' exact CDF values, which should be uniform."""
        self._centre = centre  # subtracted first, so that a tiny spread keeps its digits
        self._raw = np.zeros(2)
        self._sums, self._squares, self._inflation = np.zeros((3, len(TESTS)))
        self._rhat = 0.0

    def add(self, values: Floats, z: Floats, *, independent: bool = False) -> None:
        """One batch as (chain, draw): the values, and the same on the normal scale."""
        scored = scores(z)
        self.size += z.size
        self.batches += 1
        self._sums += scored.sum(axis=(1, 2))
        self._squares += np.einsum("tcd,tcd->t", scored, scored)
        with np.errstate(over="ignore", invalid="ignore"):
            self._raw += np.sum(values - self._centre), np.sum((values - self._centre) ** 2)
        if independent:
            self._inflation += z.size
            return
        ess = effective_size(scored)
        if np.mean(np.abs(z) >= CLIP) > 0.5:  # scores that are clipped flat would seem to mix perfectly
            ess[LOCATION] = min(ess[LOCATION], effective_size(np.nan_to_num(values)))
        # A score that rarely changes, such as a tail's, can also seem to mix better than the chain does.
        self._inflation += z.size**2 / np.minimum(ess, ess[LOCATION])
        self._rhat += z.size * np.fmax(*split_rhat(scored[[LOCATION, SPREAD]]))
        self.histogram += np.bincount(np.minimum(ndtr(z.ravel()) * BINS, BINS - 1).astype(int), None, BINS)

    @property
    def means(self) -> Floats:
        return self._sums / self.size

    @property
    def variances(self) -> Floats:
        return self._squares / self.size - self.means**2

    @property
    def ess(self) -> Floats:
        return self.size**2 / self._inflation

    @property
    def rhat(self) -> float:
        """The mean over the batches."""
        return float(self._rhat / self.size)

    @property
    def mean_and_sd(self) -> tuple[float, float]:
        offset, square = self._raw / self.size
        with np.errstate(over="ignore", invalid="ignore"):
            return float(self._centre + offset), float(np.sqrt(max(square - offset**2, 0)))
