"""Several rates as one answer, in words and tables."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from pyanalysis.core.results import Block, Description, Table
from pyanalysis.core.words import percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.judged_counts import LOG_HINT
from pyanalysis.fairness.rates import one_rate_details
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rates.pulls import Pulls
from pyanalysis.fairness.rates.pulls_words import broken, published

if TYPE_CHECKING:
    from pyanalysis.fairness.rates.result import RateResult

INDEPENDENT = " The data sets must be independent, with none left out for its result."
SAME_TRIALS = " The columns' evidence is averaged, not multiplied. None may be left out for its result."
MOST_IN_FULL = 10  # posteriors for more data sets than this would bury the answer


def describe_sets(result: RateResult) -> Description:
    ranked, rule, details = sorted(result.sets, key=lambda drops: drops.rank), result.rule, result.details
    columns = ["Data", "Successes", "Seen", "If fair", "Could really be", "On its own"]
    table = Table(
        "", columns + [wording.evidence_title(rule)] * details, [_row(it, details) for it in ranked]
    )
    blocks: list[Block] = [f"Read {result.summary}.", table]
    blocks += [wording.RANGE_IS_NO_VERDICT] * any(
        it.verdict == "undecided" and it.excludes_fair for it in ranked
    )
    with_pity = [drops for drops in ranked if isinstance(drops, Pulls)]
    blocks += dict.fromkeys(published(pulls.pity) for pulls in with_pity)
    blocks += [f"The guarantee was broken for {it.name}. {broken(it)}" for it in with_pity if it.overdue][
        :MOST_IN_FULL
    ]
    if details and math.isfinite(result.log_evidence):
        blocks += _evidence(result, ranked) + ([] if with_pity else _beliefs(result))
    streaky = [drops.name for drops in ranked if drops.is_streaky]
    if streaky or (details and any(drops.order for drops in ranked)):
        blocks.append(wording.order_findings(streaky, rule, "trial"))
    go_on = wording.go_on(rule, "trials") if result.verdict == "undecided" else ""
    versus = " To ask whether two of them differ, use versus." * (len({drops.fair for drops in ranked}) == 1)
    return Description(
        _headline(result, ranked), [*blocks, f"{go_on}{versus} {wording.promise(rule, details)}".strip()]
    )


def _evidence(result: RateResult, ranked: list[Drops]) -> list[Block]:
    own = ranked[0].rule
    needed = f"a p-value of {1 / own.bar:.2g}" if own.planned else f"odds of {own.bar:,.0f} to 1"
    return [
        one_rate_details.evidence(result.rule, result.log_evidence, result.p_value)
        + (INDEPENDENT if result.independent else SAME_TRIALS),
        f'"Could really be" holds for all data sets together, with {wording.sure(own)} confidence. "On '
        'its own" is '
        f"a separate question, with its own {percent(own.risk, 3)} risk for the whole table: "
        f"there a verdict of biased needs {needed}.",
    ]


def _beliefs(result: RateResult) -> list[Block]:
    blocks: list[Block] = []
    for drops in result.sets if len(result.sets) <= MOST_IN_FULL else ():
        blocks.append(one_rate_details.posterior(drops, f"For {drops.name}, under"))
        blocks.append(one_rate_details.sensitivity(drops, ""))
    lead = "For all the data, Hornbeck's"
    return [*blocks, one_rate_details.hornbeck(result.log_hornbeck_factor, result.sets[0], lead)]


def _headline(result: RateResult, ranked: list[Drops]) -> str:
    together = f"taking the {len(ranked):,} data sets together"
    top = ranked[0]
    if result.verdict == "fair":
        return f"{wording.within(result.rule).capitalize()}: all {len(ranked):,} rates are that close."
    if math.isinf(result.log_evidence):
        return f"Biased: the guarantee was broken, for {top.name}."
    if result.verdict == "biased":
        small = all(drops.within_tolerance for drops in ranked)
        return (
            f"Biased{', but within the tolerance' if small else ''}, {together}. The clearest is {top.name}, "
            f"where success {wording.came_up(top.seen, top.fair)}."
        )
    if accused := [drops.name for drops in ranked if drops.verdict == "biased"]:
        return f"Undecided, {together}, but biased on its own: {wording.names(accused)}."
    is_odd = (
        result.log_evidence >= LOG_HINT if result.p_value is None else result.p_value <= 2 / result.rule.bar
    )
    if is_odd or any(it.looks_odd or it.is_streaky or it.is_rare_luck or it.excludes_fair for it in ranked):
        return f"Undecided, {together}: some look suspicious, but nothing is proved."
    return f"Undecided, {together}: this looks like normal luck so far."


def _row(drops: Drops, details: bool) -> list[str]:
    return [
        drops.name,
        f"{drops.successes:,} of {drops.trials:,}",
        *wording.estimate_cells(drops.seen, drops.fair, drops.interval),
        wording.verdict_cell(drops),
        *[wording.evidence_cell(drops.log_evidence, drops.p_value)] * details,
    ]
