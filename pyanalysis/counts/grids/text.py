"""From text to cells: a delimited table, strings such as 31662 or HTTH, or lines that were typed."""

import re
from statistics import median_low, mode

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import Column, columns_of, series_column
from pyanalysis.counts.limits import MOST_CELLS, MOST_COLUMNS
from pyanalysis.counts.request import Request, Unclear
from pyanalysis.counts.values import NOT_ROLLS, PAIR_WORDS, THOUSANDS, is_number, key, value_of
from pyanalysis.tables.delimited import delimiter_of, frame_of

type Grid = tuple[list[Column], bool]
"""The columns, and whether the cells were typed along lines."""

SAMPLE_CHARACTERS, SAMPLE_LINES, MOST_TITLES = 20_000, 100, 5
# A header such as `#,roll` and a spreadsheet error such as `#N/A` are no comments.
COMMENT = r"#(?![ ]*[,;\t|]|N/A|[A-Z/0]+[!?]|\d+:).*"
NOT_DATA = re.compile(
    rf"^(?:[ ]*{COMMENT}|```.*|\"?sep=.\"?|[ |:+]*[-=]{{3}}[-=|:+ ]*)(?:\n|\Z)", re.MULTILINE
)
ROLLS = re.compile(r"(?:(?:-?\d+|[HT])(?:[,;\s]+|$))+")
# `6s: 186`, `Mon: 12, 5, 20` or `Run 12: no drop`, but not the time 12:30.
LABELLED = re.compile(
    r"(?!\d+:\d\d\D)([^:=,;|\t]{1,60}?) *(?:[:=]|(?<=\d)[.)] )\s*([^:=,;|\t]+|[-\d,;\sHT]+)"
)
STRING = re.compile(
    r"^([^\n:]*: *|[\" ]*)(\d[\d ]+|[HT][HT ]+|[YN][YN ]+|[WL][WL ]+|[TF][TF ]+|[SF][SF ]+)[\",; ]*$",
    re.MULTILINE | re.IGNORECASE,
)
CODE = re.compile(r"</?[a-zA-Z!?][^<>]*>|[{}]|^\"\w+\": |\w\([^)]*[^s)]\)|\w\(\)|\w = [^\d\s]")
CHAT = re.compile(r"^\[.*\d:\d\d.*\] .*[a-z]|\d:\d\d.*[a-z]: .*[a-z]|\w (rolls|rolled|rolling) .*\d|\D:$")
SENTENCE = re.compile(r"(\b[^\W\d]{2,},? ){5}")


def text_grid(text: str, request: Request) -> Grid:
    text = _without_comments(text)
    if re.match(r"\s*\[[-\d\"']", text) and text.count("[") == 1:  # a list, as Python or JSON prints it
        text = text.strip().strip("[]").replace("'", "")
    if "/" in text:
        text = text.replace(" / ", "/")
    if not (sample := _sample(text)):
        raise InputError("The data hold nothing but comments.")
    if _are_strings(sample, request):
        if column := _one_string(text):
            return [column], False
        text = STRING.sub(lambda line: line[1].strip('"') + " ".join(line[2].replace(" ", "")), text)
        sample = _sample(text)

    has_labels = sum(map(bool, map(LABELLED.fullmatch, sample))) > max(1, len(sample) / 2)
    has_spaces = any(
        re.fullmatch(r"\d+( +\d+){2,}", line) and not THOUSANDS.fullmatch(line) for line in sample
    )
    delimiter = None if has_labels or has_spaces else delimiter_of([line[:500] for line in sample])
    if (
        delimiter
        and len(sample) > 2
        and sum(delimiter in line for line in sample) == 1
        and _is_spaced(sample)
    ):
        delimiter = None  # only a title has it
    _refuse_prose(sample, delimiter)
    if delimiter:
        _refuse_numbers_in_names(sample, delimiter)
    is_typed = not delimiter and (has_labels or has_spaces or _is_spaced(sample))
    if (width := _widest_line(text, delimiter or " ") if delimiter or is_typed else 1) > MOST_COLUMNS:
        # Too many to be a column each: these are rolls, and a label becomes the name above them.
        text = re.sub(r"[,;:\t ]+", "\n", text) if has_labels else text.replace(delimiter or " ", "\n")
        (column,) = _delimited(text, "\0", 1)
        return [column.take(~column.holds([None]))], True
    if is_typed:
        return _typed(text, sample, has_labels), True
    return _delimited(text, delimiter or "\0", width), False


