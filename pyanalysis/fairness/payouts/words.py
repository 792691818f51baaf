"""A log of spins in words."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.core.results import Block, Description, Table
from pyanalysis.core.words import counted, odds, percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.judged_counts import LOG_HINT
from pyanalysis.fairness.wording import share_text

if TYPE_CHECKING:
    from pyanalysis.fairness.payouts.result import PayoutResult

AMOUNT = {"low": "too little", "high": "too much"}
NEEDS_TOP_PRIZE = (
    "Proving that it pays too little needs the top prize, because one rare win could make up any shortfall. "
    "Give it as a multiple of the bet, as in --top-prize 1000, or give a --paytable."
)


def describe_payout(result: PayoutResult) -> Description:
    rule = result.rule
    blocks: list[Block] = [f"Read {result.summary}.", _truth(result)]
    if rule.chances is not None and (result.details or result.verdict == "biased"):
        blocks.append(_prizes(result, rule.chances))
    if result.details:
        blocks.append(
            f"The evidence is {odds(result.log_evidence)}. A verdict of biased needs "
            f"{rule.bar:,.0f} to 1. It "
            "holds however the bets were chosen."
        )
    return Description(
        _headline(result), [*blocks, " ".join([*_next(result), wording.promise(rule, result.details)])]
    )


def _headline(result: PayoutResult) -> str:
    rule, (low, high) = result.rule, result.interval
    seen = (
        f"It paid back {share_text(result.paid_back, high - low)} of the bets in "
        f"{counted(result.spins, 'spin')}, where it should pay {percent(rule.fair, 4)}."
    )
    tolerance = percent(rule.tolerance or 0, 4)
    if result.verdict == "fair":
        return (
            f"Fair to within {tolerance}{f' on the {rule.direction} side' * bool(rule.direction)}: "
            f"{seen[0].lower()}{seen[1:]}"
        )
    if result.verdict == "biased":
        how = (
            f"it pays {AMOUNT[result.pays]}" if result.pays else "the prizes do not come as the paytable says"
        )
        how += " on some or all sizes of bet" * _rests_on_each_spin(result)
        return (
            f"Biased: {how}. {seen}"
            + f" That is within the tolerance of {tolerance}." * result.within_tolerance
        )
    if rule.top_prize is None and result.paid_back < rule.fair and rule.direction != "high":
        return f"Undecided: without the top prize, no log can show that it pays too little. {seen}"
    if result.log_evidence >= LOG_HINT or not low <= rule.fair <= high:
        if rule.direction and (rule.direction == "low") == (low > rule.fair):
            return f"Undecided: nothing suggests that it pays {AMOUNT[rule.direction]}. {seen}"
        return f"Undecided: it looks suspicious, but that is not yet proved. {seen}"
    return f"Undecided: luck could explain this so far. {seen}"


def _truth(result: PayoutResult) -> str:
    low, high = result.interval
    where = f"at least {share_text(low, 1)}" if math.isinf(high) else wording.between((low, high))
    are_unequal = bool(np.ptp(result.data.bets))
    text = (
        f"Its true return{' on this mix of bets' * are_unequal} is {where}, with "
        f"{wording.sure(result.rule)} confidence."
    )
    if _rests_on_each_spin(result):
        return (
            "The proof counts each spin alike, whatever its bet, and the average spin paid back "
            f"{share_text(result.per_spin, high - low)}. Less is known of the money as a whole, where the "
            f"few largest bets count most. {text}"
        )
    is_excluded = result.verdict == "undecided" and not low <= result.rule.fair <= high
    return text + f" {wording.RANGE_IS_NO_VERDICT}" * is_excluded


def _rests_on_each_spin(result: PayoutResult) -> bool:
    """Whether too little is proved of some size of bet, but not yet of the money as a whole."""
    return result.pays == "low" and bool(np.ptp(result.data.bets)) and result.interval[1] >= result.rule.fair


def _next(result: PayoutResult) -> list[str]:
    rule = result.rule
    if result.verdict != "undecided":
        return []
    if rule.top_prize is None and rule.direction != "high":
        return [NEEDS_TOP_PRIZE]
    sentences = [wording.go_on(rule, "spins")]
    needed = {"biased": result.spins_for_proof, "fair": result.spins_for_fair}
    if forecasts := [(spins, claim) for claim, spins in needed.items() if spins]:
        spins, claim = min(forecasts)
        sentences.append(
            f"If it keeps paying like this, proving it {claim} takes {wording.more(spins, result.spins)}."
        )
    return sentences + [wording.NEEDS_TOLERANCE] * (rule.tolerance is None)


def _prizes(result: PayoutResult, chances: np.ndarray) -> Table:
    rows = [
        [f"{prize:,g}", f"{count:,.0f}", f"{result.spins * chance:,.1f}"]
        for prize, count, chance in zip(result.rule.prizes, result.counts, chances, strict=True)
    ]
    return Table("", ["Prize", "Spins", "Expected"], rows)
