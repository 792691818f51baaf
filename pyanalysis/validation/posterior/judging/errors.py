"""How far chance moves a quantity's totals: by our best estimate, and by two that a conviction needs."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri

from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.posterior.judging.totals import FINEST, RUNS, WHOLE_CHAINS, Totals
from pyanalysis.validation.posterior.scoring import regions
from pyanalysis.validation.posterior.scoring.scores import NULL_VARIANCES

EFFECTIVE_DRAWS_A_DEGREE = 10
"""A batch is long enough when it holds this many. An ESS is as sure as so many batches would be."""
NOISY_SCATTER = 0.05
"""The scatter of a few batches is noisy, so it counts at a lower bound that it falls short of this often."""
FEW_BATCHES, MANY_BATCHES = 8, 40
NOISY_CLUMPING = 1.5
"""The largest clumping among the wide regions overstates the true one by about this much."""


@dataclass(frozen=True, eq=False)
class Errors:
    totals: Totals
    times: Floats
    """Each score's draws for one effective draw."""
    degrees: float
    between_batches: float
    """The degrees of freedom of the scatter that overruled the autocorrelations. Infinite if none did."""
    shortfall: float = 1
    """A chain visits a region that it finds hard in rare, long spells, so a lack of draws there is cheap."""

    @classmethod
    def of(cls, totals: Totals, rarity: float) -> Errors:
        """From autocorrelation and ties, unless they give such a scatter under `rarity` of the time."""
        times, scatter, degrees = totals.times / totals.size, _scatter(totals), _degrees(totals)
        plain = scatter * (scatter > times * (chdtri(degrees, rarity) / degrees)[:, None])
        times = np.maximum(times, plain.max(axis=0))
        overruled = degrees[plain.max(axis=1).argmax()] if plain.any() else np.inf
        return cls(totals, times, totals.size / times.max() / EFFECTIVE_DRAWS_A_DEGREE, overruled)

    def cautious(self, slowest: float) -> Errors:
        """From batches that are long beside the run's `slowest` autocorrelation time, or from whole chains.

        A slow direction leaks into the other quantities, too faintly for their own ESS to show it.
        """
        scatter, degrees = _scatter(self.totals), _degrees(self.totals)
        # A random walk takes the square of a distance to cross it, so the slower a chain is, the more its
        # autocorrelation time understates the rare, long trips that it has not yet made.
        batches = self.totals.size / slowest
        batches = min(batches / EFFECTIVE_DRAWS_A_DEGREE, max(batches / slowest**2, FEW_BATCHES))
        cut = int(np.flatnonzero(degrees[: FINEST + 1] + 0.5 <= batches).max(initial=WHOLE_CHAINS))
        bounds = scatter * (degrees / chdtri(degrees, NOISY_SCATTER))[:, None]
        trusted = np.maximum(scatter[cut], self.slowest) if degrees[cut] < MANY_BATCHES else self.times
        return replace(
            self,
            times=np.vstack([self.times, trusted, bounds[degrees <= degrees[cut]]]).max(axis=0),
            degrees=min(max(degrees[cut], batches - 1), self.between_batches),
            shortfall=slowest,
        )

    def between_runs(self) -> Errors:
        """From independent runs, which holds whatever goes on within each."""
        times = np.maximum(self.times, _scatter(self.totals)[RUNS])
        return replace(self, times=times, degrees=_degrees(self.totals)[RUNS])

    @property
    def ess(self) -> Floats:
        return self.totals.size / self.times

    @property
    def slowest(self) -> float:
        """The longest that an autocorrelation time may be, of a score or of being in a wide region."""
        clumping = self._clumping[regions.ARE_WIDE].max() / NOISY_CLUMPING
        return float(max(self.times.max(), self.totals.echo / self.totals.size, clumping))

    @property
    def variances(self) -> Floats:
        """Of the scores' means."""
        return _variances(self.totals) / self.ess

    def region_sizes(self, is_short: np.ndarray) -> Floats:
        """The effective draws behind each region's share."""
        times = self.times.max() * np.where(is_short, self.shortfall, 1)
        return self.totals.size / np.maximum(self._clumping, times)

    @property
    def _clumping(self) -> Floats:
        return self.totals.clumps / np.maximum(regions.in_regions(self.totals.counts), 1)


def _variances(totals: Totals) -> Floats:
    # Too few far draws shrink the observed variance, and too many exceed the known: take the larger.
    return np.maximum(NULL_VARIANCES, totals.variances)


def _scatter(totals: Totals) -> Floats:
    """(cut, score), as autocorrelation times."""
    return totals.scatter / totals.size / _variances(totals)


def _degrees(totals: Totals) -> Floats:
    """Of each cut, by Satterthwaite's rule."""
    return totals.size**2 / totals.roughness
