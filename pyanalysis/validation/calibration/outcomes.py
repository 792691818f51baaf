"""What became of each simulation."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

NO_RANK = -1
FATES = {
    "ranked": "gave ranks",
    "unmixed": "gave ranks, but mixed poorly",
    "crashed": "crashed",
    "hung": "hung",
    "refused": "had data or true values that the model refuses",
    "undefined": "gave NaN",
}
LOST = ("crashed", "hung", "refused", "undefined")


@dataclass(frozen=True)
class Outcome:
    number: int
    """From 1."""
    digest: str
    """Of the true values and data, to tell whether the simulator still gives the same."""
    fate: str
    ranks: list[int] = field(default_factory=list)
    divergences: int = 0
    thin: int = 1
    reason: str = ""
    """Why the fit was lost."""
    constant: list[int] = field(default_factory=list)
    """The quantities that were the same at the truth and at every draw."""


@dataclass(frozen=True, eq=False)
class Outcomes:
    """A run's outcomes in a few bytes each. Row 0 is simulation 1."""

    ranks: NDArray[np.int8]
    """(simulation, quantity), with `NO_RANK` where the fit was lost."""
    fates: NDArray[np.object_]
    """One of `FATES`, or None until the simulation is done."""
    divergences: NDArray[np.int32]
    thin: NDArray[np.int8]
    reasons: dict[int, str]
    times_constant: NDArray[np.int64]
    """By quantity."""

    @classmethod
    def empty(cls, simulations: int, quantities: int) -> "Outcomes":
        ranks = np.full((simulations, quantities), NO_RANK, np.int8)
        fates = np.full(simulations, None, object)
        divergences, thin = np.zeros(simulations, np.int32), np.ones(simulations, np.int8)
        return cls(ranks, fates, divergences, thin, {}, np.zeros(quantities, np.int64))

    def __len__(self) -> int:
        return len(self.fates)

    def add(self, outcome: Outcome) -> None:
        row = outcome.number - 1
        self.fates[row] = next(fate for fate in FATES if fate == outcome.fate)  # shared, not a copy a row
        self.divergences[row], self.thin[row] = outcome.divergences, outcome.thin
        if outcome.fate in LOST:
            self.reasons[outcome.number] = outcome.reason
        else:
            self.reasons.pop(outcome.number, None)  # it hung, and was then given longer
            self.ranks[row] = outcome.ranks
            self.times_constant[outcome.constant] += 1

    def first(self, count: int) -> "Outcomes":
        reasons = {number: reason for number, reason in self.reasons.items() if number <= count}
        return Outcomes(
            self.ranks[:count],
            self.fates[:count],
            self.divergences[:count],
            self.thin[:count],
            reasons,
            self.times_constant,
        )

    def numbers(self, fate: str | None) -> list[int]:
        return (np.flatnonzero(self.fates == fate) + 1).tolist()

    @property
    def constant(self) -> NDArray[np.bool_]:
        """By quantity: whether it was the same in every simulation and every draw, so tests nothing."""
        ranked = len(self) - len(self.reasons)
        same = self.times_constant == ranked
        return same & (ranked > 1) & ~same.all()

    @property
    def divergent(self) -> list[int]:
        return (np.flatnonzero(self.divergences) + 1).tolist()

    @property
    def troubled(self) -> list[int]:
        """The fits that were lost, mixed poorly or diverged."""
        return (np.flatnonzero((self.fates != "ranked") | (self.divergences > 0)) + 1).tolist()
