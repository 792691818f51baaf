"""Text that was typed a line at a time: `Mon: 12 5 20`, `6 - 186`, `red 17`, `H T T` or `134355`."""

import re
from statistics import median_low

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import Column, columns_of, encoded
from pyanalysis.counts.request import Request, Unclear
from pyanalysis.counts.values import PAIR_WORDS, THOUSANDS, key

ROLL = rf"(?:-?\d+|(?i:{'|'.join(filter(str.isalpha, sorted(PAIR_WORDS)))}))"
ROLLS = re.compile(rf"(?:{ROLL}(?:[,;\s]+|$))+")
BEFORE_COUNT = r"(?: +(?:[-–—→]|-+>) +| +[x×] ?|(?<=^\d)-|(?<=^\d\d)-|(?<=^(?i:total)) +)(?=\d+$)"
AFTER_LABEL = rf" *[:=]\s*|(?<=\d)[.)] +|{BEFORE_COUNT}"
LABELLED = re.compile(rf"(?!\d+:\d\d\D)([^:=,;|\t]{{1,60}}?)(?:{AFTER_LABEL})([^:=,;|\t]+|[-\d,;\sHT]+)")
NAMED = re.compile(rf"((?i:die|dice|day|player|session) #?(?!1 +2 +3)\d+|[^\d\s]\S*) +({ROLLS.pattern})")
NOTED = re.compile(r"((?:-?\d+ +)+)([^\d\s]+(?: +[^\d\s].*)?)")
TITLE = re.compile(r"\s*([^\W\d]+ [^\W\d][^:=\n]*\d)\n *\n")

ALPHABETS = "|".join(f"[{letters}][{letters} ]+" for letters in ("0-9", "HT", "YN", "WL", "TF", "SF"))
STRING = re.compile(rf"^([^\n:]*: *|[\" ]*)({ALPHABETS})[\",; ]*$", re.MULTILINE | re.IGNORECASE)
LONGER_THAN_A_COUNT = 10


def are_typed(lines: list[str]) -> bool:
    """Whether any commas in them only stand between rolls."""
    has_rolls = any(re.fullmatch(r"\d+( +\d+){2,}", line) and not THOUSANDS.fullmatch(line) for line in lines)
    return has_rolls or _have_labels(lines)


def are_spaced(lines: list[str]) -> bool:
    """True of lines such as `3 5 1`, `red 17` and `H T`, but not of `no drop`."""
    rows = [line for line in lines if " " in line and re.search(rf"(^| )({ROLL}|\d+/\d+)( |$)", line[:200])]
    rows = [
        line
        for line in rows
        if re.search(r"\d", line) or (ROLLS.fullmatch(line) and key(line) not in PAIR_WORDS)
    ]
    is_noted = any(map(NOTED.fullmatch, rows)) and sum(map(str.isdigit, lines)) > len(lines) / 4
    return is_noted or len(rows) > (len(lines) - 1) / 2 - sum(" " not in line for line in lines) / 4


