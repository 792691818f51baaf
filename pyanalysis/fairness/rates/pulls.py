"""One log of pulls under a pity system. Its rule's fair rate is the overall one, with pity counted in."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyanalysis.fairness import bets
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rates.pity import Pity, Stretch
from pyanalysis.reference.margin import Interval

NO_POSTERIOR = (
    "prior",
    "posterior",
    "hdi",
    "chance_below_fair",
    "log_bf10_under_prior",
    "chance_in_band",
    "sensitivity",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Pulls(Drops):
    pity: Pity

    @cached_property
    def waits(self) -> np.ndarray | None:
        """Up to each success. None where the log has only totals."""
        if self.data.sequence is not None:
            return np.diff(np.flatnonzero(self.data.sequence), prepend=-1)
        *earlier, last = self.data.successes
        is_a_run_each = bool(earlier) and set(earlier) == {1} and last <= 1
        return np.array(self.data.trials[: self.successes]) if is_a_run_each else None

    @cached_property
    def overdue(self) -> int:
        """How many waits went past the guarantee. From totals, at least this many."""
        if self.waits is None:
            return int(self.trials >= (self.successes + 1) * self.pity.guarantee)
        return int((self.waits > self.pity.guarantee).sum()) + (self._since >= self.pity.guarantee)

    @property
    def longest_wait(self) -> int | None:
        """Counting one that is not over."""
        return None if self.waits is None else max(self._since, int(self.waits.max(initial=0)))

    @cached_property
    def oddest_stretch(self) -> Stretch | None:
        return None if self.waits is None else self.pity.oddest_stretch(self._whole_waits, self._open_wait)

    @cached_property
    def log_bf10(self) -> float:
        return self._log_evidence(two_sided=True)

    @cached_property
    def log_evidence(self) -> float:
        return self._log_evidence(two_sided=False)

    @cached_property
    def within_tolerance(self) -> bool:
        (low, high), (least, most) = self.interval_alone, self.rule.band(self.fair)
        return self.rule.tolerance is not None and not self.overdue and least <= low and high <= most

    @property
    def is_rare_luck(self) -> bool:
        """The binomial does not apply."""
        return False

    @cached_property
    def order(self) -> None:
        """Pulls are meant to depend on each other."""

    @cached_property
    def log_hornbeck_factor(self) -> None:
        """It is for a constant rate."""

    def history(self) -> None:
        return None

    def interval_at(self, risk: float) -> Interval:
        """From bets on the mean wait. They assume the guarantee, and nothing about the chances before it."""
        most = self.pity.guarantee
        if self.overdue:
            return 0.0, 1.0
        if self.waits is None:
            # Of all waits with the same total, those at the two extremes pay a bettor least.
            lengths, whole = np.array([1.0, most]), max(0, self.successes - 1)
            totals = np.clip([self.trials - 2 * most + 1, self.trials - 1], whole, whole * most)
            shortest, longest = (np.array([whole - n, n]) for n in (totals - whole) / (most - 1))
        else:
            lengths, shortest = np.unique(self._whole_waits.astype(float), return_counts=True)
            longest = shortest
        least_wait = 1 + bets.least_mean(shortest, lengths - 1, risk / 2)
        most_wait = most - bets.least_mean(longest, most - lengths, risk / 2)
        return 1 / most_wait, 1 / least_wait

    def to_dict(self, *, in_full: bool) -> dict[str, Any]:
        pity = self.pity.to_dict() | {"overdue": self.overdue, "longest_wait": self.longest_wait}
        return super().to_dict(in_full=False) | dict.fromkeys(NO_POSTERIOR * in_full) | {"pity": pity}

    @property
    def _since(self) -> int:
        return 0 if self.waits is None else self.trials - int(self.waits.sum())

    @property
    def _open_wait(self) -> int:
        """Before the first success, its length is unknown."""
        return self._since * (self.successes > 0)

    @property
    def _whole_waits(self) -> np.ndarray:
        """A log of single pulls may start in the middle of a wait."""
        assert self.waits is not None
        return self.waits if self.data.sequence is None else self.waits[1:]

    def _log_evidence(self, two_sided: bool) -> float:
        direction = None if two_sided else self.rule.direction
        if self.overdue:
            return math.inf
        if self.waits is None:
            return self.pity.log_evidence_of_totals(self.successes, self.trials, direction)
        return self.pity.log_evidence(self._whole_waits, self._open_wait, direction)
