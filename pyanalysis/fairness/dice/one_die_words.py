"""One die in a few plain words: the verdict, what was read, one table, and what to do next."""

import math

import numpy as np

from pyanalysis.core.results import Block, Description, Table
from pyanalysis.core.words import counted, percent, rounded_up
from pyanalysis.counts import Face
from pyanalysis.fairness import wording
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.dice.one_die_details import details_of, face_cells, mean_cells
from pyanalysis.fairness.simulate import growth_until, more_for_fair
from pyanalysis.fairness.wording import about, at_most

MOST_FACES, ODDEST = 20, 10
WIDEST_OFFERED = 0.5  # a tolerance beyond this says too little
WELL_ALONG = 1 / 3  # of the rolls that `fair` typically takes: from here, the luck so far matters


def describe_die(die: Die, summary: str, details: bool) -> Description:
    read = f"Read {summary}."
    if die.sightings:
        proof = "A share of 0 means never, so one sighting is proof, unless the log is wrong."
        return Description(f"Biased: {sightings(die)}.", [read, proof])
    if not die.rolls:
        return Description("Undecided: there are no rolls to judge.", [read, _what_fair_takes(die)])
    blocks: list[Block] = [read, *(details_of(die) if details else [_estimate(die)])]
    blocks += [wording.RANGE_IS_NO_VERDICT] * (die.verdict == "undecided" and _excludes_fair(die))
    blocks += [wording.not_random("roll")] * die.is_streaky
    blocks.append(f"{_next(die)} {wording.promise(die.rule, details)}".strip())
    return Description(_headline(die), blocks)


def sightings(die: Die) -> str:
    seen = (f"{die.part} {face} came up {counted(n, 'time')}" for face, n in die.sightings.items())
    return f"{' and '.join(seen)}, with a share of 0"


def oddest_faces(die: Die) -> list[tuple[Face, float, float]]:
    """The faces furthest above and below their shares, the clearer first, as (face, seen, fair)."""
    scores, fair = _scores(die), die.rule.shares
    extremes = sorted(
        {scores.argmax(), scores.argmin()}, key=lambda i: (-round(abs(float(scores[i])), 9), -scores[i])
    )
    # When one face is loaded the others all give way a little, and none of them deserves naming.
    clear = [i for i in extremes if abs(scores[i]) >= abs(scores[extremes[0]]) / 2]
    return [(die.data.faces[i], die.counts[i] / die.rolls, fair[i]) for i in clear[: fair.size - 1]]


def _scores(die: Die) -> np.ndarray:
    fair = die.rule.shares
    return (die.counts / die.rolls - fair) / np.sqrt(fair * np.maximum(1 - fair, fair.min()))


def _headline(die: Die) -> str:
    rolls = counted(die.rolls, "roll")
    if die.verdict == "fair":
        lead = wording.within(die.rule).capitalize()
        return f"{lead}: {rolls} show every {die.part} to be that close to its share."
    if die.verdict == "undecided":
        return f"Undecided: {_why_undecided(die, rolls)}."
    slightly = ", but only slightly" * die.within_tolerance
    if die.leans and die.mean:
        seen, fair, _ = mean_cells(die.mean)
        how = f"this die rolls {die.leans}. Over {rolls} it averaged {seen}, where a fair one averages {fair}"
    else:
        ways = (f"{die.part} {face} {wording.came_up(seen, fair)}" for face, seen, fair in oddest_faces(die))
        how = f"over {rolls}, {' and '.join(ways)}"
    small = (
        f" No {die.part} is off by more than {at_most(100 * die.relative_bound)}% of its share."
        if slightly
        else ""
    )
    return f"Biased{slightly}: {how}.{small}"


def _why_undecided(die: Die, rolls: str) -> str:
    if die.is_streaky:
        return f"these {rolls} cannot be judged, because each depends on the one before"
    shown = die.mean and die.mean.leans
    if die.rule.direction and not (die.leans and die.looks_odd):
        other = " It looks off in another way: judge it without --direction too" * _excludes_fair(die)
        return f"{rolls} cannot show that this die rolls {die.rule.direction}{'.' * bool(other)}{other}"
    if way := shown or (die.looks_odd and die.leans):
        return f"this die may roll {way}, but {rolls} cannot prove it"
    if _is_suspicious(die):
        return f"this {die.thing} looks suspicious, but {rolls} cannot prove it biased"
    return f"this {die.thing} looks normal so far, but {rolls} cannot prove it fair"


def _excludes_fair(die: Die) -> bool:
    together = die.faces_together
    is_off = (together.intervals[:, 0] > together.fair) | (together.intervals[:, 1] < together.fair)
    return bool(is_off.any() or (die.mean and die.mean.leans))


def _is_suspicious(die: Die) -> bool:
    return die.looks_odd or _excludes_fair(die) or die.standout.either_way_chance <= die.rule.risk


def _next(die: Die) -> str:
    if die.verdict != "undecided" or die.is_streaky:
        return ""
    rule, sentences = die.rule, [wording.go_on(die.rule, "rolls")]
    is_near = not rule.planned and _is_suspicious(die)
    if is_near and (growth := growth_until(lambda by: rule.is_biased(by * die.counts))):
        more = wording.more(math.ceil(growth * die.rolls), die.rolls)
        sentences.append(f"If they keep coming like this, proof of bias takes {more}.")
    sentences.append(_what_fair_takes(die))
    if (proved := rounded_up(die.relative_bound)) <= WIDEST_OFFERED:
        sentences.append(f"These rolls are already enough for --tolerance {percent(proved)}.")
    return " ".join(sentences)


def _what_fair_takes(die: Die) -> str:
    claim = f"Proving a {die.thing} {wording.within(die.rule)}"
    if die.rolls_for_fair is None:
        return f"{claim} would take more rolls than anyone can make."
    is_well_along = die.rolls > WELL_ALONG * die.rolls_for_fair and not die.rule.planned
    if is_well_along and (more := more_for_fair(die.rule, die.counts, 0.9, die.seed)):
        return f"If it is fair, about {about(more)} more will usually prove it {wording.within(die.rule)}."
    luck = ", and half the time more" if die.rolls_for_fair < die.rolls else ""
    return f"{claim} typically takes about {about(die.rolls_for_fair)} rolls{luck}."


def _estimate(die: Die) -> Block:
    if die.mean and (die.rule.direction or (die.leans and (die.verdict == "biased" or die.looks_odd))):
        seen, fair, could_be = mean_cells(die.mean)
        return (
            f"The average roll was {seen}, against a fair {fair}. In the long run it could be {could_be}, "
            f"with {wording.sure(die.rule)} confidence."
        )
    return _faces(die)


def _faces(die: Die) -> Table:
    size = die.counts.size
    shown = range(size) if size <= MOST_FACES else np.sort(np.argsort(-np.abs(_scores(die)))[:ODDEST])
    # The intervals for all faces together can cross the tolerance on a fair die, so show the verdict's own.
    chances = die.faces_alone if die.within_tolerance else die.faces_together
    rows = [[str(die.data.faces[i]), f"{die.data.counts[i]:,}", *face_cells(chances, i)] for i in shown]
    if die.mean:
        rows.append(["Average roll", "", *mean_cells(die.mean)])
    title = "" if size <= MOST_FACES else f"The {ODDEST} oddest of its {size:,} {die.part}s:"
    return Table(title, [die.part.capitalize(), "Count", "Seen", "If fair", "Could really be"], rows)
