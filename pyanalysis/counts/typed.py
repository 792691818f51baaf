"""Data typed on the command line: 44/300, several such runs, or a tally."""

import re

from pyanalysis.core.errors import InputError
from pyanalysis.counts.outcomes import UNNAMED
from pyanalysis.counts.successes import checked_runs
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.values import Value, value_of

# Wider than what is legal, so that -3 or NaN is refused as a count and not as a missing file.
NUMBER = r"[+-]?(?:\d+(?:\.\d*)?(?:e[+-]?\d+)?|\.\d+|nan|inf)"
RUN = re.compile(rf"{NUMBER}/{NUMBER}", re.IGNORECASE)
RUN_WITH_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})*/\d{1,3}(,\d{3})+")
COUNT = re.compile(rf"(?:{NUMBER})?", re.IGNORECASE)


def typed_runs(text: str, name: str = UNNAMED) -> Runs | None:
    """From `44/300` or `6/12,7/11`. None for any other text."""
    text = re.sub(r" ?/ ?", "/", text.strip())
    parts = [text.replace(",", "")] if RUN_WITH_THOUSANDS.fullmatch(text) else _split(text)
    return checked_runs(name, map(successes_and_trials, parts)) if all(map(RUN.fullmatch, parts)) else None


def successes_and_trials(run: Value) -> tuple[Value, Value]:
    successes, _, trials = str(run).partition("/")
    return value_of(successes), value_of(trials)


def typed_counts(text: str) -> list[Value] | None:
    """From `166,166,164`. None for any other text."""
    parts = _split(text.strip().strip("[]()"))
    if not any(parts) or not all(COUNT.fullmatch(part) for part in parts):
        return None
    if any(re.fullmatch(r"0\d\d", part) for part in parts):
        raise InputError("Commas separate the counts of a tally: write 1000, not 1,000.")
    return [value_of(part) for part in parts]


def _split(text: str) -> list[str]:
    return re.split(r"\s*[,;]\s*|\s+", text.strip().removesuffix(","))
