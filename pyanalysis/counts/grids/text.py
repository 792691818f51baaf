"""From text to cells. Comments are taken off, and prose is refused."""

import re
from collections.abc import Sequence
from statistics import mode

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids import typed_lines
from pyanalysis.counts.grids.columns import Column, Grid, series_column
from pyanalysis.counts.limits import MOST_CELLS, MOST_COLUMNS
from pyanalysis.counts.request import Request
from pyanalysis.counts.values import NOT_ROLLS
from pyanalysis.tables.delimited import delimiter_of, frame_of

MOST_TITLES = 5
# A header such as `#,roll`, a spreadsheet error such as `#N/A` and the label `#3:` are no comments.
COMMENT = r"[ ]*#(?![ ]*[,;\t|]|N/A|[A-Z/0]+[!?]|\d+:).*"
NOT_DATA = re.compile(rf"^(?:{COMMENT}|```.*|\"?sep=.\"?|[ |:+]*[-=]{{3}}[-=|:+ ]*)(?:\n|\Z)", re.MULTILINE)
CODE = re.compile(r"</?[a-zA-Z!?][^<>]*>|[{}]|^\"\w+\": |\w\([^)]*[^s)]\)|\w\(\)|\w = [^\d\s]")
CHAT = re.compile(r"^\[.*\d:\d\d.*\] .*[a-z]|\d:\d\d.*[a-z]: .*[a-z]|\w (rolls|rolled|rolling) .*\d")
SENTENCE = re.compile(r"^\D(.* )?([^\W\d]{2,},? ){4}[^\W\d]{2}")


def text_grid(text: str, request: Request, only: Sequence[int] | None = None) -> Grid:
    """Of a delimited table, the columns at places other than `only` may be left empty."""
    sample = _sample(text := _without_comments(text))
    if typed_lines.are_strings(sample, request):
        if column := typed_lines.characters(text, sample):
            return Grid([column])
        sample = _sample(text := typed_lines.spaced_out(text))
    is_typed = typed_lines.are_typed(sample)
    delimiter = None if is_typed else delimiter_of([line[:500] for line in sample])
    is_in_remarks_only = len(sample) > 2 and sum(str(delimiter) in line for line in sample) < len(sample) / 2
    if is_typed or ((not delimiter or is_in_remarks_only) and typed_lines.are_spaced(sample)):
        delimiter = " "
    _refuse_prose(sample, delimiter)
    if not delimiter:
        return Grid(_delimited(text, "\0", 1))
    if (width := _widest_line(text, delimiter)) > MOST_COLUMNS:
        # Too many to be a column each: these are rolls, and a label becomes the name above them.
        text = re.sub(r"[,;:\t ]+", "\n", text) if ":" in text else text.replace(delimiter, "\n")
        (column,) = _delimited(text, "\0", 1)
        return Grid([column.take(~column.holds([None]))], along_lines=True)
    if delimiter != " ":
        typed_lines.refuse_numbers_in_names(sample, delimiter)
        return Grid(_delimited(text, delimiter, width, only))
    if re.search(r"[^\d \n]", text):
        return Grid(typed_lines.columns_of_lines(text, sample), along_lines=True)
    return Grid(_delimited(text, r"\s+", width), along_lines=True)  # far quicker


def _without_comments(text: str) -> str:
    """And without the brackets of a list as Python or JSON prints it."""
    # The pattern is slow over millions of lines, so it stops after the last line that could match.
    if (last := max((text.rfind(m) for m in ("#", "`", "=", "---") if m[0] in text), default=-1)) >= 0:
        end = text.find("\n", last) + 1 or len(text)
        text = NOT_DATA.sub("", text[:end]) + text[end:]
    if re.match(r"\s*\[\s*([-\d\"']|[tT]rue|[fF]alse)", text) and text.count("[") == 1:
        text = re.sub(r",\s*\n\s*", "\n", text.strip().strip("[]").strip()).replace("'", "")
    if not text or text.isspace():
        raise InputError("The data hold nothing but comments.")
    return text.replace(" / ", "/") if "/" in text else text


def _sample(text: str) -> list[str]:
    return [line.strip(" ") for line in text.lstrip()[:20_000].split("\n") if line.strip()][:100]


def _refuse_prose(sample: list[str], delimiter: str | None) -> None:
    """A table may hold sentences or code in a cell, but then its rows are equally wide."""
    widths = [line.count(delimiter) for line in sample] if delimiter and delimiter != " " else [0]
    if mode(widths) > 0 and widths.count(mode(widths)) > 0.8 * len(widths) and len(sample) > 2:
        return
    speakers = [line for line in sample if line.endswith(":") and sample.count(line) > 1]
    sentences = [line for line in sample if SENTENCE.search(line[:200]) and len(set(line.split())) > 6]
    prose = sum(line in speakers + sentences or bool(CHAT.search(line[:200])) for line in sample)
    code = sum(bool(CODE.search(line[:500])) for line in sample)
    if prose == len(sample) or prose > max(MOST_TITLES, len(sample) / 5) or code > max(1, len(sample) / 4):
        raise InputError(NOT_ROLLS.format("The text is prose, a chat log, markup or code"))


def _widest_line(text: str, delimiter: str) -> int:
    data = np.frombuffer(text.encode(errors="replace") + b"\n", dtype=np.uint8)
    before_end = np.searchsorted(np.flatnonzero(data == ord(delimiter)), np.flatnonzero(data == ord("\n")))
    width = int(np.diff(before_end, prepend=0).max()) + 1
    if min(width, MOST_COLUMNS) * len(before_end) > MOST_CELLS:
        raise InputError(f"The table is past the limit of {MOST_CELLS:,} cells. Give a tally of it instead.")
    return width


def _delimited(text: str, delimiter: str, width: int, only: Sequence[int] | None = None) -> list[Column]:
    # Categories are far quicker, but pandas makes numbers of them, and so 00 of roulette would be 0.
    kind = str if re.search(r"00(?<![\w:.]00)(?![\w:])|\.000", text[:200_000]) else "category"
    options = {"header": None, "dtype": kind, "na_filter": False, "skip_blank_lines": False}
    # `width` counts quoted separators too, and with `usecols` pandas refuses more names than it finds cells.
    picked = {"usecols": only, "index_col": False, "low_memory": False} if only else {}
    frame = frame_of(text, delimiter, names=range(max(only) + 1 if only else width), **options, **picked)
    empty = Column("", (None,), np.zeros(len(frame), dtype=np.int8))
    return [series_column("", frame[place]) if place in frame else empty for place in range(width)]
