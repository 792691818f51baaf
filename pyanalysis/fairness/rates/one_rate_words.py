"""One rate in words and tables."""

from collections.abc import Iterable

from pyanalysis.core.results import Description, Table
from pyanalysis.core.words import from_log, odds, percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.hornbeck import STRENGTH
from pyanalysis.fairness.rates.one_rate import Belief, Drops
from pyanalysis.fairness.rule import Rule
from pyanalysis.fairness.simulate import forecast
from pyanalysis.fairness.wording import SURE, about, between, share_text, span
from pyanalysis.reference.margin import Interval

MORE_TRIALS = 4


def describe_rate(drops: Drops, summary: str) -> Description:
    if not drops.trials:
        return Description("Undecided: there are no trials to judge.", [f"Read {summary}.", posterior(drops)])
    blocks: list[str | Table] = [f"Read {summary}.", evidence(drops.rule, drops.log_evidence, drops.p_value)]
    if drops.verdict == "undecided":
        blocks.append(_what_more_trials_buy(drops))
    blocks += [posterior(drops), hornbeck(drops.log_hornbeck_factor, drops), sensitivity(drops)]
    if drops.order:
        streak_of = "failures" if drops.order.streak_position else "successes"
        blocks.append(wording.order_finding(drops.order, streak_of, "trial"))
    return Description(_headline(drops), blocks)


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


def _headline(drops: Drops) -> str:
    low, high = drops.interval
    rule, fair = drops.rule, percent(drops.fair, 3)
    seen = f"{drops.successes:,} of {drops.trials:,} is {share_text(drops.seen, high - low)}"
    truth = f"The true rate is {between(drops.interval)}, with {SURE} confidence."
    if drops.verdict == "fair":
        truth = f"The true rate is shown to be {between(rule.band(drops.fair))}."
        return f"{wording.within(rule).capitalize()}: {seen}, where it should be {fair}. {truth}"
    if drops.verdict == "biased":
        way = "high" if drops.seen > drops.fair else "low"
        if low <= drops.fair <= high:  # a one-sided question is settled before a two-sided interval is
            limit = (
                f"at least {share_text(low, high - low)}"
                if way == "low"
                else f"at most {share_text(high, high - low)}"
            )
            truth = f"The true rate is {way}er than {fair}, and {limit}."
        size = f"{'slightly ' if drops.within_tolerance else ''}too {way}"
        small = (
            f" That is within the tolerance of {percent(rule.tolerance or 0, 4)}." * drops.within_tolerance
        )
        return f"Biased, {size}: {seen}, where it should be {fair}. {truth}{small}"
    sign = wording.sign_of_bias(drops.log_evidence, drops.p_value)
    if (rule.direction == "low" and low > drops.fair) or (rule.direction == "high" and high < drops.fair):
        sign = f"the rate is not too {rule.direction}, though it takes a --tolerance to be called fair"
    return f"Undecided: {sign}. {seen}, where it should be {fair}. {truth}"


def _what_more_trials_buy(drops: Drops) -> str:
    rule, trials = drops.rule, MORE_TRIALS * drops.trials
    narrower = rule.interval(MORE_TRIALS * drops.successes, trials, drops.fair, rule.interval_risk)
    more = wording.more_data(rule, trials, "trial")
    sentences = [f"At the same rate, {more} would narrow that to {span(narrower)}."]
    can_be_accused = rule.direction in (None, "high" if drops.seen > drops.fair else "low")
    needed = forecast(rule, drops.counts / drops.trials, "biased", drops.seed) if can_be_accused else None
    if needed and needed > drops.trials:
        sentences.append(
            f"If that rate is the true one, proof of bias typically takes about {about(needed)} trials."
        )
    if rule.tolerance is None:
        sentences.append("To be called fair, a rate needs --tolerance: how far off is too little to matter.")
    elif drops.rolls_for_fair:
        sentences.append(
            f"To be called {wording.within(rule)}, "
            f"a fair rate typically needs about {about(drops.rolls_for_fair)} trials."
        )
    return " ".join(sentences)


def _spans(intervals: Iterable[Interval]) -> str:
    return " and ".join(map(span, intervals))


def _probability(chance: float) -> str:
    if min(chance, 1 - chance) < 1e-6:
        return "< 0.0001%" if chance < 0.5 else "> 99.9999%"
    return percent(chance, 3)
