"""A chance whose mean and sd are exact, but whose shape is known only through independent draws."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from pyanalysis.reference.margin import Interval, Margin
from pyanalysis.reference.numerics import Floats, floats

BINS_PER_BANDWIDTH = 4
KERNEL_BINS = 5 * BINS_PER_BANDWIDTH
LOGIT_LIMIT = 1e-300, 1 - 2**-53


class SampledMargin(Margin):
    """Takes functions, so that neither the moments nor the draws are computed until they are needed."""

    has_exact_cdf = False

    def __init__(
        self, moments: Callable[[], tuple[float, float]], sorted_draws: Callable[[], Floats]
    ) -> None:
        self._moments, self._sorted_draws = moments, sorted_draws

    def mean(self) -> float:
        return self._moments()[0]

    def std(self) -> float:
        return self._moments()[1]

    def cdf(self, x: ArrayLike) -> Floats:
        return np.interp(floats(x), *self._knots())

    def sf(self, x: ArrayLike) -> Floats:
        return 1 - self.cdf(x)

    def ppf(self, q: ArrayLike) -> Floats:
        points, shares = self._knots()
        return np.interp(floats(q), shares, points, left=np.nan, right=np.nan)

    def isf(self, q: ArrayLike) -> Floats:
        return self.ppf(1 - floats(q))

    def logpdf(self, x: ArrayLike) -> Floats:
        x = floats(x)
        inside = np.clip(x, *LOGIT_LIMIT)
        density = np.interp(logit(inside), *self._logit_density, left=0, right=0) / (inside * (1 - inside))
        with np.errstate(divide="ignore"):
            return np.log(np.where((x <= 0) | (x >= 1), 0, density))

    def hdi(self, level: float) -> list[Interval]:
        """The shortest single interval that holds `level` of the draws."""
        draws = self._sorted_draws()
        span = min(math.ceil(level * draws.size), draws.size - 1)
        start = np.argmin(draws[span:] - draws[: draws.size - span])
        return [(float(draws[start]), float(draws[start + span]))]

    def _knots(self) -> tuple[Floats, Floats]:
        """On average, n draws cut (0, 1) into n + 1 pieces of equal chance."""
        points = np.concatenate([[0], self._sorted_draws(), [1]])
        return points, np.linspace(0, 1, points.size)

    @cached_property
    def _logit_density(self) -> tuple[Floats, Floats]:
        """A binned kernel density of the logit, which has no boundary for the kernel to spill over."""
        logits = logit(np.clip(self._sorted_draws(), *LOGIT_LIMIT))
        lower, upper = np.quantile(logits, [0.25, 0.75])
        bandwidth = 0.9 * min(logits.std(), (upper - lower) / 1.34) * logits.size**-0.2  # Silverman's rule
        width = bandwidth / BINS_PER_BANDWIDTH
        tally = np.bincount(np.rint((logits - logits[0]) / width).astype(int))
        kernel = np.exp(-((np.arange(-KERNEL_BINS, KERNEL_BINS + 1) / BINS_PER_BANDWIDTH) ** 2) / 2)
        density = np.convolve(tally, kernel / kernel.sum()) / (logits.size * width)
        return logits[0] + width * (np.arange(density.size) - KERNEL_BINS), density
