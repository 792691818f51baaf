"""Rolls with a label above them or in front: the name of their die, or the day on which they were made."""

import re
from functools import lru_cache
from itertools import takewhile

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.die_size import SIZE_IN_NAME
from pyanalysis.counts.tables.tidy import TOTAL
from pyanalysis.counts.values import PAIR_WORDS, THOUSANDS, is_date, is_word, key, value_of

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
ROLLS = r"([-\d][-\d ,;\t]*|[HT][HT ,;\t]*)"
NAME_AND_ROLLS = re.compile(rf"[ \"]*({NAME}){AFTER_NAME}{ROLLS}")
LABEL_AND_ROLLS = re.compile(rf" *([^,;:|\t\"]{{1,60}})(?::[ \t]+|(?<=\D):){ROLLS}")
ROLL = re.compile(r"\d|\b[HT]+\b|\b(?:heads|tails|yes|no)\b", re.IGNORECASE)


def sections(text: str, *, names_above: bool) -> list[Section]:
    """Empty if the text has another layout."""
    if len(text) > LONGEST_TEXT:
        return []
    lines = [line for line in text.lstrip("\ufeff").splitlines() if not line.startswith("#")]
    if found := _names_in_front(lines):
        return found
    found = _names_above(lines) if names_above else []
    # A name that comes twice is a remark, unless it is a day.
    are_distinct = len({key(name) for name, _ in found}) == len(found)
    are_names = are_distinct or all(is_when(name) for name, _ in found)
    return _joined_by_name(found, "\n") if are_names and len(found) > 1 else []


def _names_in_front(lines: list[str]) -> list[Section]:
    """`red,3,1,6,...` or `red: 316...`, on every line. Rows of one name are joined."""
    rows: list[Section] = []
    lengths, has_colons, are_long, are_throws = set(), True, True, False
    lines = list(filter(str.strip, lines))
    titles = list(takewhile(lambda line: _is_title(line, lines[-1]), lines))
    for line in lines[len(titles) :]:
        labelled = LABEL_AND_ROLLS.fullmatch(line)
        match = labelled or NAME_AND_ROLLS.fullmatch(line)
        if not match or not (_is_name(name := match[1].strip()) or (labelled and is_when(name))):
            return []
        rolls = match[2].rstrip(" ,;\t")
        length = 1 if THOUSANDS.fullmatch(rolls) else len(re.findall(r"\w+", rolls))
        lengths.add(length)
        has_colons &= bool(labelled)
        are_long &= length >= FEWEST_ROLLS or len(rolls) > 15
        are_throws |= name.isdigit() or bool(headings.NUMBERED_ROW.match(key(line)))
        rows.append((name, rolls if length == 1 else re.sub(r"[,;\s]+", " ", rolls)))
    # Rows of one length may be a table: a tally, runs, or one throw of several dice a row.
    longest = max(lengths, default=0)
    if len(rows) < 2:
        return []
    is_rolls = not are_throws and ((are_long and not titles) or (has_colons and longest > 2))
    is_ragged = len(lengths) > 1
    body = lines[len(titles) :]
    is_uneven = is_ragged or len({len(re.findall(r"\d+", THOUSANDS.sub("0", line))) for line in body}) > 1
    if (is_rolls or is_uneven) and not has_colons:
        _check_numbers_in_names(body, is_uneven)
    return _joined_by_name(rows, " ") if is_rolls or is_ragged else []


def _check_numbers_in_names(lines: list[str], is_ragged: bool) -> None:
    """The numbers of `Die 1,…` and `Die 2,…` tell dice apart. Those of `Ann 4,…` and `Bo 6,…` need not."""
    numbers: dict[str, list[int]] = {}
    for line in lines:
        if not (match := re.match(r" *([^\d,;:\t\"]+) (\d+) *([,;\t]|$)", line)):
            return
        numbers.setdefault(match[1], []).append(int(match[2]))
    count_up = all(series == list(range(1, len(series) + 1)) for series in numbers.values())
    if len(numbers) > 1 and (not count_up or (is_ragged and len(numbers) == len(lines))):
        name, (number, *_) = next(iter(numbers.items()))
        raise InputError(
            f"The {number} after {name!r} could be a roll (write `{name}: {number}`), or part of the name "
            f"(write `{name} {number}:`). Put a colon after the name on each row."
        )


def _is_title(line: str, last_row: str) -> bool:
    """One cell of text. `Test 2` is a title above `red: 3 1 6`, but a row above `red 3 1 6`."""
    line = line.rstrip(" ,;\t")
    if re.search(r"[,;|\t]|\d +\d|^[\W\d]*$|[HT]{3}", line) or LABEL_AND_ROLLS.fullmatch(line):
        return False
    return not NAME_AND_ROLLS.fullmatch(line) or bool(re.match(rf"{NAME}(:|(?<!\d)[,;\t])", last_row))


def is_when(label: str) -> bool:
    return label.isdigit() or headings.is_occasion(label)


def _joined_by_name(rows: list[Section], separator: str) -> list[Section]:
    joined: dict[str, list[Section]] = {}
    for name, rolls in rows:
        joined.setdefault(key(name), []).append((name, rolls))
    return [(parts[0][0], separator.join(rolls for _, rolls in parts)) for parts in joined.values()]


def _names_above(lines: list[str]) -> list[Section]:
    """`red`, its rolls, `blue`, its rolls. Any other word stays among the rolls, to be reported there."""
    names = {
        number: match[1]
        for number, line in enumerate(lines)
        if (match := NAME_ALONE.fullmatch(line)) and _is_name(match[1])
    }
    numbers = list(names)
    below = {a: lines[a + 1 : b] for a, b in zip(numbers, [*numbers[1:], len(lines)], strict=False)}
    sure = {_series(names[start]) for start in numbers if _holds_rolls(below[start])}
    # After `Red 1`, the line `Red 2` is a name however few rolls follow it.
    starts = [n for n in numbers if _series(names[n]) in sure and ROLL.search(" ".join(below[n]))]
    if not starts or any(ROLL.search(line) for n, line in enumerate(lines[: starts[0]]) if n not in names):
        return []
    # `Blue die` goes with `Red die`, but `off the table` does not go with `My rolls`.
    starts = [start for start in starts if _says_die(names[start]) == _says_die(names[starts[0]])]
    ends = [*starts[1:], len(lines)]
    return [(names[a], "\n".join(lines[a + 1 : b])) for a, b in zip(starts, ends, strict=True)]


def _series(name: str) -> str:
    return "" if headings.is_occasion(name) else headings.stem(name) or name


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
