"""Is each die fair?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, whole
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
from pyanalysis.fairness.dice.alike import Alike
from pyanalysis.fairness.dice.collection import judge_together
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.dice.result import DiceResult
from pyanalysis.fairness.rule import RISK, Rule

PUBLISHED_DICE = ("foletta", "labby", "wolf-white", "wolf-red")


def dice(
    data: Source | None = None,
    *,
    sides: int | None = None,
    fair: Fair | None = None,
    tolerance: Number = options.DICE_TOLERANCE,
    planned: bool = False,
    face: Face | None = None,
    direction: str | None = None,
    picked_from: int | None = None,
    risk: Number = RISK,
    column: Names = None,
    by: Names = None,
    layout: str | None = None,
    sheet: str | None = None,
    seed: int = 0,
    details: bool = False,
) -> DiceResult:
    """Call each die `biased`, `fair` to within `tolerance`, or `undecided`.

    Each claim is wrong at most `risk` of the time, however often the data were looked at. Several dice also
    get one verdict, and all accusations share that risk. Without `data`, judge four published dice.

    Args:
        fair: Shares by name (a mapping, a Series, a file or `red=18,black=18,green=1`), ratios such as
            `9:3:3:1`, or dice such as `2d6`. By default, equal shares.
        tolerance: How far a fair face may be from its share, as a part of that share.
        planned: The number of rolls was fixed beforehand, so stronger one-look tests apply.
        face: A face that was suspected before the rolls.
        direction: `low` or `high`: how the die was suspected to roll, before the rolls. Only that is biased.
        picked_from: How many dice these were singled out from, after their results were seen.
        by: A column such as `brand`, whose groups of dice are compared. Without other names, each is one die.
        sides, column, layout, sheet: As for `pyanalysis.counts.read_dice`.
        seed: For the forecast of how many rolls `fair` would take. No verdict depends on it.
        details: Print the evidence and the other figures too.
    """
    allowed = options.chosen_tolerance(options.DICE_TOLERANCE if tolerance is None else tolerance)
    suspects, seed = options.chosen_picked_from(picked_from), whole(seed, "--seed", least=0)
    way, chance = options.chosen_direction(direction), options.chosen_risk(risk)
    shares = _fair_shares(data, fair, sides)

    def read(source: Source) -> Reading[Tally]:
        return read_dice(
            source,
            sides=sides,
            fair=shares,
            column=column,
            by=by,
            layout=layout,
            sheet=sheet,
            keep_apart=True,
        )

    if data is None:
        tallies = tuple(read(name).items[0] for name in PUBLISHED_DICE)
        reading, among = Reading(tallies, "the published rolls of Foletta's, Labby's and Wolf's dice"), 1
    else:
        reading = read(data)
        among = len(reading.items)
    if picked_from is not None and suspects < among:
        raise InputError(f"--picked-from {suspects} is fewer than the {among:,} dice in the data.")

    question = Rule(np.ones(0), allowed, planned, False, way, None, among, suspects, risk=chance)
    judged = _judged(reading.items, shares, question, face, seed)
    collection, judged = judge_together(judged) if len(judged) > 1 else (None, judged)
    summary = reading.summary + (f"; judged against {shares.label}" if shares else "")
    return DiceResult(judged, summary, seed, collection, details=details)


def _judged(
    tallies: Sequence[Tally], shares: FairShares | None, question: Rule, face: Face | None, seed: int
) -> tuple[Die, ...]:
    """`question` is the rule, but for what depends on a die's faces."""
    kinds: dict[tuple[tuple[Face, ...], bool], list[int]] = {}
    for place, tally in enumerate(tallies):
        kinds.setdefault((tally.faces, tally.sequence is None), []).append(place)
    found = {}
    for (faces, is_tally), places in kinds.items():
        own = np.array(shares.shares) if shares else np.full(len(faces), 1 / len(faces))
        never = {faces[position]: position for position in np.flatnonzero(own == 0).tolist()}
        kept, own = [tallies[place].without(never) for place in places], own[own > 0]
        # The numbers of a bare tally with unequal ratios only label kinds, such as kinds of pea.
        are_kinds = shares and not shares.faces and is_tally and np.ptp(own) > 0
        values = None if are_kinds else options.face_values(kept[0].faces)
        rule = replace(question, shares=own, values=values, suspect=options.position_of(face, kept[0].faces))
        alike = Alike(options.check_direction(rule), np.array([tally.counts for tally in kept], dtype=float))
        for row, place in enumerate(places):
            impossible = {name: tallies[place].counts[position] for name, position in never.items()}
            found[place] = Die(kept[row], rule, seed, alike=alike, row=row, impossible=impossible)
    return tuple(found[place] for place in range(len(tallies)))


def _fair_shares(data: Source | None, fair: Fair | None, sides: int | None) -> FairShares | None:
    if fair is None:
        fair = published_fair(data)
        if fair == "1/2":
            return None
        if fair and "/" in fair:
            raise InputError(f"{data} is a rate, whose fair value is {fair}: judge it with the rate command.")
    return None if fair is None else die_shares(fair, sides, allow_zero=True)
