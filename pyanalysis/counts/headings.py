"""What people call their columns. A clear name settles what a column is; the look of its numbers does not."""

import re

from pyanalysis.counts.values import MONTH, bare, is_date

FACE = re.compile(r"^(die |dice )?(face|side|pips)$")
ROLL = re.compile(
    r"^((die|dice|d\d+|coin|natural|raw) )?(roll|rolled|result|outcome|flip|toss|throw)( result| value)?$"
    r"|^(nat|natural)( value| \d+)?$"
)
# These may name rolls, but as well how many there were, or what something is worth.
MAYBE_ROLL = re.compile(r"^(rolls|results|values?|outcomes|flips|tosses|throws|number)$")
HEADING = re.compile(r"^(item|kind|type|name|rarity|rank|stars?|tier|symbol|reel|colou?r|loot)$")
COUNT = re.compile(r"^(counts?( of .*)?|frequency|freq|tally|times( rolled)?|occurrences|observed)$")
COUNT_OF_FACE = re.compile(r"^(n|rolls|number|amount)$")
TRIALS = re.compile(
    r"^(total |n |num |number of )?(n|trials|attempts|tries|kills|kill count|kc|runs|total|games|pulls"
    r"|rolls|flips|tosses|spins|barters|chests)$"
)
SUCCESSES = re.compile(r"^(k|success(es)?|drops?|dropped|hits?|wins?|won|heads|h|yes)( so far)?$")
FAILURES = re.compile(r"^(failures?|fails|misses|losses|lost|tails|t|no)$")
GROUP = re.compile(
    r"^((player|die|dice|coin)( ?(id|name|type|no|num|number|#))?|(die|dice) colou?r|brand|sides)$"
)
WITHIN_A_BRAND = re.compile(r"^(colou?r|label|name)$")
MAYBE_GROUP = re.compile(r"\b(die|dice|player|user|character|person|set|id|name|group|machine|size|faces)\b")
SIDES = re.compile(r"^(sides|faces)$")
DIE = re.compile(r"\b(die|dice|coin|d\d+|d%)")
COLOUR = re.compile(r"^(black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown|clear)$")
OUTCOME = re.compile(r"\b(rarity|rank|stars?|tier|symbols?|reels?|colou?r|loot|dropped|winning|dice)\b|[⭐★]")
CODE = re.compile(r"\b(u?id|type|code|version|banner|group|pity|rarity)\b|[⭐★]")
BANNER = re.compile(r"^(banner|pool|gacha)( ?(id|name|type))?$")
MACHINE = re.compile(r"^(machine|cabinet|terminal|slot|game)( ?(id|name|no|num|number|#))?$")
PERSON = re.compile(r"^(user|character|person|pupil|author)$")
BET = re.compile(r"\b(bets?|stakes?|wager(s|ed)?)\b")
PAYOUT = re.compile(r"\b(payouts?|wins?|won|winnings|prize|paid|returns?)\b")
MEASURE = re.compile(
    r"\b(level|lvl|temp|temperature|hour|minute|age|rank|stars?|damage|dc|hp|score"
    r"|minutes|seconds|hours|gold|xp|price|cost)\b"
)
ADVANTAGE = re.compile(r"\b(dis)?adv(antage)?\b")
TRIAL = re.compile(r"^(kills?|kc|chest|trial|attempt)( ?(#|no|num|number|id|count))?$")
LOTTERY = re.compile(r"\b(winning|lotto|lottery|balls?|drawn)\b")

# Names that rule a column out as the data.
INDEX = re.compile(
    r"^(#|no|nr|obs|observation|trial|row|id|attempt|run|round|turn|game|session)$|\b(index|idx|unnamed)\b"
    r"|^(roll|throw|toss|flip|trial|spin|pull|run|kill|row) ?(#|no|nr|num|number|id)$"
)
TOTAL = re.compile(r"\b(totals?|sum|mean|average|avg|cumulative)\b")
DATE = re.compile(r"\b(date|datetime|time|timestamp|day|weekday|month|year|when)\b")
MODIFIER = re.compile(r"\b(modifier|bonus)\b|^((n|num|number of) dice|dice count)$")
NOTE = re.compile(r"\b(notes?|comments?|remarks?)\b")
DERIVED = re.compile(
    r"^p$|%$|\b(expected|percent|percentage|pct|share|proportion|probability|chance|odds|rate)\b"
)

# The labels of rows that are no data.
SUMS = re.compile(r"(\w+ |sub-?)?(totals?|sums?)( rolls| of .*)?|expected")
STATISTIC = re.compile(r"average|avg|mean|median|mode|min|max|std ?dev|stdev|sd")

SIZE_IN_NAME = re.compile(
    r"(?<![a-z0-9])(\d*)d(\d{1,3}|%)((?:k[hl]?\d*)?(?: ?[+-] ?\d+)?)(?![a-z0-9])", re.IGNORECASE
)
ONE_DIE = re.compile(r"1?d(\d{1,3})(?: ?\+ ?(\d+)| ?- ?\d+)?")
DAY = re.compile(
    rf"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|\d+ {MONTH}|\d\d?/\d\d?|\[?\d+[)\]]?"
)
STEM_AND_NUMBER = re.compile(r"(\D+?) ?#?(\d+)( ?\(.*\))?")


def plain(name: object) -> str:
    """`dieType`, `Die_Type` and `die type` are one name."""
    return re.sub(r"[_.\s]+", " ", bare(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", str(name)))).strip(" ?")


def is_named(name: object, *patterns: re.Pattern[str]) -> bool:
    return any(pattern.search(plain(name)) for pattern in patterns)


def is_familiar(name: object) -> bool:
    return is_named(name, FACE, ROLL, MAYBE_ROLL, COUNT, TRIALS, GROUP, HEADING)


def stem(label: object) -> str | None:
    """The `run` of `Run 12`."""
    match = STEM_AND_NUMBER.fullmatch(plain(label))
    return match[1] if match else None


def is_occasion(label: str) -> bool:
    """Whether it says when, as `Tue`, `3 Jan 2024`, `Day 2` and `Roll 7` do, and not which die or item."""
    word = stem(label) or ""
    is_numbered = is_named(word, INDEX, DATE, ROLL) or is_named(f"{word}s", TRIALS)
    return is_numbered or is_date(label) or bool(DAY.fullmatch(plain(label)))
