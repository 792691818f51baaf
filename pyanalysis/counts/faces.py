"""From outcomes to a die: which values are its faces, and which are left out."""

from difflib import get_close_matches

from pyanalysis.core.errors import InputError
from pyanalysis.counts import die_size
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.resemblance import bell_shaped_sum
from pyanalysis.counts.tallies import Face, Tally
from pyanalysis.counts.values import NOT_ROLLS, Value, count_of, is_word, key, quoted

ASSUMED = "size assumed from the values (--sides sets it)"
SORTED = "the rolls are sorted, so their order is not used"
FEWEST_SORTED = 20  # fewer rolls could be in order by chance
RARE = 8  # a word that is this many times rarer than every face may be no face


def to_tally(
    outcomes: Outcomes, sides: int | None, faces: tuple[Face, ...] | None, *, trust_name: bool
) -> tuple[Tally, list[str]]:
    """The die, and what the user should be told about it. `sides` is set whenever `faces` is."""
    notes: list[str] = []
    if not outcomes.labelled:
        check_sides(len(outcomes.counts), sides)
        counts = tuple(outcomes.counts.values())
        return Tally(outcomes.name, faces or tuple(range(1, len(counts) + 1)), counts), notes
    if outcomes.is_numeric:
        faces = _numbered_faces(outcomes, sides, faces, trust_name, notes)
        _check_labels(outcomes, faces)
    else:
        faces = _word_faces(outcomes, sides)
        if sides:
            notes.append(f"ratios go with the faces in the order {quoted(faces, most=20)}")
    counts = tuple(outcomes.counts.get(face, 0) for face in faces)
    count_of(sum(counts), "The number of rolls")
    sequence = outcomes.sequence({face: position for position, face in enumerate(faces)})
    if sequence is not None and sum(counts) - max(counts) >= FEWEST_SORTED:
        before, after = sequence[:-1], sequence[1:]
        if (before <= after).all() or (before >= after).all():
            sequence = None
            notes.append(SORTED)
    return Tally(outcomes.name, faces, counts, sequence, outcomes.left_out(faces)), notes


def check_sides(found: int, sides: int | None) -> None:
    if sides not in (None, found):
        raise InputError(
            f"The tally has {found:,} counts, but --sides or --fair gives {sides:,} faces. "
            "Give one count a face, with 0 for a face that never came up, or pass --layout rolls for rolls."
        )


def _check_labels(outcomes: Outcomes, faces: tuple[Face, ...]) -> None:
    """In a tally, a misspelled face would make its whole count a zero."""
    unlisted = [face for face in faces if face not in outcomes.counts]
    unread = [value for value, count in outcomes.counts.items() if count and not isinstance(value, int)]
    if outcomes.codes is None and unlisted and unread:
        raise InputError(
            f"The tally lists {quoted(unread)} but not face {quoted(unlisted)}. "
            "Correct the label, or list the face with a count of 0."
        )


def _numbered_faces(
    outcomes: Outcomes, sides: int | None, faces: tuple[Face, ...] | None, trust_name: bool, notes: list[str]
) -> tuple[Face, ...]:
    # A tally's zero names a face. A zero among rolls is only a value that another die showed.
    is_tally = outcomes.codes is None
    seen = {value: n for value, n in outcomes.counts.items() if isinstance(value, int) and (n or is_tally)}
    fractions = {value: n for value, n in outcomes.counts.items() if isinstance(value, float) and n}
    if sum(fractions.values()) > max(1, die_size.STRAY_SHARE * sum(seen.values())) or not seen:
        found = quoted(fractions) or "no rolls"
        raise InputError(
            f"{outcomes.subject} holds {found}, but rolls are whole numbers. Choose the rolls with --column."
        )
    if sides:
        faces = faces or die_size.given_die(seen, sides)
        if not die_size.nearly_fits(seen, faces):
            raise InputError(
                f"{outcomes.subject} holds {quoted(sorted(set(seen) - set(faces)))}, in "
                f"{die_size.outside(seen, faces):,} of {sum(seen.values()):,} rolls, but the die's faces are "
                f"{faces[0]} to {faces[-1]}. Correct --sides or --fair, or choose other rolls with --column."
            )
        return faces
    if trust_name and (named := die_size.named_die(seen, outcomes.name)):
        return named
    assumed = die_size.assumed_die(seen, outcomes.subject)
    notes.append(ASSUMED)
    if dice := bell_shaped_sum(seen):
        raise InputError(
            f"{outcomes.subject} could be totals of {dice} (--fair {dice}), or rolls of a d{len(assumed)} "
            f"that favours its middle faces (--sides {len(assumed)}). Pass the one that you mean."
        )
    return assumed


