"""What `dice` returns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pyanalysis.core.results import Description, versions
from pyanalysis.fairness.answer import Answer
from pyanalysis.fairness.dice.bag_words import describe_bag
from pyanalysis.fairness.dice.collection import Collection
from pyanalysis.fairness.dice.means import differences
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.dice.one_die_words import describe_die
from pyanalysis.fairness.rule import Verdict

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture


@dataclass(frozen=True, repr=False)
class DiceResult(Answer):
    dice: tuple[Die, ...]
    """In the order of the data."""
    summary: str
    """What was read."""
    seed: int
    collection: Collection | None = None
    """For several dice: the verdict on them all."""
    versions: dict[str, str] = field(default_factory=versions)

    @property
    def verdict(self) -> Verdict:
        return (self.collection or self.dice[0]).verdict

    @property
    def ranked(self) -> tuple[Die, ...]:
        """The most suspect first."""
        return tuple(sorted(self.dice, key=lambda die: die.rank))

    def describe(self) -> Description:
        if self.collection is None:
            return describe_die(self.dice[0], self.summary, self.details)
        return describe_bag(self.collection, self.ranked, self.summary, self.details)

    def to_dict(self) -> dict[str, Any]:
        dice = [die.to_dict(in_full=len(self.dice) == 1) for die in self.dice]
        if self.collection:
            others = differences(self.dice)
            dice = [
                row | {"group": die.data.group or None, "differs_from": [it.name for it in others[die]]}
                for row, die in zip(dice, self.dice, strict=True)
            ]
        return {
            "verdict": self.verdict,
            "collection": self.collection and self.collection.to_dict(),
            "dice": dice,
            "read": self.summary,
            **self.ranked[0].rule.settings(),
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        """One row a face for a single die, and one row a die, ranked, for several."""
        import pandas as pd

        if len(self.dice) > 1:
            others = differences(self.dice)
            return pd.DataFrame([_row(die, others[die]) for die in self.ranked]).set_index("name")
        (die,) = self.dice
        faces = die.faces_together
        columns = {"count": die.data.counts, "share": faces.seen, "fair": faces.fair}
        columns |= {
            "low": faces.intervals[:, 0],
            "high": faces.intervals[:, 1],
            "shrunken": die.shrunken_shares,
        }
        frame = pd.DataFrame(columns, index=pd.Index(die.data.faces, name="face"))
        if die.impossible:
            frame = pd.concat([frame, pd.DataFrame({"count": die.impossible, "fair": 0.0})]).rename_axis(
                "face"
            )
        return frame

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.fairness.dice.pictures import pictures

        return pictures(self)


def _row(die: Die, others: Sequence[Die]) -> dict[str, Any]:
    row = die.overview() | ({"group": die.data.group} if die.data.group else {})
    if mean := die.mean:
        row |= {"mean": mean.seen, "mean_fair": mean.fair, "mean_low": mean.interval[0]}
        row |= {"mean_high": mean.interval[1], "leans": mean.leans}
        row["differs_from"] = ", ".join(other.name for other in others)
    return row
