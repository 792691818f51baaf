"""One character a roll: 134355 or HTTHT, on one line, on several, or in groups."""

from statistics import median_low

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.request import Request
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tables.table import Table
from pyanalysis.counts.values import is_date, quoted

ALPHABETS = (b"0123456789", b"HTht", b"YNyn", b"WLwl", b"SFsf", b"TFtf")
SPACES = b" \t"
LONGER_THAN_A_COUNT = 10
MOST_TITLES = 5


def character_table(text: str, sample: list[str], request: Request) -> Table | None:
    """None if the text has another layout. `sample` is its first lines."""
    lines = [_bare(line.encode("ascii", "replace")) for line in sample]
    for alphabet in ALPHABETS:
        rolls = [line for line in lines if _is_rolls(line, alphabet)]
        groups = b" ".join(rolls).split()
        if len(groups) == len(rolls) > 1 and len(groups[0]) >= LONGER_THAN_A_COUNT:
            groups.pop()  # the last line may be short
        others = [line for line in lines if line and not _is_rolls(line, alphabet)]
        # A title has letters, or is a date. Any other line is a row of some table.
        are_titles = all(line.lower().islower() or is_date(line.decode()) for line in others)
        if (
            groups
            and are_titles
            and len(others) <= max(MOST_TITLES, len(rolls))
            and _are_strings_of_rolls(groups, request.layout)
        ):
            return _table(text, alphabet, request)
    return None


def _bare(line: bytes) -> bytes:
    return line.strip(b" \t\",;'")


def _is_rolls(line: bytes, alphabet: bytes) -> bool:
    """A few slips of the finger are allowed, to be reported later. Separators are not."""
    others = line.translate(None, alphabet + SPACES)
    has_separator = others.translate(None, b",;|.:/") != others
    return bool(line) and len(others) <= len(line) // 20 and not has_separator


def _are_strings_of_rolls(groups: list[bytes], layout: str | None) -> bool:
    length, characters = median_low(map(len, groups)), b"".join(groups)
    if layout in ("tally", "columns") or length < 3:
        return False
    if length >= LONGER_THAN_A_COUNT or len(groups) == 1 or layout == "rolls" or characters.isalpha():
        return True
    if length < 4 or not any(set(characters) <= set(faces) for faces in (b"123456", b"01")):
        return False
    if len(groups) <= 20:
        raise InputError(
            f"Numbers such as {groups[0].decode()} could be rolls of one digit each (--layout rolls) "
            "or a count for each face (--layout tally). Pass the one that you mean."
        )
    return True


def _table(text: str, alphabet: bytes, request: Request) -> Table:
    if alphabet.isdigit() and (request.sides or 0) > 10:
        raise InputError(
            f"Digits with nothing between them cannot show {request.sides:,} faces. "
            "Put spaces between the rolls, or correct --sides or --fair."
        )
    rolls, skipped = [], []
    for line in map(_bare, text.encode("ascii", "replace").split(b"\n")):
        if _is_rolls(line, alphabet):
            rolls.append(line)
        elif line:
            skipped.append(line.decode())
    codes = np.frombuffer(b"".join(rolls).upper().translate(None, SPACES), dtype=np.uint8)
    values = tuple(int(character) if character.isdigit() else character for character in map(chr, range(128)))
    notes = [f"lines skipped: {quoted(skipped, most=3)}"] if skipped else []
    return Table({0: Column("rolls", values, codes)}, has_header=True, notes=notes)
