"""Four famously patient experiments: Wolf's dice, Labby's dice, Kerrich's coin and Mendel's peas."""

import numpy as np

import pyanalysis
from pyanalysis.core.results import Chart, Mark, Series, Table
from pyanalysis.core.words import from_log, odds, percent
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.wording import at_most, between, evidence_cell, too_often, verdict_cell
from pyanalysis.reference import dirichlet
from pyanalysis.studies.story import Story

EXPERIMENTS = {
    "wolf-white": "Wolf's white die",
    "wolf-red": "Wolf's red die",
    "labby": "Labby's dice",
    "kerrich": "Kerrich's coin",
    "mendel": "Mendel's peas",
}


def tell(story: Story) -> str:
    dice = {name: pyanalysis.dice(name).dice[0] for name in EXPERIMENTS}
    story.say("""Few people have the patience to count one small thing for weeks, so the logs of those who did
        are handed down like heirlooms. Here are four, judged as the dice command would judge yours. Wolf's
        and Labby's counts come from teaching files that agree with each other, not from the papers.""")
    overview(story, dice)
    wolf(story, dice["wolf-white"], dice["wolf-red"])
    labby(story, dice["labby"])
    the_flat_prior(story, dice["labby"])
    kerrich(story, dice["kerrich"])
    mendel(story, dice["mendel"])
    story.try_it("""
        import pyanalysis

        print(pyanalysis.dice("labby"))
        print(pyanalysis.exact("dirichlet", "labby", prior=10_000).log_bf10)
        print(pyanalysis.dice("315,101,108,32", fair="9:3:3:1").dice[0].verdict)
        """)
    return f"""Wolf's dice were {dice["wolf-white"].verdict}, and so, slightly, were Labby's. Kerrich's coin
        was {verdict_cell(dice["kerrich"])}, and Mendel's peas are {dice["mendel"].verdict}."""


def overview(story: Story, dice: dict[str, Die]) -> None:
    rows = []
    for name, die in dice.items():
        flat = float(dirichlet.log_bayes_factor(die.counts, 1, die.rule.shares))
        p_value = pyanalysis.dice(name, planned=True).dice[0].p_value or 0
        key = name.replace("-", "_")
        story.record(
            **{f"{key}_log_bf10": die.log_bf10, f"{key}_flat_log_bf10": flat, f"{key}_p_value": p_value}
        )
        figures = [from_log(die.log_bf10), from_log(flat), evidence_cell(die.log_bf10, p_value)]
        rows.append([EXPERIMENTS[name], f"{die.rolls:,}", verdict_cell(die), *figures])
    title = "The mixture and the flat prior give odds for biased. Below 1, they favour fair."
    story.show(Table(title, ["Experiment", "Trials", "Verdict", "Mixture", "Flat prior", "p-value"], rows))


def wolf(story: Story, white: Die, red: Die) -> None:
    story.heading("Wolf: two bad dice")
    seen = white.faces_together.seen
    story.say(f"""Rudolf Wolf, a Swiss astronomer who is better known for counting sunspots, threw a white die
        and a red one {white.rolls:,} times. The white die's {seen.argmax() + 1} came up
        {too_often(seen.max(), 1 / 6)} and its {seen.argmin() + 1} came up {too_often(seen.min(), 1 / 6)}. The
        evidence is {odds(white.log_bf10)}. The red die is the better one, at a mere {odds(red.log_bf10)}.
        With flaws this large, every method agrees.""")
    story.show(_faces_chart("Wolf's dice", {"white": white, "red": red}))


