"""Is each die fair?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, whole
from pyanalysis.core.results import Description, versions
from pyanalysis.counts import (
    Face,
    Fair,
    FairShares,
    Reading,
    Source,
    Tally,
    die_shares,
    published_fair,
    read_dice,
)
from pyanalysis.counts.request import Names
from pyanalysis.fairness import options
from pyanalysis.fairness.dice.bag_words import describe_bag
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.dice.one_die_words import describe_die
from pyanalysis.fairness.rule import Rule
from pyanalysis.report.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture

PUBLISHED_DICE = ("foletta", "labby", "wolf-white", "wolf-red")


@dataclass(frozen=True, repr=False)
class DiceResult(Result):
    dice: tuple[Die, ...]
    """In the order of the data."""
    summary: str
    """What was read."""
    seed: int
    versions: dict[str, str] = field(default_factory=versions)

    @property
    def ranked(self) -> tuple[Die, ...]:
        """The most suspect first."""
        return tuple(sorted(self.dice, key=lambda die: die.rank))

    def describe(self) -> Description:
        if len(self.dice) == 1:
            return describe_die(self.dice[0], self.summary)
        return describe_bag(self.ranked, self.summary)

    def to_dict(self) -> dict[str, Any]:
        rule = self.dice[0].rule
        return {
            "dice": [die.to_dict(in_full=len(self.dice) == 1) for die in self.dice],
            "read": self.summary,
            **rule.settings(),
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        """One row a face for a single die, and one row a die, ranked, for several."""
        import pandas as pd

        if len(self.dice) > 1:
            return pd.DataFrame([die.overview() for die in self.ranked]).set_index("name")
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


def dice(
    data: Source | None = None,
    *,
    sides: int | None = None,
    fair: Fair | None = None,
    tolerance: Number = options.DICE_TOLERANCE,
    planned: bool = False,
    face: Face | None = None,
    picked_from: int | None = None,
    column: Names = None,
    by: Names = None,
    layout: str | None = None,
    sheet: str | None = None,
    seed: int = 0,
) -> DiceResult:
    """Call each die `biased`, `fair` to within `tolerance`, or `undecided`.

    Each claim is wrong at most 5% of the time, however often the data were looked at, and the risk of a
    false accusation is shared by all the dice in `data`. Without `data`, judge four published dice.

    Args:
        fair: Shares by name (a mapping, a Series, a file or `red=18,black=18,green=1`), ratios such as
            `9:3:3:1`, or dice such as `2d6`. By default, equal shares.
        tolerance: How far a fair face may be from its share, as a part of that share.
        planned: The number of rolls was fixed beforehand, so stronger one-look tests apply.
        face: A face that was suspected before the rolls.
        picked_from: How many dice these were singled out from, after their results were seen.
        sides, column, by, layout, sheet: As for `pyanalysis.counts.read_dice`.
        seed: For the forecast of how many rolls `fair` would take. No verdict depends on it.
    """
    allowed = options.chosen_tolerance(options.DICE_TOLERANCE if tolerance is None else tolerance)
    suspects, seed = options.chosen_picked_from(picked_from), whole(seed, "--seed", least=0)
    shares = _fair_shares(data, fair, sides)

    def read(source: Source) -> Reading[Tally]:
        return read_dice(source, sides=sides, fair=shares, column=column, by=by, layout=layout, sheet=sheet)

    if data is None:
        tallies = tuple(read(name).items[0] for name in PUBLISHED_DICE)
        reading, among = Reading(tallies, "the published rolls of Foletta's, Labby's and Wolf's dice"), 1
    else:
        reading = read(data)
        among = len(reading.items)
    if picked_from is not None and suspects < among:
        raise InputError(f"--picked-from {suspects} is fewer than the {among:,} dice in the data.")

    def judged(tally: Tally) -> Die:
        size = len(tally.faces)
        own = np.array(shares.shares) if shares else np.full(size, 1 / size)
        impossible = {
            face: n for face, n, share in zip(tally.faces, tally.counts, own, strict=True) if not share
        }
        tally, own = tally.without(impossible), own[own > 0]
        suspect = options.position_of(face, tally.faces)
        rule = Rule(own, allowed, planned, suspect=suspect, among=among, picked_from=suspects)
        is_bare_tally = bool(shares and not shares.faces and tally.sequence is None and np.ptp(own) > 0)
        is_unsorted = all(isinstance(face, int) for face in tally.faces) and tally.faces != tuple(
            sorted(tally.faces)
        )
        return Die(tally, rule, seed, is_bare_tally or is_unsorted, impossible)

    summary = reading.summary + (f"; judged against {shares.label}" if shares else "")
    return DiceResult(tuple(map(judged, reading.items)), summary, seed)


def _fair_shares(data: Source | None, fair: Fair | None, sides: int | None) -> FairShares | None:
    if fair is None:
        fair = published_fair(data)
        if fair == "1/2":
            return None
        if fair and "/" in fair:
            raise InputError(f"{data} is a rate, whose fair value is {fair}: judge it with the rate command.")
    return None if fair is None else die_shares(fair, sides, allow_zero=True)
