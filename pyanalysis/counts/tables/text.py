"""From text to a table: comments, the separator, and the cells."""

import io
import re
from dataclasses import replace
from itertools import islice
from statistics import median_low, mode

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.limits import MOST_CELLS, MOST_COLUMNS
from pyanalysis.counts.request import Request
from pyanalysis.counts.tables.characters import MOST_TITLES, character_table
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tables.frames import series_column
from pyanalysis.counts.tables.table import Table
from pyanalysis.counts.tables.tidy import tidy
from pyanalysis.counts.values import NOT_ROLLS, PAIR_WORDS, THOUSANDS, is_date, is_number, key, value_of

SAMPLE_CHARACTERS = 20_000
SAMPLE_LINES = 200
# A header such as `#,roll` and a spreadsheet error such as `#N/A` are no comments.
COMMENT = r"#(?![ ]*[,;\t|]|N/A|[A-Z/0]+[!?]).*"
NOT_DATA = re.compile(
    rf"^(?:[ ]*{COMMENT}|```.*|\"?sep=.\"?|[ |:+]*[-=]{{3}}[-=|:+ ]*)(?:\n|\Z)", re.MULTILINE
)
# `6s: 186`, or `Run 12: no drop`.
LABELLED = re.compile(r"(?!\d+:\d\d:)[^:=,;|\t]+([:=])\s*\d[\d,]*|[^\d:=,;|\t]+\d+ ?(:)\s*[^\d:=,;|\t]+")
SPACED_NUMBERS = re.compile(r"\d+( +\d+){2,}")
LISTED_NUMBERS = re.compile(r"\d+([,;] *\d+)+,?")
CODE = re.compile(r"</?[a-zA-Z!?][^<>]*>|[{}]|\w\([^)]*[^s)]\)|\w\(\)|\w = [^\d\s]")
SENTENCE = re.compile(r"(\b[^\W\d]{2,},? ){5}")
LARGEST_USUAL_FACE = 20


def text_table(text: str, request: Request) -> Table:
    for old, new in (("\r\n", "\n"), ("\r", "\n"), ("\0", ""), ("\ufeff", "")):
        if old[0] in text:  # looking for one character is far quicker than replacing
            text = text.replace(old, new)
    text = _without_comments(text)
    if text.startswith("[") and text.rstrip().endswith("]"):  # a list, as Python or JSON prints it
        text = text.rstrip()[1:-1]
    if "/" in text:
        text = text.replace(" / ", "/")
    sample = [line.strip(" ") for line in text.lstrip()[:SAMPLE_CHARACTERS].split("\n") if line.strip()]
    sample = sample[:SAMPLE_LINES]
    if not sample:
        raise InputError("The data hold nothing but comments.")
    if table := character_table(text, sample, request):
        return table

    separator = _separator(sample)
    if _is_document(sample, separator):
        raise InputError(NOT_ROLLS.format("The text is prose, markup or code"))
    is_spaced = any(SPACED_NUMBERS.fullmatch(line) and not THOUSANDS.fullmatch(line) for line in sample)
    if is_spaced and any(map(LISTED_NUMBERS.fullmatch, sample)):  # typed one way, then the other
        text, separator = text.replace(",", " ").replace(";", " "), " "
        sample = [line.replace(",", " ").replace(";", " ") for line in sample if line.strip(",; ")]
    if separator == " ":
        text = _with_titles_quoted(text, sample)
    width = _widest_line(text, separator) if separator else 1
    if separator and width > MOST_COLUMNS:  # long lines of rolls: too many to be a column each
        column = _columns(text.replace(separator, "\n"), None, 1)[0]
        if len(column.words) < MOST_COLUMNS / 2:
            return replace(tidy([column.take(~column.holds([None]))]), one_line=True)
    table = replace(tidy(_columns(text, separator, width)), spaced=separator == " ")
    return _with_labels_named(table) if separator in (":", "=") else table


def _is_document(lines: list[str], separator: str | None) -> bool:
    """A table may hold sentences or code in a cell, but then its rows are equally wide."""
    widths = [line.count(separator) for line in lines] if separator and separator != " " else [0]
    if mode(widths) > 0 and widths.count(mode(widths)) > 0.8 * len(widths):
        return False
    if sum(bool(CODE.search(line[:500])) for line in lines) > max(1, len(lines) / 4):
        return True
    # Sentences may stand above the data, but not in their place.
    is_prose = [bool(SENTENCE.search(line[:500])) and len(set(line.split()[:50])) > 6 for line in lines]
    return sum(is_prose) > len(lines) / 4 and (all(is_prose) or sum(is_prose) > MOST_TITLES)


