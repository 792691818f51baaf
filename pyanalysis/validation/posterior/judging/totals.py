"""Sums over one quantity's draws. Batches add up, so any number of them takes the same memory."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

import numpy as np

from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.diagnostics import effective_size, split_rhat
from pyanalysis.stats.mixing import batch_variances, echo_time
from pyanalysis.validation.chains import CHAINS
from pyanalysis.validation.posterior.scoring import regions
from pyanalysis.validation.posterior.scoring.scores import CLIP, LOCATION, NULL_VARIANCES, scores

RUNS, WHOLE_CHAINS, FINEST = 0, 1, 8
"""The cuts into batches: a live sampler's runs, whole chains, then their halves, quarters and so on."""
SPELLS = (4, 16, 64)
"""The last cuts are by time, through all chains at once, since chains may move together."""
CUTS = FINEST + 1 + len(SPELLS)
MOST_BATCHES = 256
REGION_BATCHES = 16
ECHO_OVER_SCATTER = 20


@dataclass(frozen=True, eq=False)
class Totals:
    """Whatever is an average over batches is held times its batch's size."""

    size: int
    batches: int
    raw: Floats
    """The values less their centre, and the squares of that."""
    sums: Floats
    squares: Floats
    counts: np.ndarray
    """In each of the regions' bins."""
    times: Floats
    """The scores' autocorrelation times."""
    echo: float
    """The longest that either may be."""
    scatter: Floats
    """(cut, score): the variance of the score's mean, times the size."""
    roughness: Floats
    """For each cut, the size squared over the degrees of freedom."""
    clumps: Floats
    """The variance of each region's count."""
    rhat: float

    @classmethod
    def of_independent(cls, values: Floats, z: Floats) -> Totals:
        """From centred values, and the same on the normal scale."""
        return cls._plain(values, scores(z), regions.bins_of(z.ravel()))

    @classmethod
    def of_chains(cls, values: Floats, z: Floats, copies: Floats | None) -> Totals:
        """Likewise, as (chain, draw). `copies` is how often each draw comes, if any is repeated."""
        (chains, length), size = z.shape, z.size
        scored, bins = scores(z), regions.bins_of(z.ravel())
        flat = scored.reshape(2, size)

        echoes = echo_time(flat)
        # Quasi-random draws echo too, but their batches agree far better than those of any walkers.
        believable = (
            1 + ECHO_OVER_SCATTER * batch_variances(flat, [min(REGION_BATCHES, size)])[0] / NULL_VARIANCES
        )
        times = np.maximum(size / effective_size(scored), np.minimum(echoes, believable))
        if np.mean(np.abs(z) >= CLIP) > 0.5:  # scores that are clipped flat would seem to mix perfectly
            times[LOCATION] = max(times[LOCATION], size / effective_size(np.nan_to_num(values)))
        block = np.arange(size) * REGION_BATCHES // size
        by_block = np.bincount(block * regions.BINS + bins, minlength=REGION_BATCHES * regions.BINS)
        clumps = REGION_BATCHES * regions.in_regions(by_block.reshape(REGION_BATCHES, -1)).var(axis=0, ddof=1)
        if copies is not None:
            squared = (flat - flat.mean(axis=1, keepdims=True)) ** 2 + 1e-12
            times = np.maximum(times, squared @ copies / squared.sum(axis=1))
            clumps = np.maximum(clumps, regions.in_regions(np.bincount(bins, copies, regions.BINS)))

        halvings = np.minimum(max(chains, 2) * 2 ** np.arange(FINEST), max(MOST_BATCHES, chains))
        along = [CHAINS, *np.minimum(halvings, size // 2)]
        across = list(np.minimum(SPELLS, length))
        scatter = [batch_variances(flat, along), chains * batch_variances(scored.mean(axis=1), across)]
        return replace(
            cls._plain(values, scored, bins),
            # A score that rarely changes can seem to mix better than the chain does.
            times=size * np.maximum(times, times[LOCATION]),
            echo=size * echoes.max(),
            scatter=size * np.concatenate(scatter),
            roughness=size**2 / (np.array([*along, *across]) - 1),
            clumps=clumps,
            rhat=size * float(np.fmax(*split_rhat(scored))),
        )

    @classmethod
    def _plain(cls, values: Floats, scored: Floats, bins: np.ndarray) -> Totals:
        size, flat = bins.size, scored.reshape(2, -1)
        with np.errstate(over="ignore", invalid="ignore"):
            raw = np.array([values.sum(), np.square(values).sum()])
        sums, squares = flat.sum(axis=1), np.einsum("sd,sd->s", flat, flat)
        counts, times = np.bincount(bins, minlength=regions.BINS), np.full(2, float(size))
        scatter, roughness = np.zeros((CUTS, 2)), np.full(CUTS, float(size))
        return cls(size, 1, raw, sums, squares, counts, times, size, scatter, roughness, np.zeros(1), size)

    def __add__(self, other: Totals) -> Totals:
        with np.errstate(over="ignore", invalid="ignore"):
            return Totals(*(getattr(self, it.name) + getattr(other, it.name) for it in fields(self)))

    def since(self, earlier: Totals) -> Totals:
        with np.errstate(invalid="ignore"):
            return Totals(*(getattr(self, it.name) - getattr(earlier, it.name) for it in fields(self)))

    @property
    def means(self) -> Floats:
        return self.sums / self.size

    @property
    def variances(self) -> Floats:
        return self.squares / self.size - self.means**2

    @property
    def shares(self) -> Floats:
        """Of the draws, in each region."""
        return regions.in_regions(self.counts) / self.size

    @property
    def cdf(self) -> Floats:
        """The draws' ECDF at the regions' edges."""
        return np.append(0, self.counts.cumsum()) / self.size

    def mean_and_sd(self, centre: float) -> tuple[float, float]:
        offset, square = self.raw / self.size
        with np.errstate(over="ignore", invalid="ignore"):
            return float(centre + offset), float(np.sqrt(max(square - offset**2, 0)))
