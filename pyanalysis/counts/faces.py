"""From outcomes to a die. Different values are different faces, and only a few slips are left out."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import die_size
from pyanalysis.counts.die_size import SLIPS, SLIPS_OF_A_KNOWN_DIE, STANDARD_SIDES, Bag
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.request import Request, Unclear
from pyanalysis.counts.tallies import Tally
from pyanalysis.counts.values import NOT_ROLLS, Value, count_of, is_word, key, quoted

FEWEST_SORTED = 20  # fewer rolls could be in order by chance
RARE = 8  # a word that is this many times rarer than every face may be no face
NOTHING, GAPS = "none", ("", "null")
FEW_GAPS, GAPS_SKIPPED = 5, 0.01


def to_tally(outcomes: Outcomes, request: Request, notes: list[str], bag: Bag) -> Tally:
    if not outcomes.labelled:
        check_sides(len(outcomes.counts), request.sides)
        counts = tuple(outcomes.counts.values())
        return Tally(outcomes.name, request.faces or tuple(range(1, len(counts) + 1)), counts)
    if request.only_faces:
        outcomes = _with_gaps_named(outcomes, request.faces or ())
        faces = _named_faces(outcomes, request.faces or ())
    else:
        faces = _numbered_faces(outcomes, request, notes, bag) or _word_faces(outcomes, request.sides)
    counts = tuple(outcomes.counts.get(face, 0) for face in faces)
    count_of(sum(counts), "The number of rolls")
    sequence = outcomes.sequence({face: position for position, face in enumerate(faces)})
    if sequence is not None and sum(counts) - max(counts) >= FEWEST_SORTED:
        before, after = sequence[:-1], sequence[1:]
        if (before <= after).all() or (before >= after).all():
            sequence = None
            notes.append("the rolls are sorted, so their order is not used")
    shown = tuple(face if isinstance(face, int) else str(face) for face in faces)
    shown = request.faces if request.only_faces and request.faces else shown
    return Tally(outcomes.name, shown, counts, sequence, outcomes.left_out(faces))


def check_sides(found: int, sides: int | None) -> None:
    if sides not in (None, found):
        raise InputError(
            f"The tally has {found:,} counts, but --sides or --fair gives {sides:,} faces. "
            "Give one count a face, with 0 for a face that never came up, or pass --layout rolls for rolls."
        )


def without_total(tally: Outcomes, request: Request, notes: list[str]) -> Outcomes:
    """A first or last word whose count is the sum of the others. Beside other words it could be a face."""
    faces, total = list(tally.counts), sum(tally.counts.values())
    sums = [face for face in faces[-1:] + faces[:1] if is_word(face) and 2 * tally.counts[face] == total > 0]
    is_told = request.sides == len(faces) or (request.for_rate and request.layout == "tally")
    if tally.codes is not None or len(faces) < 3 or not sums or is_told:
        return tally
    rest = replace(tally, counts={face: n for face, n in tally.counts.items() if face != sums[0]})
    if request.sides == len(rest.counts) or rest.pair or not any(map(is_word, rest.counts)):
        notes.append(f"{quoted(sums[:1])} skipped as the total")
        return rest
    reason = f"The count of {quoted(sums[:1])} is the sum of the others: it could be their total"
    if request.for_rate:
        raise Unclear(f"{reason} (then rename it Total), or an outcome like them.", {"layout": "tally"})
    raise Unclear(f"{reason}, or a face like them.", {"sides": len(faces) - 1}, {"sides": len(faces)})


def _with_gaps_named(outcomes: Outcomes, named: Sequence[Value]) -> Outcomes:
    """A loot table that gives nothing logs a blank or a null. Leaving those out would pass a broken one."""
    gaps = {value for value in outcomes.counts if key(value) in GAPS} - set(outcomes.spelled(named))
    if outcomes.codes is None or not gaps:
        return outcomes
    if NOTHING in map(key, named):
        return outcomes.renamed(dict.fromkeys(gaps, outcomes.spelled([NOTHING])[0]))
    is_gap = np.array([value in gaps for value in outcomes.values])[outcomes.codes]
    count = int(np.trim_zeros(~is_gap, "b").size - (~is_gap).sum())  # a short column ends in blanks
    if count > max(FEW_GAPS, GAPS_SKIPPED * is_gap.size):
        raise InputError(
            f"{outcomes.subject} is blank or null in {count:,} of {is_gap.size:,} rows. If that is an "
            f"outcome, give it a share in --fair, as {NOTHING}=5 or {NOTHING}=0. If not, remove those rows."
        )
    return outcomes


def _named_faces(outcomes: Outcomes, named: Sequence[Value]) -> Sequence[Value]:
    faces = outcomes.spelled(named)
    if len(set(faces)) < len(faces):
        raise InputError("--fair gives two shares to one face, under different spellings.")
    if others := [value for value, count in outcomes.known.items() if count and value not in faces]:
        raise InputError(
            f"{outcomes.subject} holds {quoted(others)}, for which --fair gives no share. "
            "Add one, which may be 0, or correct the spelling."
        )
    return faces


def _numbered_faces(outcomes: Outcomes, request: Request, notes: list[str], bag: Bag) -> Sequence[int]:
    """Empty if words are faces too."""
    known = {value: n for value, n in outcomes.known.items() if n or outcomes.codes is None}
    words = {value: n for value, n in known.items() if is_word(value)}
    fractions = {value: n for value, n in known.items() if isinstance(value, float)}
    seen, sides, rolls = outcomes.whole, request.sides, sum(known.values())
    if sum(fractions.values()) > max(1, SLIPS * rolls) or len(seen) > MOST_FACES:
        found = quoted(fractions or seen)
        raise InputError(
            f"{outcomes.subject} holds {found}, but rolls are whole numbers of up to 1,000 faces."
        )
    if not seen or sum(words.values()) > sum(seen.values()):
        if request.faces and words:
            raise InputError(
                f"{outcomes.subject} holds {quoted(words)}, but the faces of --fair are numbers."
            )
        return ()
    if outcomes.codes is None and max(seen) > len(seen) and (labels := outcomes.left_out(seen)):
        unlisted = quoted(face for face in range(1, min(max(seen), MOST_FACES)) if face not in seen)
        raise InputError(
            f"The tally lists {quoted(labels)} but not face {unlisted}. Correct it, or list both."
        )
    are_slips = sum(words.values()) <= max(1, SLIPS * rolls) and max(words.values(), default=0) <= 3
    if words and sides == len(known) and not request.faces and not (are_slips and sides in STANDARD_SIDES):
        return ()
    if sides:
        faces = request.faces or die_size.given_die(seen, sides)
        if not die_size.nearly_fits(seen, faces):
            raise InputError(
                f"{outcomes.subject} holds {quoted(sorted(set(seen) - set(faces)))}, in "
                f"{die_size.outside(seen, faces):,} of {rolls:,} rolls, but the die's faces are "
                f"{faces[0]} to {faces[-1]}. Correct --sides or --fair, or choose other rolls with --column."
            )
        return [int(face) for face in faces]
    if not are_slips:
        _refuse_text(outcomes, list(words))
        die = die_size.fitting_die(seen) or seen
        reason = f"{outcomes.subject} holds {quoted(words)} among numbers: they could be faces, or no rolls."
        raise Unclear(reason, {"sides": len(known)}, {"sides": len(die)})
    if bag.names_give_sizes and (named := die_size.named_die(seen, outcomes.name)):
        return named
    notes.append("size assumed from the values (--sides sets it)")
    return die_size.assumed_die(seen, outcomes.subject, bag)


def _word_faces(outcomes: Outcomes, sides: int | None) -> list[Value]:
    """A tally's words keep their order. Words that were rolled are put in alphabetical order."""
    words: list[Value] = list(outcomes.known)
    written: list[Value] = [value for value in outcomes.counts if value is not None]
    if sides in (None, 2) and outcomes.pair:
        words = list(dict.fromkeys([*words, *outcomes.pair]))
    elif sides == len(written):
        words = written
    elif outcomes.codes is not None and sides != len(words):
        _refuse_text(outcomes, words)
        words = _without_slips(outcomes, words, sides)
    found = f"{outcomes.subject} holds {quoted(words) or 'no rolls'}"
    if sides not in (None, len(words)):
        raise InputError(
            f"{found}, but --sides or --fair gives {sides:,} faces. Name each face's share, "
            "or give a tally that lists every face, with 0 for one that never came up."
        )
    if not 2 <= len(words) <= MOST_FACES:
        raise InputError(f"{found}, but a die has 2 to {MOST_FACES:,} faces.")
    return (
        words
        if outcomes.codes is None
        else sorted(words, key=lambda word: (word if isinstance(word, int) else math.inf, key(word)))
    )


