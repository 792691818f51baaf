"""Does a slot machine pay what the law demands? One small data set, three ways to question it, and a log."""

import math
from typing import Any

import numpy as np
import pandas as pd

import pyanalysis
from pyanalysis.core.results import Chart, Mark, Series, Shade, Table
from pyanalysis.core.words import percent
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.wording import about, span
from pyanalysis.studies.story import Story

STAKE, PRIZE, LEGAL_PAYBACK = 1, 4, 0.8
LEGAL_RATE = LEGAL_PAYBACK * STAKE / PRIZE
BATCHES = ("17/100", "27/200")
LEVEL = 0.9
PAYTABLE = {1: 0.15, 2: 0.08, 5: 0.03, 20: 0.008, 100: 0.003}
SPINS, RIGGED = 50_000, 0.85
THETA = np.linspace(0, 0.4, 400)
THETA_AXIS = "Chance of a win, θ"
LEGAL = Mark("legal minimum", x=LEGAL_RATE)


def judged(plays: str = ",".join(BATCHES), prior: tuple[float, float] = (1, 1)) -> Drops:
    return pyanalysis.rate(plays, fair=LEGAL_RATE, prior=prior, level=LEVEL).sets[0]


def tell(story: Story) -> str:
    machine = judged()
    story.record(legal_rate=LEGAL_RATE, chance_below_legal=machine.belief.chance_below_fair)
    story.say(f"""You are a gaming inspector, in a made-up case. A slot machine costs ${STAKE} a play, and a
        win pays ${PRIZE}. By law it must pay back {percent(LEGAL_PAYBACK)} of what it takes, so its chance of
        a win, θ, must be at least {LEGAL_RATE:g}. You play {machine.trials} times and win
        {machine.successes}, where a machine at the minimum would average
        {machine.trials * LEGAL_RATE:.0f}. Do you have it opened?""")
    two_batches(story)
    payout(story, machine)
    other_priors(story)
    three_answers(story, machine)
    many_prizes(story)
    story.try_it("""
        import pyanalysis

        belief = pyanalysis.rate("44/300", fair="20%", level=0.9).sets[0].belief
        print(belief.hdi, belief.chance_below_fair)
        print(pyanalysis.rate("44/300", fair="20%", direction="low", planned=True).verdict)
        """)
    return f"""Inspect the machine, but do not convict it yet. It probably pays too little
        ({percent(machine.belief.chance_below_fair)}), but {machine.trials} plays fall short of proof."""


def two_batches(story: Story) -> None:
    story.heading("Before lunch, and after")
    start = (4, 16)
    morning = judged(BATCHES[0], start)
    noon = morning.belief.posterior
    afternoon = judged(BATCHES[1], (noon.a, noon.b))
    evening, whole_day = afternoon.belief.posterior, judged(prior=start)
    prior, at_once = morning.belief.prior.beta, whole_day.belief.posterior
    story.say(f"""Suppose that you walk in mildly trusting, with a Beta{start} prior: as if you had seen
        {start[0]} wins and {start[1]} losses. To update it, add what you see. The morning's
        {morning.successes} wins in {morning.trials} make it Beta({noon.a:g}, {noon.b:g}). That is your prior
        after lunch, and {afternoon.successes} wins in {afternoon.trials} make it Beta({evening.a:g},
        {evening.b:g}). Taking the whole day at once gives Beta({at_once.a:g}, {at_once.b:g}), so it makes no
        difference when you do the sums.""")
    stages = {"prior": prior, "at lunch": noon, "at the end": evening}
    curves = [Series(label, THETA, beta.pdf(THETA)) for label, beta in stages.items()]
    story.show(
        Chart("Belief narrows over the day", THETA_AXIS, "Density", curves, marks=[LEGAL], percent_x=True)
    )

    weight = sum(start) / (sum(start) + whole_day.trials)
    average = weight * prior.mean() + (1 - weight) * whole_day.seen
    story.record(mean_in_batches=evening.mean(), mean_at_once=at_once.mean(), weighted_average=average)
    story.say(f"""The posterior mean, {evening.mean():.3f}, is a weighted average of the prior's
        {prior.mean():g} and the data's {whole_day.seen:.4f}. The prior is worth {sum(start)} plays beside
        {whole_day.trials} real ones, so it gets {percent(weight, 3)} of the say: {weight:.4f} ×
        {prior.mean():g} + {1 - weight:.4f} × {whole_day.seen:.4f} = {average:.3f}.""")


def payout(story: Story, machine: Drops) -> None:
    story.heading("What does it really pay?")
    ((low, high),) = machine.belief.hdi
    least, most = low * PRIZE / STAKE, high * PRIZE / STAKE
    story.record(hdi_low=low, hdi_high=high, payback_low=least, payback_high=most)
    story.say(f"""Now drop the trust, and start from a flat prior. The shortest interval that holds
        {percent(LEVEL)} of the posterior runs from {span((low, high))}. At ${PRIZE} a win, the machine
        returns {100 * least:.0f} to {100 * most:.0f} cents on the dollar, where it owes
        {100 * LEGAL_PAYBACK:.0f}.""")
    payback = np.linspace(0.25, 1, 300)
    density = machine.belief.posterior.pdf(payback * STAKE / PRIZE) * STAKE / PRIZE
    story.show(
        Chart(
            "The payback that the plays imply",
            "Share of the stakes paid back",
            "Posterior density",
            [Series("", payback, density)],
            [Shade(f"{percent(LEVEL)} interval", least, most)],
            [Mark("legal minimum", x=LEGAL_PAYBACK)],
            percent_x=True,
        )
    )


