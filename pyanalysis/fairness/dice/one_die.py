"""One die under one rule: its faces, what they mean in play, and the face that stands out."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import Face, Tally
from pyanalysis.fairness.dice.alike import Alike
from pyanalysis.fairness.dice.spread import Spread
from pyanalysis.fairness.history import History, history_of_rolls
from pyanalysis.fairness.judged_counts import Judged
from pyanalysis.fairness.mixture import Direction, log_mean
from pyanalysis.fairness.play import Chances, MeanRoll
from pyanalysis.fairness.standout import Standout, standout
from pyanalysis.reference.numerics import Floats

if TYPE_CHECKING:
    from pyanalysis.reference.softmax import SoftmaxPosterior


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Die(Judged[Tally]):
    alike: Alike
    row: int
    """Its place among the dice that are alike."""
    impossible: dict[Face, int] = field(default_factory=dict)
    """How often each face with a share of 0 came up. `data` and every estimate are of the other faces."""
    spread: Spread | None = None
    """That of the dice which it came with."""

    @property
    def sightings(self) -> dict[Face, int]:
        """Of faces that a fair die never shows. One is proof."""
        return {face: count for face, count in self.impossible.items() if count}

    @cached_property
    def log_bf10(self) -> float:
        return math.inf if self.sightings else float(self.alike.log_bf10[self.row])

    @cached_property
    def log_evidence(self) -> float:
        return math.inf if self.sightings else float(self.alike.log_evidence[self.row])

    @cached_property
    def p_value(self) -> float | None:
        if not self.rule.planned:
            return None
        return 0.0 if self.sightings else float(self.alike.p_value[self.row])

    @cached_property
    def within_tolerance(self) -> bool:
        return not self.sightings and bool(self.alike.within_tolerance[self.row])

    @property
    def rolls(self) -> int:
        return self.data.total

    @cached_property
    def counts(self) -> Floats:
        return self.alike.counts[self.row]

    @cached_property
    def sequence(self) -> np.ndarray | None:
        return self.data.sequence

    @cached_property
    def faces_together(self) -> Chances:
        """Each face's share, with intervals that hold for all faces at once."""
        return self.alike.faces_together.of_die(self.row)

    @cached_property
    def faces_alone(self) -> Chances:
        """The narrower intervals that `fair` uses: each holds for its own face."""
        return self.alike.faces_alone.of_die(self.row)

    @property
    def bands(self) -> Floats:
        """Each face's tolerance, as [low, high]."""
        return np.array([self.rule.band(share) for share in self.rule.shares])

    @property
    def is_numbered(self) -> bool:
        return self.rule.values is not None

    @property
    def thing(self) -> str:
        """What to call it. Named outcomes, such as loot, come from a table."""
        if self.is_numbered:
            return "die"
        return "coin" if self.rule.shares.tolist() == [0.5, 0.5] else "table"

    @property
    def part(self) -> str:
        return "outcome" if self.thing == "table" else "face"

    @cached_property
    def targets(self) -> Chances | None:
        """The chance to roll each face or higher, from the second face up."""
        return self.alike.targets.of_die(self.row) if self.is_numbered else None

    @cached_property
    def mean(self) -> MeanRoll | None:
        """In a bag, the intervals hold for all the dice together."""
        if (values := self.rule.values) is None:
            return None
        seen = float(self.counts @ values / self.rolls) if self.rolls else math.nan
        low, high = self.alike.mean_intervals[self.row].tolist()
        return MeanRoll(seen, float(self.rule.shares @ values), (low, high))

    @property
    def leans(self) -> Direction | None:
        """`low` or `high`, if that is what most of the evidence against it says."""
        if not (self.mean and self.rolls) or self.alike.lean_factors is None:
            return None
        way: Direction = "low" if self.mean.seen < self.mean.fair else "high"
        if self.rule.direction:
            return way if way == self.rule.direction else None
        return way if log_mean(self.alike.lean_factors[self.row]) > max(0, self.log_bf10) else None

    @property
    def bound(self) -> float:
        """No target number's chance is further than this from fair. Without numbers, no face's is."""
        return float((self.targets or self.faces_alone).gaps.max())

    @property
    def relative_bound(self) -> float:
        """No face is further from its share than this part of it: the least tolerance that it meets."""
        return float((self.faces_alone.gaps / self.rule.shares).max())

    @cached_property
    def standout(self) -> Standout:
        """For the face that was named beforehand, or else the oddest."""
        return standout(self.counts, self.rule.shares, self.rule.suspect)

    @cached_property
    def softmax(self) -> SoftmaxPosterior | None:
        """The hierarchical model's posterior, with σ and its prior. None past that model's size limits."""
        from pyanalysis.reference.softmax import SoftmaxPosterior

        try:
            return SoftmaxPosterior(self.counts, shares=self.rule.shares)
        except InputError:
            return None

    @cached_property
    def shrunken_shares(self) -> Floats:
        """The softmax model's estimates, or NaN where it has none. In a bag, they borrow from the others."""
        if self.spread:
            return self.spread.best_guess(self.counts, self.rule.shares)
        return self.softmax.theta_means() if self.softmax else np.full(self.counts.size, np.nan)

    def history(self) -> History | None:
        """The evidence as the rolls came in, where their order is known."""
        return None if self.sequence is None else history_of_rolls(self.rule, self.sequence)

    def overview(self) -> dict[str, Any]:
        return super().overview() | {"rolls": self.rolls + sum(self.impossible.values()), "bound": self.bound}

    def to_dict(self, *, in_full: bool) -> dict[str, Any]:
        faces = self.data.faces
        brief: dict[str, Any] = self.overview() | {
            "counts": dict(zip(faces, self.data.counts, strict=True)) | self.impossible,
            "left_out": self.data.left_out,
            "faces": [
                {"face": face, **row, "shrunken": guess}
                for face, row, guess in zip(
                    faces, self.faces_together.rows(), self.shrunken_shares.tolist(), strict=True
                )
            ],
            "mean": self.mean and asdict(self.mean) | {"leans": self.mean.leans},
            "order": self.order and self.order.to_dict(),
        }
        if not in_full:
            return brief
        for row, alone in zip(brief["faces"], self.faces_alone.intervals, strict=True):
            row["interval_alone"] = alone
        targets = self.targets
        return brief | {
            "relative_bound": self.relative_bound,
            "standout": {"face": faces[self.standout.position]} | asdict(self.standout),
            "targets": targets
            and [{"target": face} | row for face, row in zip(faces[1:], targets.rows(), strict=True)],
            "rolls_for_fair": self.rolls_for_fair if self.verdict == "undecided" else None,
        }
