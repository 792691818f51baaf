"""A pity system's log in words."""

from pyanalysis.core.results import Block, Description
from pyanalysis.core.words import counted, percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.rates import one_rate_details
from pyanalysis.fairness.rates.pity import Pity
from pyanalysis.fairness.rates.pulls import Pulls


def describe_pulls(pulls: Pulls, summary: str, details: bool) -> Description:
    rule, read = pulls.rule, f"Read {summary}."
    if not pulls.trials:
        return Description("Undecided: there are no pulls to judge.", [read])
    if pulls.overdue:
        advice = (
            "One such wait is proof, unless the log is wrong. Check that it is in order, misses no success, "
            "and does not mix banners that count their pity apart."
        )
        return Description(f"Biased: the guarantee was broken. {broken(pulls)}", [read, advice])
    blocks: list[Block] = [
        read,
        f"{published(pulls.pity)} Your true overall rate is {wording.between(pulls.interval)}, "
        f"with {wording.sure(rule)} confidence.",
    ]
    if details:
        blocks.append(one_rate_details.evidence(rule, pulls.log_evidence, None))
    if details and pulls.longest_wait:
        blocks.append(f"The longest wait was {counted(pulls.longest_wait, 'pull')}.")
    return Description(
        _headline(pulls), [*blocks, f"{_next(pulls)} {wording.promise(rule, details)}".strip()]
    )


def published(pity: Pity) -> str:
    ramp = f", rising by {percent(pity.ramp[1], 3)} a pull from pull {pity.ramp[0]:,}" if pity.ramp else ""
    return (
        f"A base chance of {percent(pity.base, 3)}{ramp}, with a guarantee at pull {pity.guarantee:,}, makes "
        f"{percent(1 / pity.mean_wait, 3)} overall: one success in {pity.mean_wait:,.1f} pulls."
    )


def broken(pulls: Pulls) -> str:
    most = f"{pulls.pity.guarantee:,} pulls"
    if pulls.longest_wait is None:
        return (
            f"With a success every {most}, there would be more than {pulls.successes:,} in {pulls.trials:,}."
        )
    return f"{counted(pulls.overdue, 'wait')} went past {most}, and the longest took {pulls.longest_wait:,}."


def _headline(pulls: Pulls) -> str:
    seen = (
        f"You got {pulls.successes:,} in {counted(pulls.trials, 'pull')}, "
        f"where {_about(pulls.trials * pulls.fair)} are expected."
    )
    if pulls.verdict == "fair":
        return (
            f"{wording.within(pulls.rule).capitalize()}: the overall rate is that close to what is "
            f"published. {seen}"
        )
    if pulls.verdict == "biased":
        return f"Biased: these pulls do not follow the published chances. {_what_is_off(pulls) or seen}"
    if pulls.looks_odd or pulls.excludes_fair:
        return f"Undecided: these pulls look suspicious, but luck could still explain them. {seen}"
    if pulls.rule.direction:
        return f"Undecided: these pulls do not show that the chances are too {pulls.rule.direction}. {seen}"
    return f"Undecided: these pulls fit the published chances so far. {seen}"


def _what_is_off(pulls: Pulls) -> str:
    """The total can look right, since the guarantee makes up for what comes before it."""
    if not (stretch := pulls.oddest_stretch):
        return ""
    start = pulls.pity.ramp[0] if pulls.pity.ramp else pulls.pity.guarantee
    where = f"At pity {start:,} and above" if stretch.is_ramp else f"Below pity {start:,}"
    return (
        f"{where}, {stretch.successes:,} of {counted(stretch.pulls, 'pull')} succeeded, where "
        f"{_about(stretch.expected)} should have."
    )


def _about(successes: float) -> str:
    return f"about {successes:,.{0 if successes >= 10 else 1}f}"


def _next(pulls: Pulls) -> str:
    if pulls.verdict == "biased" and pulls.seen > pulls.fair and not pulls.pity.ramp:
        return "If the chance rises before the guarantee (soft pity), say how with --ramp, as in 74:6%."
    if pulls.verdict == "biased" and pulls.oddest_stretch and pulls.oddest_stretch.is_ramp:
        return "Check that --ramp is as published."
    if pulls.verdict == "biased":
        return "Check that --fair is the base chance, and not the overall rate with pity counted in."
    if pulls.verdict == "fair":
        return ""
    more = wording.go_on(pulls.rule, "pulls")
    if pulls.waits is None:
        more += " A log of each pull, or of the pulls that each success took, tells more than totals do."
    return more + f" {wording.NEEDS_TOLERANCE}" * (pulls.rule.tolerance is None)
