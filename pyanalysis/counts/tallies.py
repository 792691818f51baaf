"""What the readers return: how often each outcome came up."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

type Face = int | str


@dataclass(frozen=True, eq=False)
class Tally:
    """One die. `faces` lists every face, those never seen included."""

    name: str
    faces: tuple[Face, ...]
    counts: tuple[int, ...]
    sequence: NDArray[np.integer] | None = None
    """The rolls in order, as positions in `faces`, where the order is known."""
    left_out: dict[str, int] = field(default_factory=dict)
    """Values that are not faces, and how often each stood in the data."""
    group: str = ""
    """Its value in the first column of --by, such as its brand."""
    could_group_by: str = ""
    """Without --by: a column, such as `brand`, that would sort the dice into groups."""

    @property
    def total(self) -> int:
        return sum(self.counts)

    def without(self, faces: Collection[Face]) -> "Tally":
        """The same die, with these faces and their rolls taken away."""
        if not faces:
            return self
        kept = np.array([face not in faces for face in self.faces])
        sequence = (
            None if self.sequence is None else (np.cumsum(kept) - 1)[self.sequence[kept[self.sequence]]]
        )
        faces, counts = (*compress(self.faces, kept),), (*compress(self.counts, kept),)
        return replace(self, faces=faces, counts=counts, sequence=sequence)


@dataclass(frozen=True, eq=False)
class Runs:
    """Successes in trials, as one or more runs."""

    name: str
    trials: tuple[int, ...]
    successes: tuple[int, ...]
    sequence: NDArray[np.integer] | None = None
    """Each trial in order, 1 for a success, where the order is known."""
    left_out: dict[str, int] = field(default_factory=dict)
    other_sequence: NDArray[np.integer] | None = None
    """For a pity system: another order that the log's times allow."""


@dataclass(frozen=True)
class Reading[T]:
    """What one source held."""

    items: tuple[T, ...]
    counted: str
    """Such as "1,000 rolls of a d6"."""
    notes: tuple[str, ...] = ()
    left_out: str = ""
    same_trials: bool = False
    """The items are columns of the same rows, so their evidence may not be multiplied."""

    @property
    def summary(self) -> str:
        """The line that tells the user what was read."""
        return "; ".join([self.counted, *self.notes]) + self.left_out
