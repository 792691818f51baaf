"""One die in words and tables."""

import numpy as np

from pyanalysis.core.results import Description, Table
from pyanalysis.core.words import counted, percent, to_precision
from pyanalysis.counts import Face
from pyanalysis.fairness import wording
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.play import Chances, target_chances
from pyanalysis.fairness.rule import RISK
from pyanalysis.fairness.wording import SURE, about, at_most, how_often

MOST_TARGETS = 25
MORE_ROLLS = 4


def describe_die(die: Die, summary: str) -> Description:
    if die.sightings:
        proof = "A fair die never shows such a face, so one sighting is proof, unless the log is wrong."
        return Description(f"Biased: {sightings(die)}.", [f"Read {summary}.", proof])
    if not die.rolls:
        return Description(
            "Undecided: there are no rolls to judge.", [f"Read {summary}.", _what_fair_takes(die)]
        )
    blocks: list[str | Table] = [f"Read {summary}.", _evidence(die)]
    if die.verdict == "undecided":
        blocks.append(f"{_what_more_rolls_buy(die)} {_what_fair_takes(die)}")
    blocks += [_faces(die), _key_to_faces(die), _standout(die)]
    if die.mean and die.targets:
        low, high = die.mean.interval
        # A wide interval must not round away the half of a fair 10.5.
        seen, *ends = (to_precision(x, min(10 * (high - low), 10)) for x in (die.mean.seen, low, high))
        decimals = max(2, len(seen.partition(".")[2]))
        fair = f"{round(die.mean.fair, decimals) + 0.0:.12g}"
        blocks.append(
            f"In play, the mean roll was {seen} where a fair die's is {fair}. "
            f"In the long run it could be {' to '.join(ends)}."
        )
        blocks.append(_targets(die, die.targets))
    if die.order:
        blocks.append(
            wording.order_finding(die.order, f"face {die.data.faces[die.order.streak_position]}", "roll")
        )
    return Description(_headline(die), blocks)


def sightings(die: Die) -> str:
    seen = (f"face {face} came up {counted(n, 'time')}" for face, n in die.sightings.items())
    return f"{' and '.join(seen)}, with a share of 0"


def leanings(die: Die) -> list[tuple[Face, float, float]]:
    """The faces furthest above and below their shares, the clearer first, as (face, seen, fair)."""
    seen, fair = die.faces_together.seen, die.rule.shares
    scores = (seen - fair) / np.sqrt(fair * np.maximum(1 - fair, fair.min()))
    extremes = sorted(
        {scores.argmax(), scores.argmin()}, key=lambda i: (-round(abs(float(scores[i])), 9), -scores[i])
    )
    # When one face is loaded the others all give way a little, and none of them deserves naming.
    clear = [i for i in extremes if abs(scores[i]) >= abs(scores[extremes[0]]) / 2]
    return [(die.data.faces[i], seen[i], fair[i]) for i in clear[: fair.size - 1]]


def _headline(die: Die) -> str:
    rolls = counted(die.rolls, "roll")
    if die.verdict == "fair":
        return f"{wording.within(die.rule).capitalize()}: {rolls} put every face that close to its share."
    if die.verdict == "undecided":
        sign = wording.sign_of_bias(die.log_evidence, die.p_value)
        return f"Undecided after {rolls}: {sign}; {_ruled_out(die)}."
    ways = " and ".join(f"face {face} {wording.came_up(seen, fair)}" for face, seen, fair in leanings(die))
    if die.within_tolerance:
        return (
            f"Biased, but only slightly: over {rolls}, {ways}. "
            f"No face is off by more than {at_most(100 * die.relative_bound)}% of its share."
        )
    return f"Biased: over {rolls}, {ways}."


def _ruled_out(die: Die) -> str:
    subject = "target number" if die.is_numbered else "face"
    return f"no {subject}'s chance is off by more than {at_most(100 * die.bound)} percentage points"


def _evidence(die: Die) -> str:
    sentences = [wording.evidence(die.rule, die.log_evidence, die.p_value, "a fair die")]
    if die.rule.suspect is not None:
        sentences.append(
            f"Half of that risk goes to face {die.data.faces[die.rule.suspect]}, which you named, "
            "and half to the die as a whole."
        )
    if die.verdict == "fair":
        sentences.append(f"A die outside the tolerance is called fair at most {percent(RISK)} of the time.")
    if die.verdict != "undecided":
        sentences.append(f"{_ruled_out(die).capitalize()}.")
    return " ".join(sentences)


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
    return f"If the die is fair, {more} would narrow that bound to about {bound} points."


def _what_fair_takes(die: Die) -> str:
    claim = f"To be called {wording.within(die.rule)}"
    if die.rolls_for_fair is None:
        return f"{claim} would take more rolls than anyone can make."
    luck = ", and half of them need more" if die.rolls_for_fair < die.rolls else ""
    return f"{claim}, a fair die typically needs about {about(die.rolls_for_fair)} rolls{luck}."


def _faces(die: Die) -> Table:
    together = die.faces_together
    columns, rows = ["Face", "Count", "Seen", "Fair", "Could be"], []
    for i, (face, count) in enumerate(zip(die.data.faces, die.data.counts, strict=True)):
        rows.append([str(face), f"{count:,}", *_cells(together, i)])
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
    sentences = [f'"Could be" holds for all faces together, with {SURE} confidence.']
    if die.softmax:
        sentences.append('"Best guess" is the softmax estimate, which discounts what luck can explain.')
    if die.within_tolerance:
        sentences.append(
            'The tolerance is judged by "On its own", because a wrong call needs the worst '
            "face's own interval to miss."
        )
    return " ".join(sentences)


def _standout(die: Die) -> str:
    standout = die.standout
    face, count = die.data.faces[standout.position], die.data.counts[standout.position]
    expected = die.rolls * die.rule.shares[standout.position]
    seen = f"came up {counted(count, 'time')} where {expected:,.{0 if expected >= 10 else 1}f} are expected"
    # A small chance beside any verdict but biased would seem to contradict it.
    chance = standout.either_way_chance if die.rule.suspect is None else standout.named_chance
    puzzling = chance <= RISK and die.verdict != "biased" and not die.rule.planned
    caveat = " Such figures hold only for a number of rolls fixed beforehand." if puzzling else ""
    if die.rule.suspect is not None:
        return (
            f"Face {face}, named beforehand, {seen}. On a fair die it is that {standout.direction} "
            f"{how_often(standout.named_chance)}.{caveat}"
        )
    if standout.either_way_chance < 1e-6:
        return (
            f"Face {face} stands out most: it {seen}. A fair die has some face that extreme {how_often(0)}."
        )
    return (
        f"Face {face} stands out most: it {seen}. A fair die has some face that {standout.direction} "
        f"{how_often(standout.some_chance)}, and some face that extreme either way "
        f"{how_often(standout.either_way_chance)}. A face named before the rolls (--face) "
        f"is that {standout.direction} {how_often(standout.named_chance)}.{caveat}"
    )


def _cells(chances: Chances, i: int) -> list[str]:
    return wording.estimate_cells(chances.seen[i], chances.fair[i], chances.intervals[i])


def _targets(die: Die, targets: Chances) -> Table:
    rows = [[f"{face}+", *_cells(targets, i)] for i, face in enumerate(die.data.faces[1:])]
    step = -(-len(rows) // MOST_TARGETS)
    which = "each target number" if step == 1 else "some target numbers (--json has all)"
    title = f"The chance to meet {which}, with a {SURE} interval for each on its own:"
    return Table(title, ["Target", "Seen", "Fair", "Could be"], rows[step - 1 :: step])
