"""Phrases that the commands share."""

import math
from collections.abc import Iterable, Sequence
from typing import Protocol

from pyanalysis.core.words import counted, from_log, odds, percent, rounded_up, to_precision
from pyanalysis.fairness.anytime import RAREST
from pyanalysis.fairness.judged_counts import Judged
from pyanalysis.fairness.order import Order
from pyanalysis.fairness.rule import Rule

MOST_NAMED = 5
NEEDS_TOLERANCE = "To prove it fair, say how far off is too little to matter, as in --tolerance 10%."
RANGE_IS_NO_VERDICT = (
    "A range that leaves out the fair value is a strong hint, but no verdict: it is a second test, and to "
    "accuse on either would add up their risks."
)


class Promised(Protocol):
    @property
    def risk(self) -> float: ...

    @property
    def planned(self) -> bool: ...


def sure(rule: Promised) -> str:
    return percent(1 - rule.risk, 9)


def promise(rule: Promised, details: bool) -> str:
    """The last words of an answer."""
    when = "if the count was fixed beforehand" if rule.planned else "however often you check"
    more = "" if details else " --details shows the evidence."
    return f"A verdict is wrong at most {percent(rule.risk, 3)} of the time, {when}.{more}"


def go_on(rule: Promised, plural: str) -> str:
    if rule.planned:
        return f"A planned test cannot be extended, so start afresh with more {plural}."
    return f"Add more {plural} and run this again."


def not_random(noun: str, whose: str = "") -> str:
    return (
        f"The order is not random: each {noun} depends on the one before{whose}. Check that the log was not "
        f"sorted or made up, and how the {noun}s were made, because the figures here assume that they are "
        "independent."
    )


def at_most(bound: float) -> str:
    """Two digits, rounded up so that the bound still holds."""
    rounded = rounded_up(bound)
    return to_precision(rounded, 10 * rounded)


def about(rolls: float, digits: int = 2) -> str:
    """The first digits of a simulated count."""
    return f"{int(float(f'{rolls:.{digits}g}')):,}"


def more(needed: int, so_far: int) -> str:
    return f"about {about(needed - so_far)} more"


def share_text(share: float, width: float) -> str:
    """A percentage, with the decimals that show two digits of an interval's width, or that it is not 0."""
    if math.isnan(share):
        return "–"
    text = to_precision(100 * share, 1000 * min(width, 0.05))
    is_rounded_away = float(text) in (0, 100) and RAREST < share < 1 - 1e-8
    return percent(share) if is_rounded_away else f"{text}%"


def span(interval: Iterable[float]) -> str:
    low, high = interval
    return f"{share_text(low, high - low)} to {share_text(high, high - low)}"


def estimate_cells(share: float, fair: float, interval: Iterable[float]) -> list[str]:
    """What was seen, what is fair and what the truth could be, to matching decimals."""
    low, high = interval
    return [share_text(share, high - low), share_text(fair, high - low), span((low, high))]


def between(interval: Iterable[float]) -> str:
    return "between " + span(interval).replace(" to ", " and ")


def more_data(rule: Rule, total: int, noun: str) -> str:
    if rule.planned:
        return f"a fresh run of {counted(total, noun)} (a planned one cannot be extended)"
    return f"{counted(total, noun)} in all"


def how_often(chance: float) -> str:
    if chance > 0.999:
        return "almost always"
    return "less than once in a million" if chance < 1e-6 else f"{percent(chance)} of the time"


def too_often(share: float, fair: float) -> str:
    """How far a share is from fair, relative to fair."""
    if share >= 2 * fair:
        return f"{from_log(math.log(float(f'{share / fair:.2g}')))} times as often as it should"
    return f"{percent(abs(share / fair - 1))} too {'often' if share > fair else 'seldom'}"


def came_up(share: float, fair: float) -> str:
    return f"came up {too_often(share, fair)}" if share else "never came up"


def within(rule: Rule) -> str:
    side = f" on the {rule.direction} side" if rule.direction and rule.values is None else ""
    return f"fair to within {percent(rule.tolerance or 0, 4)}{side}"


def evidence_cell(log_evidence: float, p_value: float | None) -> str:
    """What the verdict rests on, for a table."""
    if p_value is not None:
        return "< 1e-11" if p_value < 1e-11 else f"{p_value:.2g}"
    return "proof" if log_evidence == math.inf else from_log(log_evidence)


def verdict_cell(judged: Judged) -> str:
    if judged.verdict == "fair":
        return within(judged.rule)
    return "biased, slightly" if judged.verdict == "biased" and judged.within_tolerance else judged.verdict


def names(all_names: Sequence[str]) -> str:
    rest = len(all_names) - MOST_NAMED
    return ", ".join(all_names[:MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def evidence_title(rule: Rule) -> str:
    return "p-value" if rule.planned else "Evidence"


def evidence(rule: Rule, log_evidence: float, p_value: float | None, fair_thing: str) -> str:
    """What the verdict rests on, what it would take, and how often that wrongs `fair_thing`."""
    suspects = round(rule.bar * rule.risk)
    picked = f" for one among {suspects:,}" if suspects > 1 else ""
    wronged = f"even one of {suspects:,} fair ones" if suspects > 1 else fair_thing
    promise = f"That accuses {wronged} at most {percent(rule.risk, 3)} of the time"
    if p_value is not None:
        return (
            f"The p-value is {evidence_cell(log_evidence, p_value)}. A verdict of biased needs "
            f"{1 / rule.bar:.2g} or less{picked}. {promise}, provided that the count was fixed beforehand."
        )
    return (
        f"The evidence is {odds(log_evidence)}. A verdict of biased needs {rule.bar:,.0f} to 1{picked}. "
        f"{promise}, however often you look and whenever you stop."
    )


def order_finding(order: Order, rule: Rule, streak_of: str, noun: str) -> str:
    """For one log. `noun` is roll or trial."""
    proof = f"proved, by {from_log(order.log_evidence)} to 1" if order.depends_on_last_roll else "not shown"
    chance = order.streak_chance
    usual = f"; a fair log of this length has one as long {how_often(chance)}" if chance is not None else ""
    return (
        f"{_streaks(rule, noun)} {proof}. The log has {counted(order.repeats, 'repeat')} where chance "
        "gives about "
        f"{order.expected_repeats:,.0f}. "
        f"The longest streak was {order.longest_streak:,} in a row ({streak_of}){usual}."
    )


def order_findings(streaky: Sequence[str], rule: Rule, noun: str) -> str:
    """For several logs, given the names of those with a finding."""
    return not_random(noun, f", for {names(streaky)}") if streaky else f"{_streaks(rule, noun)} not shown."


def _streaks(rule: Rule, noun: str) -> str:
    return (
        f"That a {noun} depends on the one before, a separate claim with its own "
        f"{percent(rule.risk, 3)} risk, is"
    )
