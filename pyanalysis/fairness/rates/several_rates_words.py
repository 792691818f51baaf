"""Several rates as one answer, in words and tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyanalysis.core.results import Description, Table
from pyanalysis.core.words import percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.rates import one_rate_words
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rule import RISK

if TYPE_CHECKING:
    from pyanalysis.fairness.rates.rate import RateResult

INDEPENDENT = " The data sets must be independent, with none left out for its result."
SAME_TRIALS = " The columns' evidence is averaged, not multiplied. None may be left out for its result."
MOST_IN_FULL = 10  # posteriors for more data sets than this would bury the answer


def describe_sets(result: RateResult) -> Description:
    ranked = sorted(result.sets, key=lambda drops: drops.rank)
    own = ranked[0].rule
    needed = f"a p-value of {1 / own.bar:.2g}" if own.planned else f"evidence of {own.bar:,.0f} to 1"
    columns = ["Data", "Successes", "Seen", "Fair", "Could be", wording.evidence_title(own), "On its own"]
    blocks: list[str | Table] = [
        f"Read {result.summary}.",
        one_rate_words.evidence(result.rule, result.log_evidence, result.p_value)
        + (INDEPENDENT if result.independent else SAME_TRIALS),
        Table("", columns, [_row(drops) for drops in ranked]),
        f'"Could be" holds for all data sets together, with {wording.SURE} confidence. "On its own" is a '
        f"separate question, with its own {percent(RISK)} risk for the whole table: "
        f"there it takes {needed} to say biased.",
    ]
    if len(ranked) <= MOST_IN_FULL:
        for drops in result.sets:
            blocks.append(one_rate_words.posterior(drops, f"For {drops.name}, under"))
            blocks.append(one_rate_words.sensitivity(drops, ""))
    blocks.append(
        one_rate_words.hornbeck(result.log_hornbeck_factor, ranked[0], "For all the data, Hornbeck's")
    )
    if any(drops.order for drops in ranked):
        streaky = [drops.name for drops in ranked if drops.order and drops.order.depends_on_last_roll]
        blocks.append(wording.order_findings(streaky, "trial"))
    return Description(_headline(result, ranked), blocks)


def _headline(result: RateResult, ranked: list[Drops]) -> str:
    together = f"taking the {len(ranked):,} data sets together"
    top = ranked[0]
    if result.verdict == "fair":
        return f"{wording.within(result.rule).capitalize()}: all {len(ranked):,} rates are that close."
    if result.verdict == "biased":
        small = all(drops.within_tolerance for drops in ranked)
        return (
            f"Biased{', but within the tolerance' if small else ''}, {together}. The clearest is {top.name}, "
            f"where success {wording.came_up(top.seen, top.fair)}."
        )
    if accused := [drops.name for drops in ranked if drops.verdict == "biased"]:
        return f"Undecided, {together}, but biased on its own: {wording.names(accused)}."
    sign = wording.sign_of_bias(result.log_evidence, result.p_value)
    bound = max(abs(end - drops.fair) for drops in ranked for end in drops.interval)
    return (
        f"Undecided, {together}: {sign}; "
        f"no rate is off by more than {wording.at_most(100 * bound)} percentage points."
    )


def _row(drops: Drops) -> list[str]:
    return [
        drops.name,
        f"{drops.successes:,} of {drops.trials:,}",
        *wording.estimate_cells(drops.seen, drops.fair, drops.interval),
        wording.evidence_cell(drops.log_evidence, drops.p_value),
        wording.verdict_cell(drops),
    ]
