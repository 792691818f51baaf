"""The verdict with `--tolerance`: is each quantity's error shown to be within it, or shown to be beyond?"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from pyanalysis.core.verdicts import POWER
from pyanalysis.core.words import percent, rounded_up
from pyanalysis.stats.rank_errors import leaves_envelope, shift_and_width
from pyanalysis.stats.ranks import Floats
from pyanalysis.validation.calibration.judge import MOST_UNRELIABLE, RankCheck
from pyanalysis.validation.calibration.rank_tests import QuantityRanks

LARGEST_READABLE = 2.0
"""Of a shift in sd. Beyond it, nearly every rank is the same."""


@dataclass(frozen=True, eq=False)
class QuantityError:
    ranks: QuantityRanks
    shift: float
    width: float
    standard_errors: Floats

    @classmethod
    def of(cls, ranks: QuantityRanks) -> "QuantityError":
        (shift, width), standard_errors = shift_and_width(ranks.counts)
        return cls(ranks, float(shift), float(width), standard_errors)

    @property
    def sizes(self) -> Floats:
        """The shift in sd, and the share by which the sd is off."""
        return np.abs([self.shift, self.width - 1])

    @property
    def at_most(self) -> float:
        """The larger size, with 95% confidence. A pass needs every bound, so they need no correction."""
        return float(np.max(self.sizes + ndtri(POWER) * self.standard_errors))

    @property
    def at_least(self) -> float:
        """The larger size, at the error rate of one test."""
        return float(np.max(self.sizes + ndtri(self.ranks.alpha / 2) * self.standard_errors))

    @property
    def in_words(self) -> str:
        shift, off = self.sizes
        if shift >= off:
            size = f"over {LARGEST_READABLE:g}" if shift > LARGEST_READABLE else f"{shift:.2g}"
            return f"{self.ranks.subject} is {size} sd too {'high' if self.shift > 0 else 'low'}"
        return (
            f"the sd of {self.ranks.subject} is {percent(off)} too {'large' if self.width > 1 else 'small'}"
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class ToleranceCheck(RankCheck):
    tolerance: float

    @cached_property
    def errors(self) -> list[QuantityError]:
        return list(map(QuantityError.of, self.quantities))

    @property
    def largest(self) -> QuantityError:
        return max(self.errors, key=lambda error: error.sizes.max())

    @property
    def at_most(self) -> float:
        return max((error.at_most for error in self.errors), default=math.inf)

    @property
    def findings(self) -> list[str]:
        beyond = [error for error in self.errors if self.standing(error) == "beyond"]
        return [self._finding(error) for error in sorted(beyond, key=lambda error: -error.at_least)]

    @property
    def doubts(self) -> list[str]:
        doubts = self.doubts_of_the_fits
        unsure = [error for error in self.errors if self.standing(error) == "unsure"]
        if unsure and not self.findings:
            worst = max(unsure, key=lambda error: error.at_most)
            size = (
                f"as large as {rounded_up(worst.at_most):g}"
                if worst.at_most < LARGEST_READABLE
                else "any size"
            )
            doubts.append(
                f"the error in {worst.ranks.subject} could be {size}, and the tolerance is "
                f"{self.tolerance:g}: raise --simulations to tell"
            )
        return doubts

    def standing(self, error: QuantityError) -> str:
        """`within`, `beyond` or `unsure`. Beyond needs a failure of the exact tests too."""
        ranks = error.ranks
        if ranks.failed_tests(self.lost):
            is_whole = self.lost <= MOST_UNRELIABLE * self.fits
            if is_whole and error.at_least > self.tolerance:
                return "beyond"
            if leaves_envelope(ranks.counts, self.lost, self.tolerance, self.alpha):
                return "beyond"
        return "within" if error.at_most <= self.tolerance else "unsure"

    def rows(self) -> dict[str, dict[str, Any]]:
        return {
            error.ranks.name: error.ranks.to_dict()
            | {"shift": error.shift, "width": error.width, "at_most": error.at_most}
            | {"tolerance": self.standing(error)}
            for error in self.errors
        }

    def _finding(self, error: QuantityError) -> str:
        if error.sizes.max() <= self.tolerance:
            return f"{error.ranks.wrong_shape}, which no error within the tolerance could give"
        held = percent(error.ranks.coverage[90], 3)
        return (
            f"{error.in_words}, beyond the tolerance of {self.tolerance:g}, and {held} of its 90% intervals "
            "hold the truth"
        )
