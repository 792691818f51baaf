"""The four tests of one quantity."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from pyanalysis.core.verdicts import POWER
from pyanalysis.core.words import percent, to_precision
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.posterior import scores
from pyanalysis.validation.posterior.ledger import Ledger
from pyanalysis.validation.posterior.scale import Scale
from pyanalysis.validation.posterior.scores import LOCATION, LOWER_TAIL, SPREAD, TESTS, UPPER_TAIL
from pyanalysis.validation.wording import LOG_LIKELIHOOD

EFFECTIVE_DRAWS_A_DEGREE = 10
"""The ESS is itself an estimate. A Student t with ESS/10 degrees of freedom allows for that."""


@dataclass(frozen=True, eq=False)
class QuantityCheck:
    """The arrays hold one entry for each of `TESTS`."""

    name: str
    mean: float
    sd: float
    exact_mean: float
    exact_sd: float
    rhat: float
    ess: Floats
    errors: Floats
    """Each score's mean, less what it should be."""
    standard_errors: Floats
    degrees: Floats
    alphas: Floats
    """The error rate of each test."""
    histogram: np.ndarray = field(repr=False)
    """Counts of the draws' exact CDF values, in equal bins."""
    scale: Scale = field(repr=False)
    """The exact CDF."""

    @classmethod
    def of(cls, name: str, ledger: Ledger, budget: float) -> "QuantityCheck":
        totals, baseline = ledger.totals[name], ledger.baselines.get(name)
        # Too few far draws shrink the observed variance and too many exceed the known: take the larger.
        variance = np.maximum(scores.NULL_VARIANCES, totals.variances) / totals.ess
        expected, ess = scores.NULL_MEANS, totals.ess
        if baseline:
            variance = variance + scores.NULL_VARIANCES / baseline.ess
            expected, ess = baseline.means, np.minimum(ess, baseline.ess)
            exact = baseline.mean_and_sd
        else:
            exact = float(ledger.reference.exact[name].mean()), float(ledger.reference.exact[name].std())
        return cls(
            name,
            *totals.mean_and_sd,
            *exact,
            totals.rhat,
            totals.ess,
            totals.means - expected,
            np.sqrt(variance),
            ess / EFFECTIVE_DRAWS_A_DEGREE,
            budget * scores.SHARES,
            totals.histogram,
            ledger.scales[name],
        )

    @property
    def t(self) -> Floats:
        return self.errors / self.standard_errors

    @property
    def p_values(self) -> Floats:
        return 2 * stdtr(self.degrees, -np.abs(self.t))

    @property
    def shift(self) -> float:
        """In sd, on the normal scale."""
        return float(self.errors[LOCATION] / scores.LOCATION_SLOPE)

    @property
    def width(self) -> float:
        """The draws' sd over the exact sd, on the normal scale."""
        change = (self.errors[SPREAD] - self.errors[LOCATION] ** 2) / scores.SPREAD_SLOPE
        return float(np.sqrt(max(1 + change, 0)))

    @property
    def limits(self) -> Floats:
        """The |t| past which each test fails."""
        return -stdtrit(self.degrees, self.alphas / 2)

    @property
    def resolution(self) -> float:
        """The least shift in sd, and share of the sd, that the tests would each catch."""
        reach = (ndtri(POWER) + self.limits) * self.standard_errors
        # Too wide is the harder side: the score's own scatter grows with the variance.
        lost = reach[SPREAD] / scores.SPREAD_SLOPE
        widening = (1 - lost) ** -0.5 - 1 if lost < 1 else np.inf
        return float(max(reach[LOCATION] / scores.LOCATION_SLOPE, widening))

    @property
    def finding(self) -> str | None:
        """What is wrong, if any test fails."""
        failed = self.p_values < self.alphas
        if not failed.any():
            return None
        # A shift also moves the spread and the tails, and a wrong width moves the tails.
        if failed[LOCATION] and (not failed[SPREAD] or abs(self.shift) >= abs(self.width - 1)):
            return self._shifted()
        test = SPREAD if failed[SPREAD] else min(LOWER_TAIL, UPPER_TAIL, key=lambda i: self.p_values[i])
        if test == SPREAD:
            ours, exact = (to_precision(sd, self.exact_sd / 10) for sd in (self.sd, self.exact_sd))
            # Far from 1, the clipped score understates the width.
            change = (self.width if self.width < 1.3 else max(self.width, self.sd / self.exact_sd)) - 1
            way = "wide" if change > 0 else "narrow"
            return f"{self._subject} is {percent(abs(change))} too {way} (sd {ours}, exact {exact})"
        share = percent(max(scores.TAIL + self.errors[test], 0), 3)
        way = "heavy" if self.errors[test] > 0 else "light"
        return f"the {TESTS[test]} of {self._subject} is too {way}: it holds {share} of the draws, not 5%"

    def to_dict(self) -> dict[str, Any]:
        fields = ("mean", "sd", "exact_mean", "exact_sd", "shift", "width", "rhat")
        tests = {f"t_{test.replace(' ', '_')}": t for test, t in zip(TESTS, self.t, strict=True)}
        ess = self.ess[LOCATION]
        return {key: getattr(self, key) for key in fields} | {"ess": ess, "mcse": self.sd / ess**0.5} | tests

    @property
    def _subject(self) -> str:
        return f"the {self.name}" if self.name == LOG_LIKELIHOOD else self.name

    def _shifted(self) -> str:
        size = abs(self.shift)
        if size > 1.5 and 0 < self.exact_sd < np.inf:  # the clipped score understates it
            size = max(size, abs(self.mean - self.exact_mean) / self.exact_sd)
        ours, exact = (to_precision(mean, self.exact_sd) for mean in (self.mean, self.exact_mean))
        way = "high" if self.shift > 0 else "low"
        amount = to_precision(size, 10 * size)
        return f"{self._subject} is {amount} sd too {way} (mean {ours}, exact {exact})"
