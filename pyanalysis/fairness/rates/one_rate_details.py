"""What --details and the report add for a rate."""

from collections.abc import Iterable

from pyanalysis.core.results import Block, Table
from pyanalysis.core.words import from_log, odds, percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.hornbeck import STRENGTH
from pyanalysis.fairness.rates.one_rate import Belief, Drops
from pyanalysis.fairness.rule import Rule
from pyanalysis.fairness.wording import share_text, span
from pyanalysis.reference.margin import Interval

MORE_TRIALS = 4


def details_of(drops: Drops) -> list[Block]:
    rule = drops.rule
    blocks: list[Block] = [evidence(rule, drops.log_evidence, drops.p_value)]
    if drops.verdict == "undecided":
        trials = MORE_TRIALS * drops.trials
        narrower = rule.interval(MORE_TRIALS * drops.successes, trials, drops.fair, rule.interval_risk)
        more = wording.more_data(rule, trials, "trial")
        blocks.append(f"At the same rate, {more} would narrow the interval to {span(narrower)}.")
    blocks += [posterior(drops), hornbeck(drops.log_hornbeck_factor, drops), sensitivity(drops)]
    if drops.order:
        streak_of = "failures" if drops.order.streak_position else "successes"
        blocks.append(wording.order_finding(drops.order, rule, streak_of, "trial"))
    return blocks


def evidence(rule: Rule, log_evidence: float, p_value: float | None) -> str:
    question = f"Only a rate that is too {rule.direction} counts as biased. " if rule.direction else ""
    return question + wording.evidence(rule, log_evidence, p_value, "a fair rate")


def posterior(drops: Drops, lead: str = "Under") -> str:
    belief, beta = drops.belief, drops.belief.prior.beta
    mean = share_text(belief.posterior.mean(), 4 * belief.posterior.std())
    text = (
        f"{lead} the {belief.prior.name} prior, Beta({beta.a:.6g}, {beta.b:.6g}), "
        f"the posterior mean is {mean} "
        f"and the {percent(drops.level, 4)} highest-density interval is {_spans(belief.hdi)}. The rate is "
        f"below {percent(drops.fair, 3)} with probability {_probability(belief.chance_below_fair)}"
    )
    if drops.chance_in_band is not None:
        band = span(drops.rule.band(drops.fair))
        text += f", and inside the tolerance ({band}) with probability {_probability(drops.chance_in_band)}"
    return f"{text}. This prior's own Bayes factor is {odds(belief.log_bf10)}."


def hornbeck(log_factor: float | None, drops: Drops, lead: str = "Hornbeck's") -> str:
    name = drops.given_prior.name if drops.given_prior else f"strength {STRENGTH:g}"
    return (
        f"{lead} factor, fair : cheat, is {hornbeck_cell(log_factor)} under the {name} prior. "
        "The verdict rests neither on it nor on any one prior."
    )


def hornbeck_cell(log_factor: float | None) -> str:
    if log_factor is None:
        return "undefined"
    return f"{from_log(log_factor)} : 1" if log_factor > 0 else f"1 : {from_log(-log_factor)}"


def sensitivity(drops: Drops, title: str = "With priors that trust the fair rate more and more:") -> Table:
    def row(belief: Belief) -> list[str]:
        below, hornbeck = _probability(belief.chance_below_fair), hornbeck_cell(belief.log_hornbeck_factor)
        return [belief.prior.name, _spans(belief.hdi), below, from_log(belief.log_bf10), hornbeck]

    columns = ["Prior", f"{percent(drops.level, 4)} interval", "P(below fair)", "BF for biased", "Hornbeck"]
    return Table(title, columns, [row(belief) for belief in drops.sensitivity])


def _spans(intervals: Iterable[Interval]) -> str:
    return " and ".join(map(span, intervals))


def _probability(chance: float) -> str:
    if min(chance, 1 - chance) < 1e-6:
        return "< 0.0001%" if chance < 0.5 else "> 99.9999%"
    return percent(chance, 3)
