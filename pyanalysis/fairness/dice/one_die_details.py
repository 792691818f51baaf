"""What --details and the report add for one die."""

import numpy as np

from pyanalysis.core.results import Block, Table
from pyanalysis.core.words import counted, percent, to_precision
from pyanalysis.fairness import wording
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.play import Chances, MeanRoll, target_chances
from pyanalysis.fairness.wording import at_most, how_often, sure

MOST_TARGETS = 25
MORE_ROLLS = 4


def details_of(die: Die) -> list[Block]:
    blocks: list[Block] = [_evidence(die), _bound(die), _faces(die), _key_to_faces(die), _standout(die)]
    if die.mean and die.targets:
        seen, fair, could_be = mean_cells(die.mean)
        blocks.append(
            f"The average roll was {seen} where a fair die's is {fair}. In the long run it could "
            f"be {could_be}."
        )
        blocks.append(_targets(die, die.targets))
    if die.order:
        streak_of = f"{die.part} {die.data.faces[die.order.streak_position]}"
        blocks.append(wording.order_finding(die.order, die.rule, streak_of, "roll"))
    return blocks


def mean_cells(mean: MeanRoll) -> list[str]:
    """What was seen, what is fair and what the truth could be."""
    low, high = mean.interval
    # A wide interval must not round away the half of a fair 10.5.
    seen, *ends = (to_precision(x, min(10 * (high - low), 10)) for x in (mean.seen, low, high))
    decimals = max(2, len(seen.partition(".")[2]))
    return [seen.replace("nan", "–"), f"{round(mean.fair, decimals) + 0.0:.12g}", " to ".join(ends)]


def face_cells(chances: Chances, i: int) -> list[str]:
    return wording.estimate_cells(chances.seen[i], chances.fair[i], chances.intervals[i])


def _evidence(die: Die) -> str:
    rule = die.rule
    sentences = [wording.evidence(rule, die.log_evidence, die.p_value, f"a fair {die.thing}")]
    if rule.direction:
        sentences.append(f"Only rolling {rule.direction} counts as biased.")
    if rule.suspect is not None:
        sentences.append(
            f"Half of that risk goes to {die.part} {die.data.faces[rule.suspect]}, which you named, "
            f"and half to the {die.thing} as a whole."
        )
    if die.verdict == "fair":
        sentences.append(
            f"A {die.thing} outside the tolerance is called fair at most {percent(rule.risk)} of the time."
        )
    return " ".join(sentences)


def _bound(die: Die) -> str:
    subject = "Whatever number you need to roll or beat, your" if die.is_numbered else f"Each {die.part}'s"
    text = f"{subject} chance is within {at_most(100 * die.bound)} percentage points of a fair {die.thing}'s."
    return f"{text} {_what_more_rolls_buy(die)}" if die.verdict == "undecided" else text


def _what_more_rolls_buy(die: Die) -> str:
    rule, rolls = die.rule, MORE_ROLLS * die.rolls
    # A fair die's gaps from its shares grow only as the square root of the rolls.
    counts = rolls * rule.shares + (die.counts - die.rolls * rule.shares) * np.sqrt(MORE_ROLLS)
    chances = (
        target_chances(rule, counts)
        if die.is_numbered
        else Chances.of(rule, counts, rolls, rule.shares, rule.fair_risk)
    )
    more, bound = wording.more_data(rule, rolls, "roll"), at_most(100 * chances.gaps.max())
    return f"If the {die.thing} is fair, {more} would narrow that to about {bound} points."


def _faces(die: Die) -> Table:
    together = die.faces_together
    columns, rows = [die.part.capitalize(), "Count", "Seen", "If fair", "Could really be"], []
    for i, (face, count) in enumerate(zip(die.data.faces, die.data.counts, strict=True)):
        rows.append([str(face), f"{count:,}", *face_cells(together, i)])
    if die.softmax:
        columns.append("Best guess")
        for row, guess, interval in zip(rows, die.shrunken_shares, together.intervals, strict=True):
            row.append(wording.share_text(guess, np.ptp(interval)))
    if die.within_tolerance:
        columns += ["On its own", "Tolerance"]
        for row, alone, band in zip(rows, die.faces_alone.intervals, die.bands, strict=True):
            row += [wording.span(alone), wording.span(band)]
    return Table("", columns, rows)


def _key_to_faces(die: Die) -> str:
    sentences = [f'"Could really be" holds for all {die.part}s together, with {sure(die.rule)} confidence.']
    if die.softmax:
        sentences.append('"Best guess" is the softmax estimate, which discounts what luck can explain.')
    if die.within_tolerance:
        sentences.append(
            'The tolerance is judged by "On its own", because a wrong call needs the worst '
            f"{die.part}'s own interval to miss."
        )
    return " ".join(sentences)


def _standout(die: Die) -> str:
    standout = die.standout
    face, count = die.data.faces[standout.position], die.data.counts[standout.position]
    name, some = f"{die.part.capitalize()} {face}", f"A fair {die.thing} has some {die.part} that"
    expected = die.rolls * die.rule.shares[standout.position]
    seen = f"came up {counted(count, 'time')} where {expected:,.{0 if expected >= 10 else 1}f} are expected"
    # A small chance beside any verdict but biased would seem to contradict it.
    chance = standout.either_way_chance if die.rule.suspect is None else standout.named_chance
    puzzling = chance <= die.rule.risk and die.verdict != "biased" and not die.rule.planned
    caveat = " Such figures hold only for a number of rolls fixed beforehand." if puzzling else ""
    if die.rule.suspect is not None:
        return (
            f"{name}, named beforehand, {seen}. On a fair {die.thing} it is that {standout.direction} "
            f"{how_often(standout.named_chance)}.{caveat}"
        )
    if standout.either_way_chance < 1e-6:
        return f"{name} stands out most: it {seen}. {some} extreme {how_often(0)}."
    return (
        f"{name} stands out most: it {seen}. {some} {standout.direction} "
        f"{how_often(standout.some_chance)}, and some {die.part} that extreme either way "
        f"{how_often(standout.either_way_chance)}. One named before the rolls (--face) "
        f"is that {standout.direction} {how_often(standout.named_chance)}.{caveat}"
    )


def _targets(die: Die, targets: Chances) -> Table:
    rows = [[f"{face}+", *face_cells(targets, i)] for i, face in enumerate(die.data.faces[1:])]
    step = -(-len(rows) // MOST_TARGETS)
    which = "each number" if step == 1 else "some numbers (--json has all)"
    title = f"The chance to roll {which} or higher, with a {sure(die.rule)} interval for each on its own:"
    return Table(title, ["Target", "Seen", "If fair", "Could really be"], rows[step - 1 :: step])