def labby(story: Story, die: Die) -> None:
    story.heading("Labby: a machine finds a tiny flaw")
    seen = die.faces_together.seen
    story.say(f"""In 2009 Zacariah Labby built a machine to throw twelve dice and photograph them, repeating
        what Walter Weldon had done by hand in 1894. It logged {die.rolls:,} rolls. The six came up
        {too_often(seen[5], 1 / 6)}, and the one, on the opposite side, {too_often(seen[0], 1 / 6)}. The
        evidence is {odds(die.log_bf10)}, and yet no face is off by more than
        {at_most(100 * die.relative_bound)}% of its share. You could play with these dice for years and never
        notice.""")
    story.show(_faces_chart("Labby's dice, on a much finer scale", {"": die}))


def the_flat_prior(story: Story, die: Die) -> None:
    story.heading("Why a flat prior calls Labby's dice fair")
    shapes = np.geomspace(1, 1e7, 22)
    log_factors = dirichlet.log_bayes_factor(die.counts, shapes[:, None], die.rule.shares)
    # The sd of one face's chance under Dirichlet(shape, ..., shape), as a part of its fair share.
    flaws = np.sqrt(5 / (6 * shapes + 1))
    best = log_factors.argmax()
    story.say(f"""On the same counts, the textbook Bayes factor is {odds(log_factors[0])}. Nothing is wrong
        with the arithmetic. A Bayes factor compares two predictions, and under a flat prior "biased"
        predicts a wreck of a die, with a typical face off by {percent(flaws[0])} of its share. Labby's dice
        are far more like perfect ones than like that.

        Expect a flaw of about {percent(flaws[best], 1)} instead, and the factor swings round to
        {odds(log_factors[best])}. To pick that width after seeing the counts would be cheating, so the
        verdict averages over a fixed range of widths, from flat to very narrow. That average is the
        {from_log(die.log_bf10)} to 1 above.""")
    story.show(
        Chart(
            "One set of counts, and any verdict you like",
            "Size of the flaw that the prior expects",
            "Bayes factor for biased",
            [
                Series("one prior", flaws, np.exp(log_factors)),
                Series("flat", flaws[:1], np.exp(log_factors[:1]), "points"),
            ],
            marks=[Mark("the average over widths", y=np.exp(die.log_bf10)), Mark("even odds", y=1)],
            log_x=True,
            log_y=True,
            percent_x=True,
        )
    )


def kerrich(story: Story, coin: Die) -> None:
    story.heading("Kerrich: a coin that earns its acquittal")
    story.say(f"""Interned in Denmark during the Second World War, John Kerrich passed the time by tossing a
        coin {coin.rolls:,} times. He got {coin.data.counts[0]:,} heads. Finding no bias is not the same as
        showing that there is none, but this log is long enough: the chance of heads lies
        {between(coin.faces_alone.intervals[0])}, so the coin is {verdict_cell(coin)}, with room to spare.""")


def mendel(story: Story, peas: Die) -> None:
    story.heading("Mendel: nothing wrong, and too few to prove it")
    expected = ", ".join(f"{count:.0f}" for count in peas.rolls * peas.rule.shares)
    story.say(f"""Gregor Mendel sorted {peas.rolls} peas by shape and colour, and got
        {", ".join(map(str, peas.data.counts))}. His ratios of 9:3:3:1 predict {expected}. That is a close
        fit: chance does no better {percent(story.numbers["mendel_p_value"])} of the time. Still, the
        evidence is only {odds(peas.log_bf10)}, and a kind of pea could be off by as much as
        {at_most(100 * peas.relative_bound)}% of its share. The verdict is {peas.verdict}, as it is for most
        logs of this size. Agreeing with a theory is quick, and ruling out its neighbours is slow.""")


def _faces_chart(title: str, dice: dict[str, Die]) -> Chart:
    series = []
    for label, die in dice.items():
        low, high = die.faces_together.intervals.T
        series.append(
            Series(label, list(map(str, die.data.faces)), die.faces_together.seen, "points", low, high)
        )
    caption = "Each die's intervals hold for all six faces together, with 95% confidence."
    fair = [Mark("fair", y=1 / 6)]
    return Chart(title, "Face", "Share of the rolls", series, marks=fair, percent_y=True, caption=caption)
