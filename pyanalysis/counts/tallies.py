"""What the readers return: how often each outcome came up."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

type Face = int | str


@dataclass(frozen=True, eq=False)
class Tally:
    """One die. `faces` lists every face in ascending order, those never seen included."""

    name: str
    faces: tuple[Face, ...]
    counts: tuple[int, ...]
    sequence: NDArray[np.integer] | None = None
    """The rolls in order, as positions in `faces`, where the order is known."""
    left_out: dict[str, int] = field(default_factory=dict)
    """Values that are not faces, and how often each stood in the data."""

    @property
    def total(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True, eq=False)
class Runs:
    """Successes in trials, as one or more runs."""

    name: str
    trials: tuple[int, ...]
    successes: tuple[int, ...]
    sequence: NDArray[np.integer] | None = None
    """Each trial in order, 1 for a success, where the order is known."""
    left_out: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading[T]:
    """What one source held, and a line that tells the user so ("1,000 rolls of a d6")."""

    items: tuple[T, ...]
    summary: str
