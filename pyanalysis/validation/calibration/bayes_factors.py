"""Do a model's Bayes factors give probabilities that come true as often as they say?"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, ndtri

from pyanalysis.core.verdicts import POWER, Verdict, verdict_of
from pyanalysis.core.words import counted
from pyanalysis.draws.rounding import Floats

if TYPE_CHECKING:
    from pyanalysis.models import Model
from pyanalysis.stats.rank_limits import central

SIZES = (4, 8, 16, 32)
"""Observations in a data set. Larger ones leave no doubt, and then any factor looks right."""
WANTED_DOUBT, LEAST_DOUBT = 100, 60
"""As Σ p(1 − p). Below the least, a factor of 2 could go unseen."""
MOST_TRIALS = 5000

type Trial = tuple[bool, float]
"""Whether the data came from the biased hypothesis, and their log BF10."""


def trials(model: Model[Any], sides: int | None, seed: np.random.SeedSequence) -> list[Trial]:
    """Data from either hypothesis by the toss of a coin, until there is enough doubt to test.

    The stopping rule sees only the data, never the truth, so it cannot bias the tests.
    """
    rng = np.random.default_rng(seed)
    found: list[Trial] = []
    doubt = 0.0
    while doubt < WANTED_DOUBT and len(found) < MOST_TRIALS:
        biased = bool(rng.integers(2))
        _, data = model.simulate(rng, size=SIZES[len(found) % len(SIZES)], sides=sides, fair=not biased)
        log_bf10 = float(model.posterior(data).log_bf10)
        found.append((biased, log_bf10))
        doubt += expit(log_bf10) * expit(-log_bf10)
    return found


@dataclass(frozen=True, eq=False)
class BayesFactorCheck:
    biased: NDArray[np.bool_]
    probabilities: Floats
    """Of the biased hypothesis, from even odds and the Bayes factor."""
    budget: float

    @classmethod
    def of(cls, found: list[Trial], budget: float) -> BayesFactorCheck:
        biased, log_bf10 = zip(*found, strict=True)
        return cls(np.array(biased), expit(log_bf10), budget)

    @property
    def doubt(self) -> float:
        return float(self.probabilities @ (1 - self.probabilities))

    @property
    def least_factor(self) -> float:
        """A pass rules out Bayes factors that are all off by this factor."""
        if not self.doubt > 1:
            return math.inf
        return math.exp((ndtri(POWER) - ndtri(self.budget / 4)) / math.sqrt(self.doubt))

    @cached_property
    def findings(self) -> list[str]:
        p = self.probabilities
        if np.isnan(p).any():
            return ["a Bayes factor is NaN"]
        findings = []
        if excess := self._excess(self.biased, p):
            way = "small" if excess > 0 else "large"
            findings.append(
                f"the Bayes factors are too {way}: they expect {p.sum():,.0f} of "
                f"{counted(len(p), 'data set')} to be biased, and {self.biased.sum():,} were"
            )
        right, sureness = self.biased == (p > 0.5), np.maximum(p, 1 - p)
        if excess := self._excess(right, sureness):
            way = "timid" if excess > 0 else "sure"
            findings.append(
                f"the Bayes factors are too {way}: they expect to favour the truth in {sureness.sum():,.0f} "
                f"of {counted(len(p), 'data set')}, and did in {right.sum():,}"
            )
        return findings

    @property
    def doubts(self) -> list[str]:
        if self.doubt >= LEAST_DOUBT:
            return []
        return ["even small data sets leave too little doubt to test the Bayes factors"]

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    def to_dict(self) -> dict[str, Any]:
        counts = {"data_sets": len(self.biased), "biased": self.biased.sum().item()}
        figures = {"expected": float(self.probabilities.sum()), "doubt": self.doubt}
        return {"verdict": self.verdict} | counts | figures | {"least_factor": self.least_factor}

    def _excess(self, happened: NDArray[np.bool_], chances: Floats) -> int:
        """How far the count of independent events lies outside its exact limits: 0 inside them."""
        of_each_count = np.ones(1)
        for chance in chances:
            of_each_count = np.convolve(of_each_count, (1 - chance, chance))
        count = int(happened.sum())
        return count - int(np.clip(count, *central(of_each_count, self.budget / 2)))
