"""One rate in a few plain words: the verdict, what was read, one interval, and what to do next."""

from pyanalysis.core.results import Block, Description
from pyanalysis.core.words import percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rates.one_rate_details import details_of, posterior
from pyanalysis.fairness.simulate import forecast
from pyanalysis.fairness.wording import about, between, share_text

USUAL_RETURNS = 0.8, 0.995
MOST_WITH_PITY = 0.1


def describe_rate(drops: Drops, summary: str, details: bool) -> Description:
    read = f"Read {summary}."
    if not drops.trials:
        return Description("Undecided: there are no trials to judge.", [read, *[posterior(drops)] * details])
    blocks: list[Block] = [read, _truth(drops), *(details_of(drops) if details else [])]
    blocks += [wording.not_random("trial")] * drops.is_streaky
    advice = [*_next(drops), *_other_questions(drops), wording.promise(drops.rule, details)]
    return Description(_headline(drops), [*blocks, " ".join(advice)])


def _headline(drops: Drops) -> str:
    low, high = drops.interval
    rule, way = drops.rule, "high" if drops.seen > drops.fair else "low"
    seen = (
        f"{drops.successes:,} of {drops.trials:,} is {share_text(drops.seen, high - low)}, "
        f"where it should be {percent(drops.fair, 3)}."
    )
    if drops.verdict == "fair":
        return f"{wording.within(rule).capitalize()}: {seen}"
    if drops.verdict == "biased":
        small = (
            f" That is within the tolerance of {percent(rule.tolerance or 0, 4)}." * drops.within_tolerance
        )
        return f"Biased, {'slightly ' * drops.within_tolerance}too {way}: {seen}{small}"
    if drops.is_streaky:
        why = "these trials cannot be judged, because each depends on the one before"
    elif rule.direction not in (None, way):
        why = f"nothing suggests that the rate is too {rule.direction}"
    elif drops.looks_odd or drops.is_rare_luck or drops.excludes_fair:
        why = f"the rate looks too {way}, but that is not yet proved"
    else:
        why = "this looks like normal luck so far"
    return f"Undecided: {why}. {seen}"


def _truth(drops: Drops) -> str:
    low, high = drops.interval_alone if drops.verdict == "fair" else drops.interval
    sure = f"with {wording.sure(drops.rule)} confidence"
    if drops.verdict == "biased" and not drops.excludes_fair:  # one side is settled before both are
        fair = percent(drops.fair, 3)
        if drops.seen < drops.fair:
            return f"The true rate is lower than {fair}, and at least {share_text(low, high - low)}."
        return f"The true rate is higher than {fair}, and at most {share_text(high, high - low)}."
    is_excluded = drops.verdict == "undecided" and drops.excludes_fair
    return (
        f"The true rate is {between((low, high))}, {sure}." + f" {wording.RANGE_IS_NO_VERDICT}" * is_excluded
    )


def _next(drops: Drops) -> list[str]:
    rule = drops.rule
    if drops.verdict != "undecided" or drops.is_streaky:
        return []
    sentences = [wording.go_on(rule, "trials")]
    can_be_accused = rule.direction in (None, "high" if drops.seen > drops.fair else "low")
    needed = forecast(rule, drops.counts / drops.trials, "biased", drops.seed) if can_be_accused else None
    if needed and needed > drops.trials:
        sentences.append(
            f"If your luck stays the same, proof of bias takes {wording.more(needed, drops.trials)}."
        )
    if rule.tolerance is None:
        sentences.append(wording.NEEDS_TOLERANCE)
    elif drops.rolls_for_fair:
        sentences.append(
            f"Proving a rate {wording.within(rule)} typically takes about "
            f"{about(drops.rolls_for_fair)} trials."
        )
    return sentences


def _other_questions(drops: Drops) -> list[str]:
    """Two kinds of data look like successes in trials, and are not."""
    if USUAL_RETURNS[0] <= drops.fair <= USUAL_RETURNS[1] and drops.sequence is None:
        return ["If these are amounts won and bet, this answer is void: give the log of spins to payout."]
    if drops.verdict == "biased" and drops.fair < min(drops.seen, MOST_WITH_PITY):
        return ["If the game has a pity system, describe it with --guarantee and --ramp."]
    return []
