"""What people call their columns."""

import re

from pyanalysis.counts.values import MONTH, is_date, key


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


FACE = _names("face faces side pips")
ROLL = _names(
    "roll rolls rolled result results value values outcome outcomes flip flips toss tosses throw throws"
)
COUNT = _names("count counts frequency freq tally times occurrences observed")
COUNT_BESIDE_FACES = _names("n rolls total number amount")
TRIALS = _names("n trials attempts tries kills kc runs total games pulls rolls flips tosses barters chests")
SUCCESSES = _names("k successes success drops hits wins heads yes")
FAILURES = _names("failures failure fails misses losses tails no")
# In this order they make a name such as "Ann white d20".
LABEL_ORDER = (
    *("player", "name", "label", "group", "brand", "set", "colour", "color"),
    *("coin", "die id", "die name", "dice", "die", "die type", "sides"),
)
LABEL = frozenset(LABEL_ORDER)

# Words that rule a column out, wherever they stand in its name.
INDEX = re.compile(
    r"^#$|^(no|nr|obs|observation|trial|row|id|attempt|run|round|turn|session)$|\b(index|idx|unnamed)\b"
)
DATE = re.compile(r"\b(date|datetime|time|timestamp|day|weekday|month|year|when)\b")
TOTAL = re.compile(r"\b(totals?|sum|mean|average|avg|cumulative)\b")
DERIVED = re.compile(
    r"^(%|p)$|\b(expected|percent|percentage|pct|share|proportion|probability|rate|modifier|bonus)\b"
)
NUMBERED_ROW = re.compile(r"\d+\)|(roll|throw|toss|flip|trial|#) ?#?\d+")
NOTE = re.compile(r"\b(notes?|comments?|remarks?)\b")
DAY = re.compile(rf"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|\d+ {MONTH}|\d\d?/\d\d?")
STEM_AND_NUMBER = re.compile(r"(\D+?) ?#?(\d+)( ?\(.*\))?")


def plain(name: str) -> str:
    """`Die_Type` and `die type` are one name."""
    return re.sub(r"[_.\s]+", " ", key(name)).strip(" ?")


def is_named(name: str, names: frozenset[str] | re.Pattern[str]) -> bool:
    return bool(names.search(plain(name))) if isinstance(names, re.Pattern) else plain(name) in names


def stem(label: str) -> str | None:
    """The `run` of `Run 12`."""
    match = STEM_AND_NUMBER.fullmatch(plain(label))
    return match[1] if match else None


def is_occasion(label: str) -> bool:
    """Whether it says when, as `Tue`, `3 Jan 2024` and `Day 2` do, and not which die or which item."""
    word = stem(label) or ""
    is_numbered = bool(INDEX.search(word) or DATE.search(word)) or f"{word}s" in TRIALS
    return is_numbered or is_date(label) or bool(DAY.fullmatch(plain(label)))
