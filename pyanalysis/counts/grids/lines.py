"""Text that was typed a line at a time: `Mon: 12 5 20`, `6s: 186`, `red 17` or `H T T`."""

import re

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import TOO_MANY_VALUES, Column, columns_of
from pyanalysis.counts.limits import MOST_DISTINCT
from pyanalysis.counts.values import PAIR_WORDS, THOUSANDS, is_number, key, value_of

ROLLS = re.compile(r"(?:(?:-?\d+|[HT])(?:[,;\s]+|$))+")
# The time 12:30 is no label.
LABELLED = re.compile(
    r"(?!\d+:\d\d\D)([^:=,;|\t]{1,60}?) *(?:[:=]|(?<=\d)[.)] )\s*([^:=,;|\t]+|[-\d,;\sHT]+)"
)
WORD = re.compile(r"^(?:die|dice|day|player|session) #?(?!1 +2 +3)\d+(?= +\d)|\S+", re.IGNORECASE)


def have_labels(lines: list[str]) -> bool:
    return sum(map(bool, map(LABELLED.fullmatch, lines))) > max(1, len(lines) / 2)


def have_spaced_rolls(lines: list[str]) -> bool:
    return any(re.fullmatch(r"\d+( +\d+){2,}", line) and not THOUSANDS.fullmatch(line) for line in lines)


def are_spaced(lines: list[str]) -> bool:
    """True of lines such as `3 5 1`, `red 17` and `H T`, but not of `no drop`."""

    def is_row(words: list[str]) -> bool:
        has_number = any(is_number(value_of(word)) for word in words)
        return len(words) > 1 and (has_number or all(key(w) in PAIR_WORDS or "/" in w for w in words))

    rows = [[line] if key(line) in PAIR_WORDS else line.split()[:10] for line in lines]
    return sum(map(is_row, rows)) > (len(rows) - 1) / 2 - sum(len(row) == 1 for row in rows) / 4


def columns_of_lines(text: str, sample: list[str]) -> list[Column]:
    """A title stays in one cell, so that the 3 of `Rolls on 3 May` is no roll."""
    has_labels, widths = have_labels(sample), {len(line.split()) for line in sample[len(sample) // 2 :]}
    has_words = sum(not ROLLS.fullmatch(line) for line in sample) > len(sample) / 2

    title = re.match(r"\s*([^\W\d]+ [^\W\d].*)\n *\n", text)

    def cells(line: str) -> list[str]:
        if title and line == title[1].strip() and re.search(r"\D \d+$", line):
            return [line]
        if ROLLS.fullmatch(line):
            return re.findall(r"[^,;\s]+", line)
        if has_labels:
            label, rest = match.groups() if (match := LABELLED.fullmatch(line)) else (line, "")
            is_one_count = THOUSANDS.fullmatch(rest) and rest.count(" ") < 2
            return [label, *(cells(rest) if ROLLS.fullmatch(rest) and not is_one_count else [rest])]
        words = WORD.findall(line)
        ends_in_rolls = has_words and re.search(r"\d +-?\d+$|^\S+ -?\d+$", line)
        is_regular = widths == {len(line.split())} and (has_words or not re.search(r"\b\d", line))
        return words if ends_in_rolls or is_regular or {*map(key, words)} <= PAIR_WORDS else [line]

    distinct: dict[str, int] = {}
    codes = np.array([distinct.setdefault(x, len(distinct)) for x in text.removesuffix("\n").split("\n")])
    if len(distinct) > MOST_DISTINCT:
        raise InputError(TOO_MANY_VALUES)
    return [column.take(codes) for column in columns_of(cells(line.strip()) for line in distinct)]


def refuse_numbers_in_names(lines: list[str], delimiter: str) -> None:
    """The numbers of `Die 1,…` and `Die 2,…` tell dice apart. Those of `Ann 4,…` and `Bo 6,…` need not."""
    gap = "[ \t,;]".replace(delimiter, "")
    pattern = re.compile(rf"([^\d,;\t]+){gap}(\d+)([,;\t][-\d,;\s]*)?")
    rows = list(filter(None, map(pattern.fullmatch, lines)))
    firsts = {row[1]: row[2] for row in reversed(rows)}
    is_every_row = len(firsts) > 1 and len(rows) >= len(lines) - (delimiter not in lines[0])
    if is_every_row and (set(firsts.values()) != {"1"} or len({row[0].count(delimiter) for row in rows}) > 1):
        name, number = rows[0][1], rows[0][2]
        raise InputError(
            f"The {number} after {name!r} could be a roll (write `{name}: {number}`), or part of the name "
            f"(write `{name} {number}:`). Put a colon after the name on each row."
        )