def _sample(text: str) -> list[str]:
    lines = (
        text[:SAMPLE_CHARACTERS].strip().split("\n") if text[:SAMPLE_CHARACTERS].strip() else text.split()[:9]
    )
    return [line.strip(" ") for line in lines if line.strip()][:SAMPLE_LINES]


def _without_comments(text: str) -> str:
    # The pattern is slow over millions of lines, so it stops after the last line that could match.
    last = max((text.rfind(mark) for mark in ("#", "`", "=", "---") if mark[0] in text), default=-1)
    end = (text.find("\n", last) + 1 or len(text)) if last >= 0 else 0
    return NOT_DATA.sub("", text[:end]) + text[end:] if end else text


def _refuse_prose(lines: list[str], delimiter: str | None) -> None:
    """A table may hold sentences or code in a cell, but then its rows are equally wide."""
    widths = [line.count(delimiter) for line in lines] if delimiter else [0]
    if mode(widths) > 0 and widths.count(mode(widths)) > 0.8 * len(widths) and len(lines) > 2:
        return
    # Sentences may stand above the data, and a name with its colon above each die's rolls.
    prose = [
        line
        for line in lines
        if CHAT.search(line[:200]) or (SENTENCE.search(line[:200]) and len({*line.split()}) > 6)
    ]
    prose = [line for line in prose if line[-1] != ":" or lines.count(line) > 1]
    is_code = sum(bool(CODE.search(line[:500])) for line in lines) > max(1, len(lines) / 4)
    if is_code or len(prose) == len(lines) or len(prose) > max(MOST_TITLES, len(lines) / 5):
        raise InputError(NOT_ROLLS.format("The text is prose, a chat log, markup or code"))


def _refuse_numbers_in_names(lines: list[str], delimiter: str) -> None:
    """The numbers of `Die 1,…` and `Die 2,…` tell dice apart. Those of `Ann 4,…` and `Bo 6,…` need not."""
    gap = "[ \t,;]".replace(delimiter, "")
    rows = [
        row for line in lines if (row := re.fullmatch(rf"([^\d,;\t]+){gap}(\d+)([,;\t][-\d,;\s]*)?", line))
    ]
    firsts = {row[1]: row[2] for row in reversed(rows)}
    is_ragged = len({row[0].count(delimiter) for row in rows}) > 1
    if (
        len(firsts) > 1
        and len(rows) >= len(lines) - (delimiter not in lines[0])
        and (is_ragged or set(firsts.values()) != {"1"})
    ):
        name, number = rows[0][1], rows[0][2]
        raise InputError(
            f"The {number} after {name!r} could be a roll (write `{name}: {number}`), or part of the name "
            f"(write `{name} {number}:`). Put a colon after the name on each row."
        )


def _are_strings(lines: list[str], request: Request) -> bool:
    """Whether each character is a roll."""
    # A slip of the finger in a long string is reported later.
    matches = [STRING.fullmatch(re.sub(r"(?<=\d{9})[a-zA-Z](?=\d{9})", "", line)) for line in lines]
    groups = [group for match in matches if match for group in match[2].split()]
    others = [line for line, match in zip(lines, matches, strict=True) if not match]
    if len(groups) == len(lines) - len(others) > 1 and len(groups[0]) >= 10:
        groups.pop()  # the last line may be short
    if not groups or request.layout in ("tally", "columns") or len(others) > max(MOST_TITLES, len(lines) / 2):
        return False
    length, characters = median_low(map(len, groups)), set("".join(groups))
    if length < 3 or any(
        re.search(r"\d[,;|\t]|[,;|\t]\d|^[\d ]+$", line) for line in others[1:] if len(line) > 1
    ):
        return False
    if not (
        length >= 10
        or (len(groups) == len(lines) - len(others) == 1 and ":" not in "".join(lines))
        or request.layout == "rolls"
        or groups[0].isalpha()
    ):
        if length < 4 or not (characters <= set("123456") or characters <= set("01")):
            return False
        if len(groups) <= 20:
            reason = f"Numbers such as {groups[0]} could be rolls of one digit each, or counts."
            raise Unclear(reason, {"layout": "rolls"}, {"layout": "tally"})
    if groups[0].isdigit() and (request.sides or 0) > 10:
        raise InputError(f"Digits with nothing between them cannot show {request.sides:,} faces. Add spaces.")
    return True