def other_priors(story: Story) -> None:
    story.heading("Who would disagree?")
    priors = {
        "Flat": (1, 1),
        "Jeffreys": (0.5, 0.5),
        "Mildly trusting": (4, 16),
        "A cynic": (10, 90),
        "The owner's friend": (25, 75),
        "The owner's lawyer": (200, 800),
        "The owner": (125, 375),
    }
    beliefs = {who: judged(prior=prior).belief for who, prior in priors.items()}
    rows = [
        [
            who,
            percent(belief.prior.beta.mean()),
            f"{sum(priors[who]):,g}",
            span(belief.hdi[0]),
            percent(belief.chance_below_fair),
        ]
        for who, belief in beliefs.items()
    ]
    columns = ["Prior", "Its mean", "Worth, in plays", f"{percent(LEVEL)} interval", f"P(θ < {LEGAL_RATE:g})"]
    doubter = next(plays for plays in range(10, 10_000, 10) if _chance_below(0.25, plays) < 0.5)
    story.record(plays_to_acquit=doubter)
    story.say(f"""Weak priors all tell the same story. To change it, a prior must be both favourable and
        firmly held. One that is centred on the legal minimum can stretch the interval across the line, but
        can never make the machine more likely legal than not. One centred on a generous 25% does that once
        it is worth about {doubter} plays. Whoever holds it should be asked for the log.""")
    story.show(Table("", columns, rows))


def _chance_below(prior_mean: float, worth: int) -> float:
    return judged(prior=(prior_mean * worth, (1 - prior_mean) * worth)).belief.chance_below_fair


def three_answers(story: Story, machine: Drops) -> None:
    story.heading("Three questions, three answers")
    plays = ",".join(BATCHES)
    planned = pyanalysis.rate(plays, fair=LEGAL_RATE, direction="low", planned=True)
    one_sided = pyanalysis.rate(plays, fair=LEGAL_RATE, direction="low")
    needed = pyanalysis.plan(fair=LEGAL_RATE, actual=machine.seen, direction="low", seed=story.seed)
    p_value, below = planned.p_value or 0, percent(machine.belief.chance_below_fair)
    story.record(log_bf10=machine.log_bf10, planned_p_value=p_value, plays_for_proof=needed.rolls or math.inf)
    story.say(f"""Is θ below {LEGAL_RATE:g}? With probability {below}. That takes for granted that θ could be
        anything, and asks only which side of the line it is on. An inspection is cheap, so this is plenty.

        Would a legal machine do this badly? At most {percent(p_value)} of the time. If you fixed
        {machine.trials} plays beforehand and cared only about paying too little, that planned one-sided test
        says {planned.verdict}, and it too justifies an inspection.

        Is the machine set to something other than exactly {LEGAL_RATE:g}? A casino may well choose the
        very minimum, so that one value deserves a hearing of its own. Many other settings explain
        {machine.successes} wins even worse, and on balance the Bayes factor against it is only
        {math.exp(machine.log_bf10):.1f} to 1, or {math.exp(one_sided.log_evidence):.1f} to 1 if only low
        settings count. Proof needs
        {machine.rule.bar:.0f} to 1, so the rate command says {machine.verdict}. In return, that standard
        stays honest if you keep playing until you are sure: at the rate that you saw, about
        {round(needed.rolls or 0, -1):,} plays in all give proof with probability {percent(needed.power)}.""")


def many_prizes(story: Story) -> None:
    story.heading("A machine with many prizes")
    rng = np.random.default_rng(story.seed)
    prizes, chances = np.array([0, *PAYTABLE]), RIGGED * np.array([*PAYTABLE.values()])
    bets = rng.choice([1, 2, 5], SPINS)
    log = pd.DataFrame(
        {"bet": bets, "win": bets * rng.choice(prizes, SPINS, p=[1 - chances.sum(), *chances])}
    )
    claim, top = sum(prize * chance for prize, chance in PAYTABLE.items()), max(PAYTABLE)
    bare, bounded = (pyanalysis.payout(log, fair=claim, top_prize=prize) for prize in (None, top))
    by_claim, by_table = (
        pyanalysis.plan(bias=RIGGED - 1, simulations=200, seed=story.seed, **known).rolls or 0
        for known in list[dict[str, Any]](({"fair": claim, "top_prize": top}, {"paytable": PAYTABLE}))
    )
    story.record(claimed_return=claim, paid_back=bounded.paid_back, payout_log_evidence=bounded.log_evidence)
    story.record(spins_with_top_prize=by_claim, spins_with_paytable=by_table)
    story.say(f"""Counting wins was enough because there was one prize. The next machine pays up to {top}
        times the bet, and claims to return {percent(claim)}. We have rigged it to pay {percent(1 - RIGGED)}
        less, and simulated {SPINS:,} spins at bets of $1 to $5. It paid back {percent(bounded.paid_back, 3)}.
        Money won out of money bet is not successes in trials, so this is a case for the payout command.

        Told only the claim, it says {bare.verdict}: for all it knows, a huge prize has yet to come. Told the
        top prize, it says {bounded.verdict}, with a true return of {span(bounded.interval)}.

        Ask the maker for the paytable. With only the top prize, you should plan for up to {about(by_claim)}
        spins to expose such a machine. With each prize's chance, {about(by_table)} will do, even for
        the rigging that is hardest to see.""")
