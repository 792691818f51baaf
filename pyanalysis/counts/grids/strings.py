"""One character a roll: 134355 or HTTHT, on one line, on several, or in groups."""

import re
from statistics import median_low

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.request import Request, Unclear

ALPHABETS = "|".join(f"[{letters}][{letters} ]+" for letters in ("0-9", "HT", "YN", "WL", "TF", "SF"))
STRING = re.compile(rf"^([^\n:]*: *|[\" ]*)({ALPHABETS})[\",; ]*$", re.MULTILINE | re.IGNORECASE)
SLIP = re.compile(r"(?<=\d{9})[a-zA-Z](?=\d{9})")
LONGER_THAN_A_COUNT = 10
MOST_SLIPS = 5


def are_strings(lines: list[str], request: Request) -> bool:
    """From a sample of the lines, of which some may be titles or names."""
    matches = [match for line in lines if (match := STRING.fullmatch(SLIP.sub("", line)))]
    groups = [group for match in matches for group in match[2].split()]
    is_alone = len(groups) == 1 and not matches[0][1].strip('" ')
    if len(groups) == len(matches) > 1 and len(groups[0]) >= LONGER_THAN_A_COUNT:
        groups.pop()  # the last line may be short
    rows_of_a_table = [line for line in lines[1:] if re.search(r"\d[,;|\t]+ ?\w|\w[,;|\t]\d", line)]
    is_told = request.layout in ("tally", "columns")
    if not groups or is_told or rows_of_a_table or len(lines) - len(matches) > max(5, len(matches)):
        return False
    length, characters = median_low(map(len, groups)), set("".join(groups))
    is_sure = length >= LONGER_THAN_A_COUNT or is_alone or request.layout == "rolls" or groups[0].isalpha()
    is_likely = length > 3 and (characters <= set("123456") or characters <= set("01"))
    are_times = len(groups) > 2 and length in (10, 13) and len({group[:3] for group in groups}) == 1
    if (
        length < 3
        or are_times
        or not (is_sure or is_likely)
        or (is_alone and any(map(str.isdigit, lines[:-1])))
    ):
        return False
    if not is_sure and len(groups) <= 20:
        reason = f"Numbers such as {groups[0]} could be rolls of one digit each, or counts."
        raise Unclear(reason, {"layout": "rolls"}, {"layout": "tally"})
    if groups[0].isdigit() and (request.sides or 0) > 10:
        raise InputError(f"Digits with nothing between them cannot show {request.sides:,} faces. Add spaces.")
    return True


def one_column(text: str, lines: list[str]) -> Column | None:
    """The quick way, for text that holds nothing but rolls and a few slips of the finger."""
    if ":" in text or not all(len(line) == 1 or STRING.fullmatch(SLIP.sub("", line)) for line in lines):
        return None
    codes = np.frombuffer(text.encode("ascii", "replace").upper().translate(None, b' \t\n",;'), np.uint8)
    column = Column("rolls", tuple(int(c) if c.isdigit() else c for c in map(chr, range(128))), codes)
    slips = sorted(column.words.values(), reverse=True)[0 if column.is_numeric else 2 :]
    return column if sum(slips) <= MOST_SLIPS else None


def spaced_out(text: str) -> str:
    return STRING.sub(lambda line: line[1].strip('"') + " ".join(line[2].replace(" ", "")), text)
