"""The three tests of one quantity's ranks: shift, width and shape."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyanalysis.core.words import percent
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.rank_limits import NORMAL_SCORES, SCORES, ecdf_band, sum_limits
from pyanalysis.stats.ranks import RANKS, Integers
from pyanalysis.validation.wording import LEARNED_LIKELIHOOD, LOG_LIKELIHOOD

TESTS = (*SCORES, "shape")
LEVELS = (50, 80, 90, 98)
"""Central intervals, in per cent, that end exactly between two ranks."""
SHARES = np.arange(1, RANKS + 1) / RANKS
"""The share of uniform ranks at or below each rank."""

_STANDARD_SCORES = NORMAL_SCORES / NORMAL_SCORES.std()


@dataclass(frozen=True, eq=False)
class QuantityRanks:
    name: str
    counts: Integers
    """How many fits gave each rank."""
    alpha: float
    """The chance that one test fails uniform ranks."""

    @property
    def fits(self) -> int:
        return int(self.counts.sum())

    @property
    def ecdf_difference(self) -> Floats:
        """At each of `SHARES`."""
        return self.counts.cumsum() / self.fits - SHARES

    @property
    def shift(self) -> float:
        """How far the draws lie above the truth, in their own sd. Ranks cannot show more than 2.6."""
        return float(-self.counts @ _STANDARD_SCORES / self.fits)

    @property
    def width(self) -> float:
        """The draws' sd over what it should be."""
        variance = self.counts @ (_STANDARD_SCORES + self.shift) ** 2 / self.fits
        return float(variance**-0.5) if np.count_nonzero(self.counts) > 1 else np.inf

    @property
    def coverage(self) -> dict[int, float]:
        """The share of central intervals that held the truth, at each of `LEVELS`."""
        tails = {level: (RANKS - level) // 2 for level in LEVELS}
        return {level: float(self.counts[tail:-tail].sum() / self.fits) for level, tail in tails.items()}

    def failed_tests(self, unknown: int = 0) -> list[str]:
        """The tests that fail whatever ranks `unknown` further fits might have had."""
        total = self.fits + unknown
        failed = []
        for test, scores in SCORES.items():
            low, high = sum_limits(test, total, self.alpha)
            known = self.counts @ scores
            if known + unknown * scores.max() < low or known + unknown * scores.min() > high:
                failed.append(test)
        fewest, most = ecdf_band(total, self.alpha)
        at_or_below = self.counts.cumsum()
        if (at_or_below + unknown < fewest).any() or (at_or_below > most).any():
            failed.append("shape")
        return failed

    @cached_property
    def fault(self) -> str | None:
        """`too high`, `too low`, `too narrow`, `too wide` or `wrong shape`, if any test fails."""
        failed = self.failed_tests()
        # A large shift also crowds the ranks at one end, which fails the test of width.
        if "shift" in failed and ("width" not in failed or abs(self.shift) >= 1 - min(self.width, 1)):
            return "too high" if self.shift > 0 else "too low"
        if "width" in failed:
            return (
                "too wide"
                if self.counts @ SCORES["width"] < self.fits * SCORES["width"].mean()
                else "too narrow"
            )
        return "wrong shape" if failed else None

    @property
    def surprise(self) -> float:
        """The largest standardised gap from uniform ranks, to put the worst quantity first."""
        gaps = [abs(self.counts @ s / self.fits - s.mean()) / s.std() for s in SCORES.values()]
        return float(max(*gaps, np.abs(self._standard_differences).max()) * self.fits**0.5)

    @property
    def subject(self) -> str:
        return f"the {self.name}" if self.name in (LOG_LIKELIHOOD, LEARNED_LIKELIHOOD) else self.name

    @property
    def finding(self) -> str | None:
        if self.fault == "too low" and self.name == LEARNED_LIKELIHOOD:
            return "the draws agree with the data less than the truth does, as when data are ignored"
        if self.fault in ("too high", "too low"):
            size = "over 2" if abs(self.shift) > 2 else f"about {abs(self.shift):.2g}"
            return f"the posterior of {self.subject} is shifted, {size} sd {self.fault}"
        if self.fault in ("too wide", "too narrow"):
            held = percent(self.coverage[90], 3)
            return (
                f"the posterior of {self.subject} is {self.fault}: {held} of its 90% intervals hold the truth"
            )
        return self.fault and self.wrong_shape

    @property
    def wrong_shape(self) -> str:
        worst = int(np.abs(self._standard_differences).argmax())
        share, seen = SHARES[worst], self.counts[: worst + 1].sum() / self.fits
        end, share, seen = ("lowest", share, seen) if share <= 0.5 else ("highest", 1 - share, 1 - seen)
        return (
            f"the posterior of {self.subject} has the wrong shape: the truth is in its {end} "
            f"{percent(share)} in {percent(seen)} of fits"
        )

    def to_dict(self) -> dict[str, Any]:
        coverage = {f"coverage_{level}": share for level, share in self.coverage.items()}
        return {"fault": self.fault, "shift": self.shift, "width": self.width} | coverage

    @property
    def _standard_differences(self) -> Floats:
        return self.ecdf_difference[:-1] / np.sqrt(SHARES * (1 - SHARES))[:-1]
