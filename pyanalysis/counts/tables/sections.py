"""Several dice in one text, each with its name above its rolls or in front of them."""

import re
from functools import lru_cache

from pyanalysis.counts import headings
from pyanalysis.counts.die_size import SIZE_IN_NAME
from pyanalysis.counts.tables.tidy import TOTAL
from pyanalysis.counts.values import PAIR_WORDS, is_date, is_word, key, value_of

type Section = tuple[str, str]
"""A die's name, and the text of its rolls or its tally."""

LONGEST_TEXT = 500_000  # people type such files by hand, and looking line by line would slow a large log
FEWEST_ROLLS = 6
HEADERS = headings.ROLL | headings.FACE | headings.COUNT | headings.LABEL

# A name is one cell, and starts with a letter.
NAME = r"[^\W\d_][^,;:=|\t\"]{0,60}?"
NAME_ALONE = re.compile(rf"[ \"]*({NAME})[ \":,;\t]*")
# A space ends a name only where nothing else could: the 1 of `Die 1,3,6` is no roll.
AFTER_NAME = r"\"?(?: *[:,;\t] *| +(?!.*[,;\t]))"
NAME_AND_ROLLS = re.compile(rf"[ \"]*({NAME}){AFTER_NAME}([-\d][-\d ,;\t]*|[HT][HT ,;\t]*)")
ROLL = re.compile(r"\d|\b[HT]+\b|\b(?:heads|tails|yes|no)\b", re.IGNORECASE)


def sections(text: str) -> list[Section]:
    """Empty if the text has another layout."""
    if len(text) > LONGEST_TEXT:
        return []
    lines = [line for line in text.lstrip("\ufeff").splitlines() if not line.startswith("#")]
    found = _names_in_front(lines) or _names_above(lines)
    return found if len({key(name) for name, _ in found}) == len(found) > 1 else []


def _names_in_front(lines: list[str]) -> list[Section]:
    """`red,3,1,6,...` or `red: 316...`, on every line."""
    found = []
    for line in filter(str.strip, lines):
        match = NAME_AND_ROLLS.fullmatch(line)
        if not match or not _is_name(match[1]) or headings.NUMBERED_ROW.match(key(line)):
            return []
        found.append((match[1], match[2].rstrip(" ,;\t")))
    # One number beside each word is a tally, unless it is too long to be a count.
    are_rolls = all(len(re.findall(r"\w+", rolls)) >= FEWEST_ROLLS or len(rolls) > 15 for _, rolls in found)
    return found if are_rolls else []


def _names_above(lines: list[str]) -> list[Section]:
    """`red`, its rolls, `blue`, its rolls. Any other word stays among the rolls, to be reported there."""
    names = {
        number: match[1]
        for number, line in enumerate(lines)
        if (match := NAME_ALONE.fullmatch(line)) and _is_name(match[1])
    }
    numbers = list(names)
    starts = [
        start
        for start, end in zip(numbers, [*numbers[1:], len(lines)], strict=False)
        if _holds_rolls(lines[start + 1 : end])
    ]
    if not starts or any(ROLL.search(line) for n, line in enumerate(lines[: starts[0]]) if n not in names):
        return []
    # `Blue die` goes with `Red die`, but `off the table` does not go with `My rolls`.
    starts = [start for start in starts if _says_die(names[start]) == _says_die(names[starts[0]])]
    ends = [*starts[1:], len(lines)]
    return [(names[a], "\n".join(lines[a + 1 : b])) for a, b in zip(starts, ends, strict=True)]


def _holds_rolls(lines: list[str]) -> bool:
    text = " ".join(lines)
    return len(ROLL.findall(text)) >= FEWEST_ROLLS or bool(re.search(f"[HT]{{{FEWEST_ROLLS}}}", text))


@lru_cache(maxsize=1000)
def _is_name(text: str) -> bool:
    if re.search(r"\d +-?\d", text):
        return False  # a row of a spaced table, such as `white d20 17`
    is_outcome = key(text) in PAIR_WORDS or re.fullmatch("[HT ]+", text) or not is_word(value_of(text))
    return not (is_outcome or is_date(text) or TOTAL.fullmatch(key(text)) or headings.is_named(text, HEADERS))


def _says_die(name: str) -> bool:
    return bool(SIZE_IN_NAME.search(name)) or not HEADERS.isdisjoint(headings.plain(name).split())
