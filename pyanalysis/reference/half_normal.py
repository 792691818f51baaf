"""The half-normal distribution: the softmax model's prior for σ."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erf, erfc, erfcinv, erfinv

from pyanalysis.reference.margin import Margin
from pyanalysis.reference.numerics import Floats, floats


@dataclass(frozen=True)
class HalfNormal(Margin):
    scale: float

    def mean(self) -> float:
        return self.scale * math.sqrt(2 / math.pi)

    def std(self) -> float:
        return self.scale * math.sqrt(1 - 2 / math.pi)

    def logpdf(self, x: ArrayLike) -> Floats:
        z = floats(x) / self.scale
        return np.where(z < 0, -np.inf, math.log(math.sqrt(2 / math.pi) / self.scale) - z**2 / 2)[()]

    def cdf(self, x: ArrayLike) -> Floats:
        return erf(np.maximum(x, 0) / (self.scale * math.sqrt(2)))

    def sf(self, x: ArrayLike) -> Floats:
        return erfc(np.maximum(x, 0) / (self.scale * math.sqrt(2)))

    def ppf(self, q: ArrayLike) -> Floats:
        return self.scale * math.sqrt(2) * erfinv(q)

    def isf(self, q: ArrayLike) -> Floats:
        return self.scale * math.sqrt(2) * erfcinv(q)