def _with_labels_named(table: Table) -> Table:
    """In `label: value` lines, say whether the labels are faces or only number the lines, where they show."""
    if table.has_header or len(table.columns) != 2:
        return table
    (first, labels), (second, values) = table.places.items()
    words = list(islice(labels.words, SAMPLE_LINES))
    stems = set(map(headings.stem, words))
    if len(stems) == 1 and (stem := stems.pop()) and stem not in headings.FACE | headings.LABEL:
        if headings.is_occasion(words[0]) or max(values.numbers, default=0) <= 1:
            return replace(table, places={first: labels.renamed("row"), second: values.renamed("value")})
        numbers = [re.sub(r"^\D+(?=\d)", "", str(label)) for label in labels.values]
        labels = Column.of_codes(labels.name, numbers, labels.codes)
    faces = labels.numbers
    are_faces = len(faces) == len(labels) > 1 and max(faces) <= LARGEST_USUAL_FACE and values.is_numeric
    if are_faces and max(faces) - min(faces) >= len(faces):  # line numbers would have no gap
        labels, values = labels.renamed("face"), values.renamed("count")
    return replace(table, places={first: labels, second: values}, keyed=True)


def _without_comments(text: str) -> str:
    # The pattern is slow over millions of lines, so it stops after the last line that could match.
    last = max((text.rfind(mark) for mark in ("#", "`", "=", "---") if mark[0] in text), default=-1)
    if last < 0:
        return text
    end = text.find("\n", last) + 1 or len(text)
    return NOT_DATA.sub("", text[:end]) + text[end:]


def _separator(lines: list[str]) -> str | None:
    """The one that most lines have, or the first two where later lines are short."""
    labelled = [match[1] or match[2] for line in lines if (match := LABELLED.fullmatch(line.strip()))]
    if len(labelled) > max(1, len(lines) / 2):
        return labelled[0]
    for separator in "\t;,|":
        has_it = [separator in line for line in lines]
        if sum(has_it) > len(lines) / 2 or has_it[:2] == [True, True] or (has_it[-1] and len(lines) <= 2):
            return separator
    return " " if sum(map(_is_spaced_data, lines)) > (len(lines) - 1) / 2 else None


def _is_spaced_data(line: str) -> bool:
    """True of `3 5 1` and `H T`, but not of `no drop`."""
    cells = [value_of(cell) for cell in line.split()[:10]]
    if len(cells) < 2 or key(line) in PAIR_WORDS:
        return False
    return any(map(is_number, cells)) or all(key(cell) in PAIR_WORDS or "/" in key(cell) for cell in cells)


def _with_titles_quoted(text: str, sample: list[str]) -> str:
    """Keep a title in one cell, so that the 3 of `Rolls on 3 May` is no roll."""
    usual_width = median_low(len(line.split()) for line in sample[-3:])
    for line in sample[:-1]:
        cells = [value_of(cell) for cell in line.split()]
        if is_number(cells[0]) or all(key(cell) in PAIR_WORDS for cell in cells):
            break
        if _is_labelled_row(line, sample[-1]):
            break
        if len(cells) == usual_width and not any(map(is_number, cells)):
            break  # the header
        if len(cells) != usual_width or is_number(value_of(sample[-1].split()[0])):
            text = text.replace(line, '"' + line.replace('"', "") + '"', 1)
    return text


def _is_labelled_row(line: str, last_line: str) -> bool:
    """True of `Mon 12 5 20`, whatever its length, and of `Mon: 12` if the data end in such a line."""
    shape = "".join("n" if is_number(value_of(cell)) else "w" for cell in line.split()[:50])
    has_colons = all(re.search(r": +\d+( |$)", text) for text in (line, last_line))
    return not is_date(line) and ("nnn" in shape or shape.endswith("nn") or has_colons)


def _widest_line(text: str, separator: str) -> int:
    data = np.frombuffer(text.encode(errors="replace") + b"\n", dtype=np.uint8)
    is_separator = data == ord(separator)
    if separator == " ":
        is_separator |= data == ord("\t")
        is_separator[1:] &= ~is_separator[:-1]  # a run of spaces is one separator
    before_line_end = np.searchsorted(np.flatnonzero(is_separator), np.flatnonzero(data == ord("\n")))
    width = int(np.diff(before_line_end, prepend=0).max()) + 1
    if min(width, MOST_COLUMNS) * len(before_line_end) > MOST_CELLS:
        raise InputError(f"The table is past the limit of {MOST_CELLS:,} cells. Give a tally of it instead.")
    return width


def _columns(text: str, separator: str | None, width: int) -> list[Column]:
    import pandas as pd

    if width > MOST_COLUMNS:
        raise InputError(f"The table is past the limit of {MOST_COLUMNS:,} columns.")
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode(errors="replace")),
            sep={None: "\0", " ": r"\s+"}.get(separator, separator),
            header=None,
            names=range(width),
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except ValueError as error:
        raise InputError(
            f"The data are not a table: look for a stray quotation mark ({str(error).strip()})."
        ) from error
    return [series_column("", frame[place]) for place in frame]