def columns_of_lines(text: str, sample: list[str]) -> list[Column]:
    """A title stays in one cell, so that the 3 of `Rolls on 3 May` is no roll. So does a remark."""
    has_labels, title = _have_labels(sample), TITLE.match(text)
    widths = {len(line.split()) for line in sample[len(sample) // 2 :]}
    has_words = sum(not ROLLS.fullmatch(line) for line in sample) > len(sample) / 2

    def cells(line: str) -> list[str]:
        if key(line) in PAIR_WORDS or (has_labels and THOUSANDS.fullmatch(line) and line.count(" ") < 2):
            return [line]
        if ROLLS.fullmatch(line):
            return re.findall(r"[^,;\s]+", line)
        if labelled := LABELLED.fullmatch(line) if has_labels else has_words and NAMED.fullmatch(line):
            return [labelled[1], *cells(labelled[2])]
        if has_labels or (title and line == title[1]):
            return [line]
        if widths == {len(line.split())} and (has_words or not re.search(r"\b\d", line)):
            return line.split()
        if noted := NOTED.fullmatch(line):
            return [*noted[1].split(), noted[2]]
        return line.split() if re.match(r"-?\d+ ", line) else [line]

    lines, codes = encoded(text.removesuffix("\n").split("\n"))
    return [column.take(codes) for column in columns_of(cells(line.strip()) for line in lines)]


def refuse_numbers_in_names(lines: list[str], delimiter: str) -> None:
    """The numbers of `Die 1,…` and `Die 2,…` tell dice apart. Those of `Ann 4,…` and `Bo 6,…` need not."""
    pattern = re.compile(rf"([^\d,;\t]+){'[ \t,;]'.replace(delimiter, '')}(\d+)([,;\t][-\d,;\s]*)?")
    rows = list(filter(None, map(pattern.fullmatch, lines)))
    firsts = {row[1]: row[2] for row in reversed(rows)}
    is_every_row = len(firsts) > 1 and len(rows) >= len(lines) - (delimiter not in lines[0])
    if is_every_row and (set(firsts.values()) != {"1"} or len({row[0].count(delimiter) for row in rows}) > 1):
        name, number = rows[0][1], rows[0][2]
        raise InputError(
            f"The {number} after {name!r} could be a roll (write `{name}: {number}`), or part of the name "
            f"(write `{name} {number}:`). Put a colon after the name on each row."
        )


def are_strings(lines: list[str], request: Request) -> bool:
    """Whether each character is a roll. Some of the lines may be titles or names."""
    if slip := next(filter(None, (re.search(r"\d{9}[a-zA-Z]\d{9}", line) for line in lines)), None):
        raise InputError(f"There is a letter among the digits {slip[0]}. Correct it, or remove it.")
    groups = [group for line in lines if (match := STRING.fullmatch(line)) for group in match[2].split()]
    others = [line for line in lines[1:] if not STRING.fullmatch(line)]
    is_table = len(others) > max(5, len(lines) / 2) or any(re.search(r"\w[,;|\t] ?\d", x) for x in others)
    if not groups or is_table or request.layout in ("tally", "columns"):
        return False
    length = median_low(map(len, groups[:-1] or groups))  # the last line may be short
    are_times = len(groups) > 2 and length in (10, 13) and len({group[:3] for group in groups}) == 1
    if length < 3 or are_times or (len(groups) == 1 and others):
        return False
    is_sure = length >= LONGER_THAN_A_COUNT or lines == groups[:1] or groups[0].isalpha()
    if not is_sure and not re.fullmatch("[1-6]+|[01]+", "".join(groups)):
        return False
    if not is_sure and request.layout != "rolls":
        reason = f"Numbers such as {groups[0]} could be rolls of one digit each, or counts."
        raise Unclear(reason, {"layout": "rolls"}, {"layout": "tally"})
    if groups[0].isdigit() and (request.sides or 0) > 10:
        raise InputError(f"Digits with nothing between them cannot show {request.sides:,} faces. Add spaces.")
    return True


def characters(text: str, lines: list[str]) -> Column | None:
    """The quick way, for text that holds nothing but strings of rolls."""
    if ":" in text or not all(len(line) == 1 or STRING.fullmatch(line) for line in lines):
        return None
    codes = np.frombuffer(text.encode("ascii", "replace").upper().translate(None, b' \t\n",;'), np.uint8)
    column = Column("rolls", tuple(int(c) if c.isdigit() else c for c in map(chr, range(128))), codes)
    return column if len(column.words) <= (0 if column.numbers else 2) else None


def spaced_out(text: str) -> str:
    return STRING.sub(lambda line: line[1].strip('"') + " ".join(line[2].replace(" ", "")), text)


def _have_labels(lines: list[str]) -> bool:
    return sum(map(bool, map(LABELLED.fullmatch, lines))) > max(1, len(lines) / 2)
