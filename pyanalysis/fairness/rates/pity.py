"""A pity system: the chance of a success rises with the pulls since the last one, up to a guarantee."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import kl_div

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import proportion, whole
from pyanalysis.fairness.mixture import Direction, log_mean, log_sum
from pyanalysis.reference.numerics import Floats

MOST_PULLS = 100_000
SHIFTS = np.geomspace(0.03, 3, 15)  # of the log odds
TILTS = np.geomspace(0.01, 2, 15)  # of the mean wait, in standard deviations


class Stretch(NamedTuple):
    is_ramp: bool
    successes: int
    pulls: int
    expected: float


@dataclass(frozen=True, eq=False)
class Pity:
    """A wait is the pulls from one success to the next, counting the one that succeeds."""

    base: float
    guarantee: int
    ramp: tuple[int, float] | None
    """The first pull whose chance is raised, and how much each pull from there adds."""

    @cached_property
    def chances(self) -> Floats:
        """For each pull of a wait. The last is 1."""
        start, step = self.ramp or (1, 0.0)
        chances = self.base + step * np.maximum(np.arange(1, self.guarantee + 1) - start + 1, 0)
        return np.append(chances[:-1], 1.0)

    @cached_property
    def wait_chances(self) -> Floats:
        return self.chances * np.cumprod(np.append(1, 1 - self.chances[:-1]))

    @cached_property
    def lengths(self) -> Floats:
        return np.arange(1.0, self.guarantee + 1)

    @property
    def mean_wait(self) -> float:
        return float(self.wait_chances @ self.lengths)

    def log_evidence(self, waits: np.ndarray, since: int, direction: Direction | None) -> float:
        """From whole waits within the guarantee, and the pulls `since` the last success.

        The likelihood ratio is averaged over shifts of the log odds: of all pulls, of those at the base
        chance alone, and of those on the ramp alone.
        """
        chances, hits, pulls = self._by_pull(waits, since)
        shifts = np.concatenate([sign * SHIFTS for sign in _signs(direction)])
        by_pull = np.outer(shifts, hits) - pulls * np.log1p(np.outer(np.expm1(shifts), chances))
        base, ramp = by_pull[:, chances == self.base].sum(axis=1), by_pull[:, chances > self.base].sum(axis=1)
        return float(log_mean(np.concatenate([base + ramp, base, ramp]) if self.ramp else base))

    def oddest_stretch(self, waits: np.ndarray, since: int) -> Stretch:
        """Of the pulls at the base chance and those on the ramp, the ones that fit worse."""
        chances, hits, pulls = self._by_pull(waits, since)
        parts = {False: chances == self.base, True: chances > self.base}
        stretches = [
            Stretch(
                is_ramp, int(hits[part].sum()), int(pulls[part].sum()), float(pulls[part] @ chances[part])
            )
            for is_ramp, part in parts.items()
        ]
        return max(stretches, key=lambda it: kl_div(it.successes, it.expected))

    def _by_pull(self, waits: np.ndarray, since: int) -> tuple[Floats, np.ndarray, np.ndarray]:
        """The chance, the successes and the pulls at each place in a wait. The guarantee proves nothing."""
        hits = np.bincount(waits - 1, minlength=self.guarantee)
        pulls = np.cumsum(hits[::-1])[::-1] + (self.lengths <= since)
        return self.chances[:-1], hits[:-1], pulls[:-1]

    def log_evidence_of_totals(self, successes: int, pulls: int, direction: Direction | None) -> float:
        """A lower bound on bets on each wait's length, whatever the waits were.

        One more wait than there were successes outlasts the pulls. All waits but the first, which may have
        begun before the log, fit inside them.
        """
        scale = math.sqrt(self.wait_chances @ (self.lengths - self.mean_wait) ** 2)
        log_chances = np.log(np.maximum(self.wait_chances, 1e-300))
        factors = []
        for sign in _signs(direction):
            tilts = -sign * TILTS / scale
            waits, length = (successes + 1, pulls + 1) if sign < 0 else (max(0, successes - 1), pulls)
            cost = log_sum(log_chances + np.outer(tilts, self.lengths))
            factors.append(tilts * length * (waits > 0) - waits * cost)
        return float(log_mean(np.concatenate(factors)))

    def to_dict(self) -> dict[str, Any]:
        ramp = self.ramp and {"start": self.ramp[0], "step": self.ramp[1]}
        return {"base": self.base, "guarantee": self.guarantee, "ramp": ramp, "mean_wait": self.mean_wait}


def chosen_pity(base: float, guarantee: int | None, ramp: str | tuple[int, float] | None) -> Pity | None:
    if guarantee is None and ramp is None:
        return None
    last = math.inf if guarantee is None else whole(guarantee, "--guarantee", least=2, most=MOST_PULLS)
    if ramp is None:
        return Pity(base, int(last), None)
    parts = ramp if isinstance(ramp, tuple | list) else str(ramp).split(":")
    if len(parts) != 2 or not str(parts[0]).strip().isdecimal():
        raise InputError(
            f"--ramp must be a pull and what each pull from there adds, as in 74:6%, not {ramp!r}."
        )
    start, step = int(parts[0]), proportion(parts[1], "The step of --ramp")
    if not 2 <= start <= last:
        raise InputError(f"--ramp must start from pull 2 to the guarantee, not at {start:,}.")
    last = min(last, start - 1 + math.ceil((1 - base) / step - 1e-9))
    if last > MOST_PULLS:
        raise InputError(f"--ramp must reach certainty by pull {MOST_PULLS:,}. Give --guarantee too.")
    return Pity(base, int(last), (start, step))


def _signs(direction: Direction | None) -> list[int]:
    """−1 for a rate that is too low, and 1 for one too high."""
    return [sign for way, sign in (("low", -1), ("high", 1)) if direction in (None, way)]
