"""What every exact answer offers: a joint `Posterior`, and a `Margin` for each of its parameters."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.reference.numerics import Floats, crossing

type Interval = tuple[float, float]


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

        def is_past(share_below: Floats) -> np.ndarray:
            left = self.logpdf(self.ppf(outside * share_below))
            right = self.logpdf(self.isf(outside * (1 - share_below)))
            return left >= right if peaked else left <= right

        share_below = 0.0 if is_past(np.zeros(1)) else crossing(is_past, 0.0, 1.0)
        return float(self.ppf(outside * share_below)), float(self.isf(outside * (1 - share_below)))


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
