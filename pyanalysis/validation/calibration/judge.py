"""The verdict on a run's ranks, with the fits that gave none taken into account."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pyanalysis.core.verdicts import Verdict, verdict_of
from pyanalysis.core.words import counted, percent
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.rank_limits import ecdf_band
from pyanalysis.stats.rank_power import least_shift, least_width_error
from pyanalysis.stats.ranks import DRAWS, RANKS, Integers
from pyanalysis.validation.calibration.rank_tests import SHARES, TESTS, QuantityRanks
from pyanalysis.validation.wording import LEARNED_LIKELIHOOD

MOST_UNRELIABLE = 0.01
"""Of the fits, lost or poorly mixed. This many could double the count of the lowest or highest rank."""
COARSEST_SHIFT = 1.0
"""In sd. A run too small to catch this has shown nothing."""


@dataclass(frozen=True, eq=False)
class RankCheck:
    quantities: tuple[QuantityRanks, ...]
    """Empty if every fit was lost."""
    fits: int
    lost: int
    unmixed: int
    alpha: float

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        ranks: Integers,
        budget: float,
        *,
        lost: int = 0,
        unmixed: int = 0,
        **more: Any,
    ) -> Self:
        """`ranks` is (fit, quantity), without the lost fits."""
        alpha = budget / (len(names) * len(TESTS))
        quantities = [
            QuantityRanks(name, np.bincount(column, minlength=RANKS), alpha)
            for name, column in zip(names, ranks.T, strict=True)
        ]
        return cls(tuple(quantities) if len(ranks) else (), len(ranks), lost, unmixed, alpha, **more)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    @property
    def findings(self) -> list[str]:
        """Only what no ranks of the lost fits could explain, so that losing fits raises no false alarm."""
        return [str(quantity.finding) for quantity in self._suspects if quantity.failed_tests(self.lost)]

    @property
    def doubts_of_the_fits(self) -> list[str]:
        doubts = []
        total = self.fits + self.lost
        if self.lost + self.unmixed > MOST_UNRELIABLE * total:
            fates = {"were lost": self.lost, f"mixed poorly (an ESS under {DRAWS})": self.unmixed}
            told = " and ".join(f"{count:,} {fate}" for fate, count in fates.items() if count)
            doubts.append(
                f"of {counted(total, 'fit')}, {told}, "
                f"and the tests cannot be trusted with more than {percent(MOST_UNRELIABLE)} of such fits"
            )
        if self.fits and self.least_shift > COARSEST_SHIFT:
            doubts.append(
                f"{counted(self.fits, 'fit')} can miss a shift of {COARSEST_SHIFT:g} sd: raise --simulations"
            )
        return doubts

    @property
    def doubts(self) -> list[str]:
        return self.doubts_of_the_fits + [
            f"{quantity.finding}, unless the lost fits explain it"
            for quantity in self._suspects
            if not quantity.failed_tests(self.lost)
        ]

    def rows(self) -> dict[str, dict[str, Any]]:
        return {quantity.name: quantity.to_dict() for quantity in self.quantities}

    @property
    def least_shift(self) -> float:
        """A pass rules out a shift of this many sd."""
        return least_shift(self.fits, self.alpha) if self.fits else math.inf

    @property
    def least_width_error(self) -> float:
        """A pass rules out an sd off by this share."""
        return least_width_error(self.fits, self.alpha) if self.fits else math.inf

    @property
    def band(self) -> tuple[Floats, Floats]:
        """The lower and upper edge, at each of `SHARES`, that an `ecdf_difference` must keep between."""
        if not self.fits:
            return -SHARES, 1 - SHARES
        fewest, most = ecdf_band(self.fits, self.alpha)
        return fewest / self.fits - SHARES, most / self.fits - SHARES

    @property
    def _suspects(self) -> list[QuantityRanks]:
        """The worst first, but the user's own quantities, which say more, before the learned one."""
        failed = (quantity for quantity in self.quantities if quantity.fault)
        return sorted(failed, key=lambda quantity: (quantity.name == LEARNED_LIKELIHOOD, -quantity.surprise))
