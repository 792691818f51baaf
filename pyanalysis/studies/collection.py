"""What do many dice say together that none says alone? On Duane Stanton's counts."""

import math

import numpy as np
import pandas as pd

import pyanalysis
from pyanalysis.core.files import shipped
from pyanalysis.core.results import Chart, Mark, Series, Table
from pyanalysis.core.words import from_log, percent
from pyanalysis.fairness.dice.bag_words import OF_GROUPS
from pyanalysis.fairness.dice.collection import Collection
from pyanalysis.fairness.dice.result import DiceResult
from pyanalysis.models import load_cases
from pyanalysis.studies.story import Story

DICE, SIDES, ROLLS, SPREAD = 20, 20, 200, 0.15


def tell(story: Story) -> str:
    counts = pd.read_csv(shipped("data") / "stanton.csv")
    everything, ten_sided = pyanalysis.dice(counts), counts[counts["die"].isin(["d10", "d%"])]
    assert everything.collection
    accused = [die for die in everything.dice if die.verdict == "biased"]
    story.say(f"""Duane Stanton rolled his {len(everything.dice)} dice
        {sum(die.rolls for die in everything.dice):,} times, and published every roll. Judged one by one,
        {len(accused)} of them are shown to be biased. That leaves nearly the whole collection undecided, as
        most dice are after a few hundred rolls. But dice that were made alike are flawed alike, and so they
        can be questioned together.""")
    by_size(story, everything.collection)
    tens = together(story, pyanalysis.dice(ten_sided))
    the_model(story, ten_sided, tens)
    borrowing(story)
    story.try_it("""
        import pyanalysis

        result = pyanalysis.dice("stanton")
        print(result.collection.verdict, result.collection.spread.mean)
        print(pyanalysis.dice("stanton", by="set"))
        """)
    return f"""None of Stanton's {tens.size} ten-sided dice can be shown to be biased, and yet they are
        {OF_GROUPS[tens.verdict]}. A typical face is about {percent(tens.spread.mean)} off its share."""


def by_size(story: Story, whole: Collection) -> None:
    story.heading("Which shapes are the most uneven?")
    groups = sorted(whole.groups, key=lambda group: int(group.name.partition("-")[0]))
    worst = max(groups, key=lambda group: group.spread.mean)
    story.record(spread=whole.spread.mean, worst_spread=worst.spread.mean)
    story.say(f"""The spread says how far a typical face is from its fair share: at 10%, a face of a d20 comes
        up about 4.5% or 5.5% of the time, in place of 5%. The {worst.name} dice are the most uneven, at
        {percent(worst.spread.mean)}.""")
    rows = [[it.name, f"{it.size}", OF_GROUPS[it.verdict], percent(it.spread.mean)] for it in groups]
    story.show(Table("", ["Shape", "Dice", "Verdict", "Spread"], rows))
    low, high = np.transpose([group.spread.interval for group in groups])
    points = Series("", [it.name for it in groups], [it.spread.mean for it in groups], "points", low, high)
    story.show(
        Chart("How uneven each shape is", "Shape", "Spread, with its 95% range", [points], percent_y=True)
    )


def together(story: Story, result: DiceResult) -> Collection:
    story.heading("Guilty together")
    tens, top = result.collection, result.ranked[0]
    assert tens
    accused = sum(die.verdict == "biased" for die in result.dice)
    story.record(ten_sided_log_evidence=tens.log_evidence, ten_sided_accused=accused)
    story.say(f"""Take the {tens.size} ten-sided dice by themselves. The oddest, the {top.name}, has odds of
        {from_log(top.log_evidence)} to 1 against it. Among so many, one die must reach {top.rule.bar:,.0f} to
        1, so {accused or "none"} can be accused. But too many of them are a little odd. The odds that they
        are not all fair are {from_log(tens.log_evidence)} to 1, where {tens.bar:.0f} to 1 is proof.""")
    each = Series(
        "one die", range(1, tens.size + 1), np.exp([die.log_evidence for die in result.ranked]), "points"
    )
    marks = [
        Mark("proof against one die", y=top.rule.bar),
        Mark("all together", y=math.exp(tens.log_evidence)),
    ]
    story.show(
        Chart("No ten-sided die stands out", "Rank", "Odds for biased", [each], marks=marks, log_y=True)
    )
    return tens


def the_model(story: Story, counts: pd.DataFrame, tens: Collection) -> None:
    story.heading("The model behind the spread")
    (case,) = load_cases("collection", counts)
    sigma = case.posterior.margins["sigma"]
    story.record(ten_sided_spread=tens.spread.mean, ten_sided_sigma=sigma.mean())
    story.say(f"""The spread is σ in the built-in model called collection: each die is a softmax of normal
        weights, and all dice share the weights' sd. Its exact posterior puts σ at {sigma.mean():.3f}. The
        dice command uses a quicker stand-in, and gets {tens.spread.mean:.3f}.""")


def borrowing(story: Story) -> None:
    story.heading("Each die borrows from the others")
    rng = np.random.default_rng(story.seed)
    weights = np.exp(rng.normal(0, SPREAD, (DICE, SIDES)))
    truth = weights / weights.sum(axis=1, keepdims=True)
    counts = rng.multinomial(ROLLS, truth)
    result = pyanalysis.dice("|".join(",".join(map(str, die)) for die in counts), layout="tally")
    guesses = np.array([die.shrunken_shares for die in result.dice])
    ratio = math.sqrt(((guesses - truth) ** 2).sum() / ((counts / ROLLS - truth) ** 2).sum())
    story.record(pooled_error_ratio=ratio)
    story.say(f"""Once the spread is known, it says how much of one die's unevenness is luck. Here are {DICE}
        simulated d{SIDES}s with a spread of {percent(SPREAD)}, rolled {ROLLS} times each. Their best guesses,
        which --json gives as shrunken, have {percent(ratio)} of the error of the shares that were seen.""")
