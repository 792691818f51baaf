"""The Beta distribution, for shapes from 0.01 to 1e15."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincc, betainccinv, betaincinv, betaln, ndtr, xlog1py, xlogy

from pyanalysis.core.options import positive
from pyanalysis.reference.margin import Interval, Margin
from pyanalysis.reference.numerics import Floats, crossing, floats, log_dirichlet_height

# From here the saddle point is good to 1e-9, while SciPy's CDF slows down and, by 1e12, goes wrong.
LARGE_SHAPE = 1e5
SADDLE_TERMS = 20
FAR_TAIL = 1e-200  # SciPy's tails lose digits some way before they underflow
FRACTION_TERMS = 60  # so far out, the continued fraction settles in about ten


@dataclass(frozen=True)
class Beta(Margin):
    a: float
    b: float

    def __post_init__(self) -> None:
        for shape in ("a", "b"):
            object.__setattr__(self, shape, positive(getattr(self, shape), "A Beta distribution's shape"))

    def mean(self) -> float:
        return self.a / (self.a + self.b)

    def std(self) -> float:
        total = self.a + self.b
        return math.sqrt(self.a / total * self.b / total / (total + 1))

    def logpdf(self, x: ArrayLike) -> Floats:
        x = floats(x)
        at_ends = xlogy(self.a - 1, x) + xlog1py(self.b - 1, -x) - betaln(self.a, self.b)
        with np.errstate(divide="ignore", invalid="ignore"):
            inside = _log_height(self.a, self.b, x, 1 - x) - np.log(x) - np.log1p(-x)
        return np.select([(x < 0) | (x > 1), (x == 0) | (x == 1)], [-np.inf, at_ends], inside)[()]

    def cdf(self, x: ArrayLike) -> Floats:
        if min(self.a, self.b) >= LARGE_SHAPE:
            return ndtr(_normal_score(self.a, self.b, floats(x)))
        return betainc(self.a, self.b, np.clip(floats(x), 0, 1))

    def sf(self, x: ArrayLike) -> Floats:
        if min(self.a, self.b) >= LARGE_SHAPE:
            return ndtr(-_normal_score(self.a, self.b, floats(x)))
        return betaincc(self.a, self.b, np.clip(floats(x), 0, 1))

    def logcdf(self, x: ArrayLike) -> Floats:
        x = floats(x)
        return _log_tail(self.a, self.b, x, 1 - x, self.cdf(x), self.sf(x))

    def logsf(self, x: ArrayLike) -> Floats:
        x = floats(x)
        return _log_tail(self.b, self.a, 1 - x, x, self.sf(x), self.cdf(x))

    def ppf(self, q: ArrayLike) -> Floats:
        return self._quantile(floats(q), 1 - floats(q))

    def isf(self, q: ArrayLike) -> Floats:
        return self._quantile(1 - floats(q), floats(q))

    def hdi(self, level: float) -> list[Interval]:
        """Two intervals for a U shape. A flat density has no densest part, and gets the central one."""
        if self.a == self.b == 1:
            return [self.central_interval(level)]
        if self.a < 1 and self.b < 1:
            left, right = self._equally_dense(level, peaked=False)
            return [(0.0, left), (right, 1.0)]
        if self.a <= 1 <= self.b:
            return [(0.0, float(self.ppf(level)))]
        if self.b <= 1 <= self.a:
            return [(float(self.isf(level)), 1.0)]
        return super().hdi(level)

    def _quantile(self, below: Floats, above: Floats) -> Floats:
        """The point with these two tails. The smaller tail has the digits."""

        def is_past(x: Floats) -> np.ndarray:
            return np.where(below < above, self.cdf(x) >= below, self.sf(x) <= above)

        # SciPy's inverse is only a guess: for Beta(1000, 1e10) it is nowhere near.
        guess = np.where(below < above, betaincinv(self.a, self.b, below), betainccinv(self.a, self.b, above))
        slack = 1e-8 * np.minimum(self.std(), np.minimum(guess, 1 - guess)) + np.spacing(guess)
        bracketed = is_past(guess + slack) & ~is_past(guess - slack)
        settled = bracketed | ~(np.minimum(below, above) > 0)
        if settled.all():
            return guess[()]
        return np.where(settled, guess, crossing(is_past, 0.0, np.ones_like(guess)))[()]


def _normal_score(a: float, b: float, x: Floats) -> Floats:
    """The z with Φ(z) = P(Beta(a, b) ≤ x), by Barndorff-Nielsen's r*, whose error falls as shape^(−3/2)."""
    sd = math.sqrt(a * b / (a + b) ** 3)
    score = np.clip((x - a / (a + b)) / sd, -45, 45)  # both tails have underflowed by then
    # The deviance is score² (1 + score × bend). A series keeps the digits of `bend` near the mean.
    powers = np.arange(SADDLE_TERMS, 2, -1)
    terms = 2 * (a * (-sd * (a + b) / a) ** powers + b * (sd * (a + b) / b) ** powers) / powers
    score = np.where(score == 0, 1e-100, score)
    bend = np.polyval(terms, score)
    root = score * np.sqrt(1 + score * bend)
    return root - np.log1p(score * bend) / (2 * root)


def _log_height(a: float, b: float, x: Floats, rest: Floats) -> Floats:
    return log_dirichlet_height(np.array([a, b]), np.stack([x, rest], axis=-1))


def _log_tail(a: float, b: float, x: Floats, rest: Floats, below: Floats, above: Floats) -> Floats:
    """log P(Beta(a, b) ≤ x), given `rest` = 1 − x and both tails as doubles."""
    with np.errstate(divide="ignore"):
        result = np.where(below < 0.5, np.log(below), np.log1p(-above))
    far = (below < FAR_TAIL) & (x > 0)
    if far.any():
        result[far] = _log_height(a, b, x[far], rest[far]) - np.log(_fraction(a, b, x[far], rest[far]))
    return result[()]


def _fraction(a: float, b: float, x: Floats, rest: Floats) -> Floats:
    """The height over the lower tail: DiDonato and Morris's continued fraction, which suits large shapes."""
    gap = a * rest - b * x + 1
    tail = np.zeros_like(x)
    for m in range(FRACTION_TERMS, 0, -1):
        width = a + 2 * m - 1
        numerator = (a + m - 1) * (a + b + m - 1) * m * (b - m) * (x / width) ** 2
        denominator = m + m * (b - m) * x / width + (a + m) * (gap + m * (1 + rest)) / (width + 2)
        tail = numerator / (denominator + tail)
    return a * gap / (a + 1) + tail
