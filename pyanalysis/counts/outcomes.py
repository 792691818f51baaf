"""Outcomes as the data gave them, before it is known which are faces or successes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.values import Value, bare, count_of, is_number, is_word, key, pair_of, value_of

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
    group: str = ""
    could_group_by: str = ""

    @classmethod
    def of_counts(cls, name: str, cells: Collection[object]) -> "Outcomes":
        if not 2 <= len(cells) <= MOST_FACES:
            raise InputError(
                f"A tally has one count a face, for 2 to {MOST_FACES:,} faces, such as 166,166,164. This one "
                f"has {len(cells):,}. Write successes in trials as 44/300; for rolls, pass --layout rolls."
            )
        return cls.of_tally(name, enumerate(map(value_of, cells), start=1), labelled=False)

    @classmethod
    def of_tally(cls, name: str, rows: Iterable[tuple[Value, Value]], labelled: bool = True) -> "Outcomes":
        """From (face, count). A face that is listed twice gets the sum."""
        counts: dict[Value, int] = {}
        for face, count in rows:
            counts[face] = counts.get(face, 0) + count_of(count, f"The count of face {face}")
        return cls(name, counts, labelled=labelled)

    @property
    def subject(self) -> str:
        """What to call it at the start of a message."""
        return "The input" if self.name == UNNAMED else repr(self.name)

    @cached_property
    def known(self) -> dict[Value, int]:
        """Without blanks, and without such words as `Unknown`."""
        return {value: n for value, n in self.counts.items() if is_number(value) or is_word(value)}

    @property
    def whole(self) -> dict[int, int]:
        """A tally's zero names a face. A zero among rolls is only a value that another die showed."""
        return {v: n for v, n in self.counts.items() if isinstance(v, int) and (n or self.codes is None)}

    @cached_property
    def pair(self) -> tuple[Value, Value] | None:
        """(success, failure) as the data spell them, if all outcomes are such words as H and T."""
        if not (pair := pair_of(self.known)):
            return None
        success, failure = (next((v for w in ws for v in self.known if bare(v) == w), ws[0]) for ws in pair)
        return success, failure

    def with_one_spelling(self) -> "Outcomes":
        """`H` and `Heads` as one face, where the outcomes are all heads and tails, or the like."""
        if not self.pair:
            return self
        return self.renamed(dict(zip(self.known, self.spelled(list(self.known)), strict=True)))

    def renamed(self, same: Mapping[Value, Value]) -> "Outcomes":
        """Values that get one name become one outcome."""
        merged = Outcomes.of_tally(self.name, ((same.get(v, v), n) for v, n in self.counts.items()))
        return replace(self, counts=merged.counts, values=tuple(same.get(v, v) for v in self.values))

    def spelled(self, wanted: Sequence[Value]) -> list[Value]:
        """Each as the data spell it: `red` may be `Red` there, and `H` may be `Heads`."""
        spellings = {key(value): value for value in self.counts}
        sides = zip(pair_of(self.known) or (), self.pair or (), strict=True)
        in_pair = {word: value for words, value in sides for word in words}
        return [in_pair.get(bare(value), spellings.get(key(value), value)) for value in wanted]

    def sequence(self, positions: dict[Value, int]) -> NDArray[np.integer] | None:
        """The outcomes in order, each replaced by its position. Those without one are skipped."""
        if self.codes is None:
            return None
        small = np.int8 if max(positions.values(), default=0) < 128 else np.int16
        sequence = np.array([positions.get(value, -1) for value in self.values], dtype=small)[self.codes]
        has_others = any(count and value not in positions for value, count in self.counts.items())
        return sequence[sequence >= 0] if has_others else sequence

    def left_out(self, kept: Iterable[Value]) -> dict[str, int]:
        skipped = {None, *kept}
        return {str(value): n for value, n in self.counts.items() if n and value not in skipped}
