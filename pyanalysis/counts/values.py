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
DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d{1,2}")
ACCOUNTANTS_MINUS = re.compile(r"\((\d+)\)|(\d+)-")
THOUSAND_OR_ONE = re.compile(r"\s*[1-9]\d{0,2}(\.\d{3})+\s*")
NATURAL = re.compile(r"^nat(ural)? ?", re.IGNORECASE)  # as in Nat20
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\u200b\u200e\u200f\u2060\ufeff]")
UNKNOWN = re.compile(r"unknown|missing|cocked|n/?a|<na>|nan|null|-?inf(inity)?|\?+|#n/a|#[a-z/0]+[!?]")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_OR_TIME = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}.*|\d{1,2}:\d\d.*"
    rf"|(\w+,? )?(\d\d?[ -])?{MONTH}[ .-]+\d.*"
)
NOT_ROLLS = "{}, not rolls or counts. Give one outcome a cell, such as 17 or Heads, or a tally."

# The words for a success and for its failure.
PAIRS = (
    ("success", "failure"),
    ("success", "fail"),
    ("h", "t"),
    ("heads", "tails"),
    ("head", "tail"),
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    ("t", "f"),
    ("s", "f"),
    ("pass", "fail"),
    ("hit", "miss"),
    ("win", "loss"),
    ("win", "lose"),
    ("w", "l"),
    ("drop", "no drop"),
)
PAIR_WORDS = frozenset(word for pair in PAIRS for word in pair)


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
    digits = NATURAL.sub("", digits)
    if negative := ACCOUNTANTS_MINUS.fullmatch(digits):
        digits = f"-{negative[1] or negative[2]}"
    elif THOUSANDS.fullmatch(digits):
        digits = re.sub(r"[^\d.]", "", digits)
    elif DECIMAL_COMMA.fullmatch(digits):
        digits = digits.replace(",", ".")
    return value_of(float(digits)) if NUMBER.fullmatch(digits) else text or None


def key(value: Value) -> str:
    """The same for two spellings of one word, such as `Heads` and `heads.`."""
    text = "" if value is None else str(value).casefold()
    return text.rstrip(".:!") or text


def abbreviates(short: Value, word: Value) -> bool:
    """True of `H` and `Heads`, and of `fail` and `failure`, but not of `A` and `AB`."""
    short, word = key(short), key(word)
    is_initial = len(short) == 1 and len(word) > 2 and word.replace(" ", "").isalpha()
    return short != word and word.startswith(short) and (is_initial or {short, word} <= PAIR_WORDS)


def is_number(value: Value) -> bool:
    return isinstance(value, int | float)


def is_unknown(value: Value) -> bool:
    """Whether this says that nobody knows the outcome."""
    return isinstance(value, str) and bool(UNKNOWN.fullmatch(value.casefold().rstrip(".:")))


def is_word(value: Value) -> bool:
    return isinstance(value, str) and not is_unknown(value)


def is_date(value: Value) -> bool:
    return isinstance(value, str) and bool(DATE_OR_TIME.fullmatch(key(value)))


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
