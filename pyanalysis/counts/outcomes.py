"""Outcomes as the data gave them, before it is known which are faces or successes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.values import (
    PAIR_WORDS,
    PAIRS,
    Value,
    abbreviates,
    count_of,
    is_number,
    is_word,
    key,
    quoted,
    value_of,
)

UNNAMED = "die"


@dataclass(frozen=True, eq=False)
class Outcomes:
    name: str
    counts: dict[Value, int]
    codes: NDArray[np.integer] | None = None
    """Each outcome in order, as a position in `values`. None for a tally."""
    values: tuple[Value, ...] = ()
    labelled: bool = True
    """False for bare counts, whose faces 1, 2, ... are only their positions."""

    @classmethod
    def of_counts(cls, name: str, cells: Collection[object]) -> "Outcomes":
        if not 2 <= len(cells) <= MOST_FACES:
            raise InputError(
                f"A tally has one count a face, for 2 to {MOST_FACES:,} faces, such as 166,166,164. This one "
                f"has {len(cells):,}. Write successes in trials as 44/300; for rolls, pass --layout rolls."
            )
        return cls(name, cls.of_tally(name, enumerate(map(value_of, cells), start=1)).counts, labelled=False)

    @classmethod
    def of_tally(cls, name: str, rows: Iterable[tuple[Value, Value]]) -> "Outcomes":
        """From (face, count). A face that is listed twice gets the sum."""
        counts: dict[Value, int] = {}
        for face, count in rows:
            counts[face] = counts.get(face, 0) + count_of(count, f"The count of face {face}")
        return cls(name, counts)

    @classmethod
    def of_runs(cls, runs: Runs) -> "Outcomes":
        successes = sum(runs.successes)
        counts: dict[Value, int] = {"success": successes, "failure": sum(runs.trials) - successes}
        return cls(runs.name, counts, runs.sequence, ("failure", "success"))

    @property
    def subject(self) -> str:
        """What to call it at the start of a message."""
        return "The input" if self.name == UNNAMED else repr(self.name)

    @property
    def is_numeric(self) -> bool:
        """Whether the outcomes are numbers. If so, a word among them is a note or a slip."""
        numbers = sum(count + 1 for value, count in self.counts.items() if is_number(value))
        return numbers > 0 and numbers >= sum(n + 1 for value, n in self.counts.items() if is_word(value))

    def pair(self) -> tuple[str, str] | None:
        """(success, failure), spelled as in the data, if nearly all outcomes are such words as H and T."""
        words = {key(value): str(value) for value in self.counts if is_word(value)}
        weights = {word: self.counts[spelling] + 1 for word, spelling in words.items()}
        pair = max(PAIRS, key=lambda pair: sum(weights.get(word, 0) for word in pair))
        others = sum(self.counts[spelling] for word, spelling in words.items() if word not in pair)
        allowed = max(1, sum(weights.values()) // 20) if self.codes is not None else 0
        if self.is_numeric or words.keys().isdisjoint(pair) or others > allowed:
            return None
        success, failure = (words.get(word, word.upper() if len(word) == 1 else word) for word in pair)
        return success, failure

    def spelled_out(self, notes: list[str]) -> "Outcomes":
        """With `H` counted as `Heads`, where no other word could be meant."""
        words = [value for value in self.counts if is_word(value)]
        if self.is_numeric or len(words) > MOST_FACES:
            return self
        full: dict[Value, Value] = {}
        for short in (word for word in words if len(key(word)) == 1 or key(word) in PAIR_WORDS):
            longer = sorted((word for word in words if abbreviates(short, word)), key=lambda w: len(key(w)))
            if longer and all(abbreviates(word, longer[-1]) for word in longer[:-1]):
                full[short] = longer[-1]
                notes.append(f"{quoted([short])} counted as {quoted(longer[-1:])}")
        counts: dict[Value, int] = {}
        for value, count in self.counts.items():
            counts[full.get(value, value)] = counts.get(full.get(value, value), 0) + count
        return replace(self, counts=counts, values=tuple(full.get(value, value) for value in self.values))

    def sequence(self, positions: dict[Value, int]) -> NDArray[np.integer] | None:
        """The outcomes in order, each replaced by its position. Those without one are skipped."""
        if self.codes is None:
            return None
        small = np.int8 if max(positions.values(), default=0) < 128 else np.int16
        lookup = np.array([positions.get(value, -1) for value in self.values], dtype=small)
        sequence = lookup[self.codes]
        if any(count and value not in positions for value, count in self.counts.items()):
            sequence = sequence[sequence >= 0]
        return sequence

    def left_out(self, kept: Iterable[Value]) -> dict[str, int]:
        skipped = {None, *kept}
        return {str(value): n for value, n in self.counts.items() if n and value not in skipped}
