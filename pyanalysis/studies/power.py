"""What each test can detect, and what peeking does to it. Subclass `Rule` to enter a test of your own."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import chisquare

import pyanalysis
from pyanalysis.core.results import Chart, Mark, Series, Table
from pyanalysis.core.words import percent
from pyanalysis.fairness import simulate
from pyanalysis.fairness.rule import RISK, Flags, Rule
from pyanalysis.reference import dirichlet
from pyanalysis.reference.numerics import Floats
from pyanalysis.studies.story import Story

FAIR = np.full(6, 1 / 6)
RUNS = 2_000
POWER_AXIS = "Share of such dice caught"


class ChiSquare(Rule):
    def is_biased(self, counts: ArrayLike) -> Flags:
        return chisquare(counts, axis=-1).pvalue <= RISK


class FlatPrior(Rule):
    def is_biased(self, counts: ArrayLike) -> Flags:
        return dirichlet.log_bayes_factor(counts, np.ones(6), self.shares) >= np.log(self.bar)


TESTS = {
    "chi-square": ChiSquare(FAIR),
    "planned": Rule(FAIR, planned=True),
    "default": Rule(FAIR, values=np.arange(1.0, 7)),
    "mixture": Rule(FAIR),
    "flat prior": FlatPrior(FAIR),
}


def loaded(shift: float) -> Floats:
    """A d6 with this much of the chance moved from the one to the six."""
    return FAIR + shift * np.array([-1, 0, 0, 0, 0, 1])


def tell(story: Story) -> str:
    rng = np.random.default_rng(story.seed)
    story.say(f"""A test can fail you in two ways: it can miss a loaded die, or accuse a fair one. Here five
        tests face the same kinds of simulated d6. Chi-square is the classic, at 5%. "Planned" is its exact
        cousin, which the dice command uses with --planned. "Mixture" is a Bayes factor that looks for flaws
        of every size, and accuses at odds of 20 to 1. "Default" is what the command does unless told
        otherwise: the mixture, with a third of its weight on rolling low or high. "Flat prior" holds the
        textbook Bayes factor to the same odds.

        Each share comes from {RUNS:,} simulated dice, so it is good to about
        {100 / np.sqrt(RUNS):.0f} percentage points.""")
    by_size(story, rng)
    by_rolls(story, rng)
    real_dice(story, rng)
    accused = peeking(story, rng)
    story.try_it("""
        import pyanalysis

        print(pyanalysis.plan(sides=6, bias="20%", power=0.8, seed=1))
        """)
    return f"""Check as you roll, and chi-square accuses {percent(accused["chi-square"])} of fair dice. The
        dice command accuses {percent(accused["default"])}, and pays for that by needing more rolls."""


def caught(truth: Floats, rolls: int, rng: np.random.Generator) -> dict[str, float]:
    """The share of such dice that each test accuses at a single look."""
    return {name: simulate.power(test, truth, "biased", rolls, RUNS, rng) for name, test in TESTS.items()}


def by_size(story: Story, rng: np.random.Generator) -> None:
    story.heading("How big a flaw can 1,000 rolls find?")
    shifts = np.linspace(0, 0.08, 9)
    powers = [caught(loaded(shift), 1000, rng) for shift in shifts]
    small, large = powers[2], powers[5]
    story.say(f"""Move some of the chance from the one to the six, roll 1,000 times, and look once. A shift of
        {100 * shifts[5]:.0f} points is caught {percent(large["chi-square"])} of the time by chi-square,
        {percent(large["mixture"])} by the mixture and {percent(large["flat prior"])} by the flat prior. At
        {100 * shifts[2]:.0f} points, even chi-square manages only {percent(small["chi-square"])}. A die that
        passes an evening's test may be far from perfect.""")
    curves = [Series(name, 100 * shifts, [power[name] for power in powers]) for name in TESTS]
    axis = "Percentage points moved from one to six"
    story.show(Chart("Power by the size of the bias", axis, POWER_AXIS, curves, percent_y=True))


