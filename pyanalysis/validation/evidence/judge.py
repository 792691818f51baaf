"""Hold an estimated Bayes factor against the exact one."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from pyanalysis.backends.stan.sampling import Target
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import POWER, Verdict, verdict_of
from pyanalysis.core.words import from_log
from pyanalysis.models import Case
from pyanalysis.validation.evidence.marginal import LARGEST_ERROR, integrated
from pyanalysis.validation.evidence.savage_dickey import savage_dickey

EVIDENCE_SHARE = 0.1
"""Of a case's budget."""
DEGREES = 20
"""The standard error is an estimate too. This allows for one that is off by about a sixth."""
ARITHMETIC_ERROR = 1e-5
"""Stan's log density has this much rounding error at two billion rolls."""


@dataclass(frozen=True)
class EvidenceCheck:
    """All in natural logs of BF10."""

    estimate: float
    standard_error: float
    exact: float
    budget: float
    savage_dickey: float | None = None
    no_savage_dickey: str | None = None
    """Why the kernel density would mislead here."""

    @property
    def allowed(self) -> float:
        return -stdtrit(DEGREES, self.budget / 2) * self.standard_error + ARITHMETIC_ERROR

    @property
    def resolution(self) -> float:
        """The share by which a Bayes factor must be off for this check to catch it."""
        return math.expm1(min(self.allowed + ndtri(POWER) * self.standard_error, 700))

    @property
    def findings(self) -> tuple[str, ...]:
        error = self.estimate - self.exact
        if not math.isfinite(error):
            return (f"the log Bayes factor is {self.estimate}",)
        if not abs(error) > self.allowed:
            return ()
        return (
            f"the Bayes factor is {from_log(abs(error))} times too {'large' if error > 0 else 'small'} "
            f"(log BF10 {self.estimate:.4f} ± {self.standard_error:.4f}, exact {self.exact:.4f})",
        )

    @property
    def doubts(self) -> tuple[str, ...]:
        if self.standard_error <= LARGEST_ERROR:
            return ()
        return (f"the log Bayes factor's standard error is {self.standard_error:.2g}",)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    def to_dict(self) -> dict[str, Any]:
        derived = ("verdict", "findings", "doubts", "resolution")
        return {key: getattr(self, key) for key in derived} | asdict(self)


def check_evidence(case: Case, target: Target, seed: np.random.SeedSequence, budget: float) -> EvidenceCheck:
    found = integrated(target, stream(seed, 0))
    estimate, draws = found.estimate, found.draws
    log_bf10 = estimate.value - case.fair_log_likelihood
    check = EvidenceCheck(log_bf10, estimate.standard_error, case.posterior.log_bf10, budget)
    kernel, reason = savage_dickey(case, draws, np.random.default_rng(stream(seed, 1)))
    return replace(check, savage_dickey=kernel, no_savage_dickey=reason)