def _word_faces(outcomes: Outcomes, sides: int | None) -> tuple[Face, ...]:
    """A tally's words keep their order. Words that were rolled are put in alphabetical order."""
    words: list[Value] = [value for value in outcomes.counts if is_word(value) or isinstance(value, int)]
    if sides in (None, 2) and (pair := outcomes.pair()):
        words = [word for word in dict.fromkeys([*words, *pair]) if word in pair]
    elif outcomes.codes is not None and sides != len(words):
        _check_is_no_prose(outcomes, words, sides)
        words = _without_strays(outcomes, words, sides)
    if outcomes.codes is not None:
        words.sort(key=key)
    found = f"{outcomes.subject} holds {quoted(words) or 'no rolls'}"
    if sides not in (None, len(words)):
        raise InputError(
            f"{found}, but --sides or --fair gives {sides:,} faces. Correct that or the spelling, "
            "or give a tally that lists every face, with 0 for one that never came up."
        )
    if not 2 <= len(words) <= MOST_FACES:
        raise InputError(
            f"{found}, but a die has 2 to {MOST_FACES:,} faces. Choose the rolls with --column, "
            "or use `rate` for a column in which a blank is no drop."
        )
    return tuple(word for word in words if isinstance(word, int | str))


def _check_is_no_prose(outcomes: Outcomes, words: list[Value], sides: int | None) -> None:
    """A die's faces come up again and again. The lines, or words, of a text mostly do not."""
    once = sum(outcomes.counts[word] == 1 for word in words)
    if len(words) > 1 and once > len(words) / 2 and once > sum(outcomes.counts[word] for word in words) / 10:
        found = f"{outcomes.subject} holds {quoted(words, most=3)}, which seldom repeat: this is text"
        hint = "" if sides else f" If each is a face, pass --sides {len(words)}."
        raise InputError(NOT_ROLLS.format(found) + (hint if len(words) <= MOST_FACES else ""))


def _without_strays(outcomes: Outcomes, words: list[Value], sides: int | None) -> list[Value]:
    """A slip of the pen is no face: as one, it would be so rare that it proved the die biased."""
    if len(words) > MOST_FACES:
        return words
    counts = outcomes.counts
    few = max(1, die_size.STRAY_SHARE * sum(counts[word] for word in words))

    def is_typo(word: Value) -> bool:
        text = key(word)
        usual = [key(other) for other in words if counts[other] >= 4 * max(1, counts[word])]
        usual = [other for other in usual if abs(len(other) - len(text)) <= 1]
        is_close = get_close_matches(text, usual, cutoff=0.75) or sorted(text) in map(sorted, usual)
        return counts[word] <= few and text.isalpha() and len(text) > 2 and bool(is_close)

    ranked = sorted((word for word in words if not is_typo(word)), key=lambda word: -counts[word])
    for size in range(2, len(ranked)):
        rest = [counts[word] for word in ranked[size:]]
        if sum(rest) <= few and size == sides:
            return ranked[:size]
        if sum(rest) <= few and not sides and counts[ranked[size - 1]] >= RARE * max(1, rest[0]):
            raise InputError(
                f"{outcomes.subject} holds {quoted(ranked[size:])} in only {sum(rest):,} of its rolls. "
                f"That could be a slip (--sides {size}), or a rare face (--sides {len(ranked)}). "
                "Pass the one that you mean."
            )
    return ranked