def _one_string(text: str) -> Column | None:
    """The quick way, for text that holds no names."""
    first = text[:SAMPLE_CHARACTERS].lstrip().partition("\n")[0]
    if ":" in text or (re.search(r"[^\W\d]{2}", text[:SAMPLE_CHARACTERS]) and not STRING.fullmatch(first)):
        return None
    codes = np.frombuffer(
        text.encode("ascii", "replace").upper().translate(None, b' \t\n",;'), dtype=np.uint8
    )
    return Column("rolls", tuple(int(c) if c.isdigit() else c for c in map(chr, range(128))), codes)


def _is_spaced(lines: list[str]) -> bool:
    """True of lines such as `3 5 1`, `red 17` and `H T`, but not of `no drop`."""
    rows = [[value_of(cell) for cell in line.split()[:10]] for line in lines if key(line) not in PAIR_WORDS]
    spaced = [
        r for r in rows if any(map(is_number, r)) or all(key(c) in PAIR_WORDS or "/" in key(c) for c in r)
    ]
    return sum(len(row) > 1 for row in spaced) > (len(lines) - 1) / 2 - sum(len(row) == 1 for row in rows) / 4


def _typed(text: str, sample: list[str], has_labels: bool) -> list[Column]:
    """A title stays in one cell, so that the 3 of `Rolls on 3 May` is no roll."""
    widths = {len(line.split()) for line in sample[len(sample) // 2 :]}
    has_words = sum(not ROLLS.fullmatch(line) for line in sample) > len(sample) / 2

    def cells(line: str) -> list[str]:
        if has_labels and (match := LABELLED.fullmatch(line)):
            is_list = ROLLS.fullmatch(match[2]) and (
                match[2].count(" ") > 1 or not THOUSANDS.fullmatch(match[2])
            )
            return [match[1], *(cells(match[2]) if is_list else [match[2]])]
        if ROLLS.fullmatch(line):
            return re.findall(r"[^,;\s]+", line)
        words = re.findall(r"(?i)^(?:die|dice|day|player|session) #?\d+(?= +\d)|\S+", line)
        is_row = has_words and re.search(r"\d +-?\d+$|^\S+ -?\d+$", line)
        is_regular = widths == {len(line.split())} and (has_words or not re.search(r"\b\d", line))
        return (
            words
            if not has_labels and (is_row or is_regular or set(map(key, words)) <= PAIR_WORDS)
            else [line]
        )

    lines: dict[str, int] = {}
    codes = np.array([lines.setdefault(line, len(lines)) for line in text.removesuffix("\n").split("\n")])
    return [column.take(codes) for column in columns_of(cells(line.strip()) for line in lines)]


def _widest_line(text: str, delimiter: str) -> int:
    data = np.frombuffer(text.encode(errors="replace") + b"\n", dtype=np.uint8)
    before_end = np.searchsorted(np.flatnonzero(data == ord(delimiter)), np.flatnonzero(data == ord("\n")))
    width = int(np.diff(before_end, prepend=0).max()) + 1
    if min(width, MOST_COLUMNS) * len(before_end) > MOST_CELLS:
        raise InputError(f"The table is past the limit of {MOST_CELLS:,} cells. Give a tally of it instead.")
    return width


def _delimited(text: str, delimiter: str, width: int) -> list[Column]:
    # Categories are far quicker, but pandas makes numbers of them, and so 00 of roulette would be 0.
    kind = str if re.search(r"00(?<![\w:.]00)(?![\w:])|\.000", text[:200_000]) else "category"
    options = {"header": None, "dtype": kind, "na_filter": False, "skip_blank_lines": False}
    frame = frame_of(text, delimiter, names=range(width), **options)
    return [series_column("", frame[place]) for place in frame]
