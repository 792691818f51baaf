"""What one cell means: a number, a word or a blank."""

import re
import unicodedata
from collections.abc import Iterable

from pyanalysis.core.errors import InputError
from pyanalysis.counts.limits import MOST_COUNT

type Value = int | float | str | None
"""None is a blank. A whole number is always an int."""

NUMBER = re.compile(r"[+-]?(\d{1,30}(\.\d*)?|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
THOUSANDS = re.compile(r"[1-9]\d{0,2}([, '’_]\d{3})+(\.0+)?")
WHOLE_WITH_COMMA = re.compile(r"[+-]?\d+,00?")
SEVERAL_ROLLS = re.compile(
    r"\[-?\d{1,4}\]|[\[(]?-?\d{1,4}(( ?[,;|] ?| )-?\d{1,4})+[\])]?|\d\d?(-\d\d?){3,}|\d\d?[-+]\d\d?"
)
LISTED_WORDS = re.compile(r"""\[(["'])[^"']*\1(, ?\1[^"']*\1)*\]""")
THOUSAND_OR_ONE = re.compile(r"\s*[1-9]\d{0,2}(\.\d{3})+\s*")
NATURAL = re.compile(r"^nat(ural)? ?", re.IGNORECASE)  # as in Nat20
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\u200b\u200e\u200f\u2060\ufeff]")
UNKNOWN = re.compile(
    r"unknown|missing|\(blank\)|cocked|n/?a|<na>|nan|null|-?inf(inity)?|\?+|#n/a|#[a-z/0]+[!?]"
)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_OR_TIME = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}.*|\d{1,2}:\d\d.*"
    rf"|(\w+,? )?(\d\d?[ -])?{MONTH}[ .-]+\d.*"
)
NOT_ROLLS = "{}, not rolls or counts. Give one outcome a cell, such as 17 or Heads, or a tally."

# The spellings of a success, and of its failure.
PAIRS = [
    (success.split("|"), failure.split("|"))
    for success, failure in (
        ("heads|head|h", "tails|tail|t"),
        ("yes|y|true|t|1|✓|✔|✅", "no|n|false|f|0|✗|✘|❌"),
        ("success|pass|s", "failure|fail|f"),
        ("win|won|w", "loss|lose|lost|l"),
        ("hit", "miss"),
        ("drop", "no drop"),
    )
]
PAIR_WORDS = frozenset(word for pair in PAIRS for side in pair for word in side) - {"0", "1"}


def value_of(cell: object) -> Value:
    """`3`, `" 3.0"` and `"３"` are all 3."""
    if cell is None:
        return None
    if isinstance(cell, str) and cell.isdecimal() and len(cell) < 20:
        return int(cell)
    if isinstance(cell, int | float) and not isinstance(cell, bool) and -1e300 < cell < 1e300:
        return int(float(cell)) if float(cell).is_integer() else float(cell)
    text = " ".join(unicodedata.normalize("NFKC", INVISIBLE.sub("", str(cell))).split())
    digits = text.replace("−", "-").replace("–", "-").lstrip("'=").strip('"')
    digits = NATURAL.sub("", digits).rstrip("!")
    if THOUSANDS.fullmatch(digits):
        digits = re.sub(r"[^\d.]", "", digits)
    elif WHOLE_WITH_COMMA.fullmatch(digits):
        digits = digits.replace(",", ".")
    return value_of(float(digits)) if NUMBER.fullmatch(digits) else text or None


def values_of(cells: Iterable[object]) -> list[Value]:
    """Of cells that belong together, where one can say what another means."""
    cells = list(cells)
    texts = [str(cell).strip() for cell in cells]
    values = [value_of(cell) for cell in cells]
    has_zero, digits = "0" in texts, set(filter(str.isdigit, texts))
    for place, text in enumerate(texts):
        # Beside 0, roulette's 00 is another pocket. Beside 987, the cell 1.000 may well be a thousand.
        if (has_zero and text == "00") or (digits and "." in text and THOUSAND_OR_ONE.fullmatch(text)):
            values[place] = text
    if {"+", "-"} <= set(values) and not any(v for v in values if is_number(v)):  # Fate dice
        return [1 if value == "+" else -1 if value == "-" else value for value in values]
    return values


def key(value: Value) -> str:
    """Letter case is the only difference between two words that does not make two faces."""
    return "" if value is None else str(value).casefold()


def bare(value: Value) -> str:
    """A label without the mark that ends it: `Heads:` is `heads`."""
    return key(value).rstrip(".:!") or key(value)


def pair_of(values: Iterable[Value]) -> tuple[list[str], list[str]] | None:
    """The spellings of a success and of a failure, if these values are all heads and tails, or the like."""
    words = set(map(bare, values))
    return next((p for p in PAIRS if words - {"0", "1"} and words <= {*p[0], *p[1]}), None)


def rolls_in_cell(value: Value) -> list[Value]:
    """Those of `4, 6`, `[4, 6]` or `["bar", "bell"]`. Empty for any other cell."""
    if isinstance(value, str) and LISTED_WORDS.fullmatch(value):
        return [value_of(word) for word in value.split(value[1])[1::2]]
    is_list = isinstance(value, str) and SEVERAL_ROLLS.fullmatch(value)
    return [int(roll) for roll in re.findall(r"(?<!\d)-?\d+", str(value))] if is_list else []


def is_number(value: Value) -> bool:
    return isinstance(value, int | float)


def is_unknown(value: Value) -> bool:
    """Whether this says that nobody knows the outcome."""
    return isinstance(value, str) and bool(UNKNOWN.fullmatch(bare(value)))


def is_word(value: Value) -> bool:
    return isinstance(value, str) and not is_unknown(value)


def is_date(value: Value) -> bool:
    return isinstance(value, str) and bool(DATE_OR_TIME.fullmatch(key(value))) and not rolls_in_cell(value)


def count_of(value: Value, what: str) -> int:
    if not isinstance(value, int) or value < 0:
        shown = "blank" if value is None else quoted([value])
        hint = " If the point marks thousands, remove it." if THOUSAND_OR_ONE.fullmatch(str(value)) else ""
        raise InputError(f"{what} must be a whole number of 0 or more, not {shown}.{hint}")
    if value > MOST_COUNT:
        raise InputError(f"{what} is {value:,}, past the limit of {MOST_COUNT:,}.")
    return value


def quoted(values: Iterable[Value], most: int = 6) -> str:
    """A few values for a message, words in quotes."""
    return listed((repr(shortened(v)) if isinstance(v, str) else str(v) for v in values), most)


def listed(texts: Iterable[str], most: int = 6) -> str:
    texts = list(texts)
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def shortened(text: str) -> str:
    return text if len(text) <= 40 else text[:37] + "..."