def _without_slips(outcomes: Outcomes, words: list[Value], sides: int | None) -> list[Value]:
    """As a face, a slip of the pen would be so rare that it proved the die biased. The user must say."""
    counts, ranked = outcomes.counts, sorted(words, key=lambda word: -outcomes.counts[word])
    rolls = sum(outcomes.known.values())
    few = max(1, SLIPS_OF_A_KNOWN_DIE * rolls)
    if sides:
        return ranked[:sides] if sum(counts[word] for word in ranked[sides:]) <= few else words
    for size in range(2, min(len(ranked), MOST_FACES)):
        is_gap = counts[ranked[size - 1]] >= RARE * max(1, counts[ranked[size]])
        if is_gap and (rest := sum(counts[word] for word in ranked[size:])) <= few:
            reason = f"{outcomes.subject} holds {quoted(ranked[size:])} in only {rest:,} of its rolls"
            # A slip is seldom made again and again, and leaving out a real face would bias the rest.
            sizes = (size, len(ranked)) if counts[ranked[size]] <= 2 else (len(ranked), size)
            raise Unclear(f"{reason}: a slip, or a rare face?", *({"sides": it} for it in sizes))
    unknown = outcomes.left_out(words)
    if sum(unknown.values()) > few:
        reason = f"{outcomes.subject} often holds {quoted(unknown)}: no roll, or a face?"
        raise Unclear(reason, {"sides": len(words)}, {"sides": len(words) + len(unknown)})
    return words


def _refuse_text(outcomes: Outcomes, words: list[Value]) -> None:
    """A die's faces come up again and again. The lines, or words, of a text mostly do not."""
    once = [word for word in words if outcomes.counts[word] == 1]
    if len(once) > max(1, len(words) / 2, sum(outcomes.known.values()) / 10):
        found = f"{outcomes.subject} holds {quoted(once, most=2)}, which seldom repeat: this is text"
        raise InputError(NOT_ROLLS.format(found))
