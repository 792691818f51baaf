"""What the changes prove, and what they could have proved."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from pyanalysis.core.verdicts import POWER
from pyanalysis.core.words import percent, to_precision
from pyanalysis.reference.numerics import Floats
from pyanalysis.validation.battery.kernels import bets
from pyanalysis.validation.battery.kernels.changes import CUTS, LOCATION, RANGES, SHARES, SPREAD, Changes
from pyanalysis.validation.battery.kernels.quantities import COORDINATES, LOG_DENSITY, Quantities


@dataclass(frozen=True, eq=False)
class Evidence:
    quantities: Quantities
    changes: Changes
    log_bar: float
    """A right kernel's wealth ever reaches the bar with a probability of 1 over it, at most."""

    @cached_property
    def log_wealth(self) -> float:
        return float(np.logaddexp.reduce(self._log_wealths, axis=None))

    @cached_property
    def plainest(self) -> tuple[int, int]:
        """The quantity and the test that won the most."""
        quantity, test = np.unravel_index(self._log_wealths.argmax(), self._log_wealths.shape)
        return int(quantity), int(test)

    @property
    def resolution(self) -> float:
        """The δ at which a kernel for the density to the power 1 ± δ would be caught."""
        return float(self._least_tilts[LOG_DENSITY] / self.quantities.widths[LOG_DENSITY])

    @property
    def least_shift(self) -> float:
        """The same for a kernel whose draws would settle this many sd off, in the hardest coordinate."""
        return float(self._least_tilts[COORDINATES].max())

    def finding(self) -> str:
        (quantity, test), changes = self.plainest, self.changes
        # A shift or a wrong width is simpler to say than a share, so it comes first if it is proved too.
        test = next((it for it in (LOCATION, SPREAD) if self._log_wealths[quantity, it] > self.log_bar), test)
        start, change = (totals[quantity, test] / changes.chains for totals in (changes.starts, changes.sums))
        name, width = self.quantities.names[quantity], self.quantities.widths[quantity]
        if test == LOCATION:
            return f"the steps {'raise' if change > 0 else 'lower'} {name} by {abs(change):.2g} sd"
        if test == SPREAD:
            way, size = "widen" if change > 0 else "narrow", abs(np.sqrt(1 + change / start) - 1)
            return f"the steps {way} {name} by {percent(size)}"
        cut = to_precision(self.quantities.centres[quantity] + width * CUTS[test - SPREAD - 1], 10 * width)
        side, before, after = ("below", start, start + change)
        if start > 0.5:
            side, before, after = "above", 1 - before, 1 - after
        ends, starts = percent(after, 3), percent(before, 3)
        return f"{name} is {side} {cut} in {ends} of the chains' ends, and in {starts} of their starts"

    @cached_property
    def _log_shares(self) -> Floats:
        return np.log(np.outer(self.quantities.shares, SHARES))

    @cached_property
    def _log_wealths(self) -> Floats:
        return self._log_shares + bets.log_wealth(
            self.changes.sums / RANGES, self.changes.squares / RANGES**2
        )

    @cached_property
    def _least_tilts(self) -> Floats:
        """A kernel for the density times exp(δf) raises f by about δ × half its mean square change."""
        squares, span = self.changes.squares[:, LOCATION], RANGES[LOCATION]
        enough = span * bets.winning_sum(squares / span**2, self.log_bar - self._log_shares[:, LOCATION])
        with np.errstate(divide="ignore"):
            return 2 * (enough + ndtri(POWER) * np.sqrt(squares)) / squares
