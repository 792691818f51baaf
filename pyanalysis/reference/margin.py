"""What every exact answer offers: a joint `Posterior`, and a `Margin` for each of its parameters."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.reference.numerics import Floats

type Interval = tuple[float, float]

ZOOMS, ZOOM_POINTS = 9, 33  # together they split the tails to 3e-14


class Margin(Protocol):
    """One parameter's distribution, under SciPy's names. Subclass it to inherit the intervals."""

    has_exact_cdf: bool = True
    """False where the CDF comes from draws, and so has Monte Carlo error."""

    @abstractmethod
    def logpdf(self, x: ArrayLike) -> Floats: ...

    @abstractmethod
    def cdf(self, x: ArrayLike) -> Floats: ...

    @abstractmethod
    def sf(self, x: ArrayLike) -> Floats: ...

    @abstractmethod
    def ppf(self, q: ArrayLike) -> Floats: ...

    @abstractmethod
    def isf(self, q: ArrayLike) -> Floats: ...

    @abstractmethod
    def mean(self) -> float: ...

    @abstractmethod
    def std(self) -> float: ...

    def pdf(self, x: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(self.logpdf(x))

    def central_interval(self, level: float) -> Interval:
        tail = (1 - level) / 2
        return float(self.ppf(tail)), float(self.isf(tail))

    def hdi(self, level: float) -> list[Interval]:
        """The shortest set that holds `level`. This default is for a density with one peak."""
        low, high = self._equally_dense(1 - level, peaked=True)
        return [(low, high)]

    def _equally_dense(self, outside: float, *, peaked: bool) -> Interval:
        """Two points of equal density, one each side of a peak or a trough, with `outside` beyond them."""
        low, high = 0.0, outside
        for _ in range(ZOOMS):
            below = np.linspace(low, high, ZOOM_POINTS)
            lefts, rights = self.ppf(below), self.isf(outside - below)
            left, right = self.logpdf(lefts), self.logpdf(rights)
            is_past = left >= right if peaked else left <= right
            first = int(np.argmax(is_past)) if is_past.any() else ZOOM_POINTS - 1
            if first == 0:
                break
            low, high = below[first - 1], below[first]
        return float(lefts[first]), float(rights[first])


class Posterior(Protocol):
    @property
    def margins(self) -> Mapping[str, Margin]:
        """By Stan's flat names: `theta`, `theta[1]`, `sigma`."""

    @property
    def log_marginal(self) -> float:
        """Of the rolls in a given order, so with no multinomial coefficient."""

    @property
    def log_bf10(self) -> float:
        """The marginal likelihood over the likelihood at the fair shares."""

    def draw(self, rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        """Independent joint draws by variable, one a row."""
