"""Hornbeck's factor, from "Did Dream Cheat? A Bayesian Analysis of a Bernoulli Process".

F is the posterior after perfectly average luck, and T is a ceiling just above its peak. The fair hypothesis
is F, and the cheating one is (T − F)/(T − 1). With I the integral of F times the real posterior,

    fair : cheat = (T − 1)·I / (T − I)

Both hypotheses depend on the number of trials, so this is no e-value, and no verdict rests on it.
"""

from dataclasses import dataclass
from functools import cached_property

import mpmath
import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.fairness.priors import strength_prior
from pyanalysis.reference.beta import Beta
from pyanalysis.reference.numerics import Floats

STRENGTH = 4.0
OFFSET = 0.5
DIGITS = 60  # log-gammas of the largest shapes have 30 digits before the point


@dataclass(frozen=True)
class Hornbeck:
    """His two hypotheses for a number of trials. T is F's peak plus `offset`/`trials`."""

    trials: int
    rate: float
    prior: Beta
    offset: float = OFFSET

    @classmethod
    def at_strength(
        cls, trials: int, rate: float, strength: float = STRENGTH, offset: float = OFFSET
    ) -> "Hornbeck":
        return cls(trials, rate, strength_prior(strength, rate), offset)

    @cached_property
    def fair(self) -> Beta:
        return Beta(self.prior.a + self.rate * self.trials, self.prior.b + (1 - self.rate) * self.trials)

    @property
    def is_defined(self) -> bool:
        """It takes a trial, and a finite peak that rises above the flat density."""
        return self.trials > 0 and min(self.fair.a, self.fair.b) >= 1 and self._ceiling > 1

    def fair_density(self, theta: ArrayLike) -> Floats:
        return self.fair.pdf(theta)

    def cheat_density(self, theta: ArrayLike) -> Floats:
        ceiling = float(self._ceiling) if self.is_defined else np.nan
        return (ceiling - self.fair.pdf(theta)) / (ceiling - 1)

    def log_factor(self, successes: int) -> float | None:
        """The log of fair ÷ cheat, or None where it is undefined."""
        if not self.is_defined:
            return None
        with mpmath.workdps(DIGITS):
            a, b = mpmath.mpf(self.fair.a), mpmath.mpf(self.fair.b)
            real_a = mpmath.mpf(self.prior.a) + successes
            real_b = mpmath.mpf(self.prior.b) + (self.trials - successes)
            log_overlap = (
                _log_beta(a + real_a - 1, b + real_b - 1) - _log_beta(a, b) - _log_beta(real_a, real_b)
            )
            odds = (self._ceiling - 1) / (self._ceiling - mpmath.exp(log_overlap))
            return float(mpmath.log(odds) + log_overlap)

    @cached_property
    def _ceiling(self) -> mpmath.mpf:
        with mpmath.workdps(DIGITS):
            a, b = mpmath.mpf(self.fair.a), mpmath.mpf(self.fair.b)
            mode = (a - 1) / (a + b - 2) if a + b > 2 else mpmath.mpf(0.5)
            peak = mode ** (a - 1) * (1 - mode) ** (b - 1) * mpmath.exp(-_log_beta(a, b))
            return peak + mpmath.mpf(self.offset) / self.trials


def _log_beta(a: mpmath.mpf, b: mpmath.mpf) -> mpmath.mpf:
    return mpmath.loggamma(a) + mpmath.loggamma(b) - mpmath.loggamma(a + b)