def by_rolls(story: Story, rng: np.random.Generator) -> None:
    story.heading("How many rolls does a small flaw take?")
    rolls = np.geomspace(300, 30_000, 11).round().astype(int)
    powers = [caught(loaded(0.02), int(count), rng) for count in rolls]
    larger, smaller = (
        pyanalysis.plan(actual=loaded(shift), simulations=500, seed=story.seed) for shift in (0.02, 0.01)
    )
    story.record(rolls_for_2_points=larger.rolls or np.inf, rolls_for_1_point=smaller.rolls or np.inf)
    story.say(f"""Every test gets there in the end. To catch a shift of 2 points with probability
        {percent(larger.power)}, the plan command asks for about {round(larger.needed["planned"] or 0, -2):,}
        planned rolls, or {round(larger.rolls or 0, -2):,} if you want to look as you go. Halve the flaw, and
        that last figure becomes {round(smaller.rolls or 0, -3):,}.""")
    curves = [Series(name, rolls, [power[name] for power in powers]) for name in TESTS]
    title = "Power by rolls, for a shift of 2 points"
    story.show(Chart(title, "Rolls", POWER_AXIS, curves, log_x=True, percent_y=True))


def real_dice(story: Story, rng: np.random.Generator) -> None:
    wolf, labby = (pyanalysis.dice(name).dice[0] for name in ("wolf-white", "labby"))
    cases = {
        "loaded": ("Shifted by 5 points", loaded(0.05), 1000),
        "wolf": ("Wolf's white die", wolf.faces_together.seen, 2000),
        "labby": ("Labby's dice", labby.faces_together.seen, labby.rolls),
    }
    rows = []
    for key, (label, truth, rolls) in cases.items():
        powers = caught(truth, rolls, rng)
        story.record(**{f"{key}_power_{_key(name)}": power for name, power in powers.items()})
        rows.append([label, f"{rolls:,}", *map(percent, powers.values())])
    story.heading("From a gross flaw to a fine one")
    story.say("""The finer the flaw, the further the flat prior falls behind, because it is looking for a
        wreck of a die. The mixture looks for flaws of every size.""")
    story.show(
        Table(
            "Dice caught at one look, taking the recorded shares as true",
            ["Die", "Rolls", *TESTS],
            rows,
        )
    )


def peeking(story: Story, rng: np.random.Generator) -> dict[str, float]:
    story.heading("What if you peek?")
    looks = np.arange(30, 2001, 10)  # chi-square wants five rolls a face before its first look
    curves, accused = [], {}
    for name, test in TESTS.items():
        first = simulate.first_verdicts(test, FAIR, "biased", looks, RUNS, rng)
        so_far = np.mean(first <= looks[:, None], axis=1)
        curves.append(Series(name, looks, so_far))
        accused[name] = so_far[-1]
    story.record(**{f"peeking_{_key(name)}": share for name, share in accused.items()})
    story.say(f"""So far chi-square looks best, but it had one look, and few people roll like that. Take a
        perfectly fair die, check after {looks[0]} rolls and then after every 10, and stop as soon as the test
        cries foul. By {looks[-1]:,} rolls chi-square has accused {percent(accused["chi-square"])} of such
        dice, and the planned test {percent(accused["planned"])}. Each look is another lottery ticket.

        The default has accused {percent(accused["default"])} and the flat prior
        {percent(accused["flat prior"])}. For a fair die, the chance that a Bayes factor ever reaches 20 is
        at most {percent(RISK)}, even if you roll for ever. So use --planned if you can really fix the number
        of rolls and stick to it, and otherwise keep the default.""")
    title, promised = "Fair dice accused, looking every 10 rolls", [Mark("the promised 5%", y=RISK)]
    story.show(Chart(title, "Rolls", "Share accused so far", curves, marks=promised, percent_y=True))
    return accused


def _key(test: str) -> str:
    return test.replace("-", "_").replace(" ", "_")
