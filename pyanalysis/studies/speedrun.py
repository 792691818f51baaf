"""Were Dream's Minecraft drops too lucky? After H. J. Hornbeck, whose ideas and data these are."""

import math

import numpy as np

import pyanalysis
from pyanalysis.core.results import Chart, Mark, Series, Shade, Table
from pyanalysis.core.words import from_log, odds, percent
from pyanalysis.fairness.hornbeck import Hornbeck
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rates.result import RateResult
from pyanalysis.fairness.wording import span
from pyanalysis.studies.story import Story

RUNNERS = ("Dream", "Benex", "Illumina", "Sizzler", "Vadikus007")
RATE_AXIS = "Chance of a blaze rod"
FACTOR_AXIS = "Odds for fair"


def tell(story: Story) -> str:
    runners = {name: pyanalysis.rate(f"{name}-rods", f"{name}-pearls") for name in RUNNERS}
    dream = runners["Dream"]
    rods, pearls = dream.sets
    story.say(f"""A Minecraft speedrunner needs two things that come by luck. A slain blaze drops a rod
        {percent(rods.fair)} of the time, and a barter brings ender pearls {percent(pearls.fair, 3)} of the
        time. On streams in 2020, the player Dream got {rods.successes} rods in {rods.trials} kills and
        pearls in {pearls.successes} barters of {pearls.trials}. Luck?

        The data, the route through the problem and the factor at its heart come from H. J. Hornbeck's "Did
        Dream Cheat? A Bayesian Analysis of a Bernoulli Process". The numbers are computed afresh.""")
    stopping_rules(story)
    priors(story)
    fixed_band(story)
    two_hypotheses(story)
    growth(story)
    the_field(story, runners)
    sensitivity(story, dream)
    story.try_it("""
        import pyanalysis

        dream = pyanalysis.rate("211/305", "42/262", fair=["1/2", "20/423"], picked_from=1000)
        print(dream.verdict, dream.hornbeck_factor)
        """)
    return f"""Dream's drops were {dream.verdict}. Even Hornbeck's forgiving factor puts the odds at
        {from_log(-(dream.log_hornbeck_factor or 0))} to 1."""


def stopping_rules(story: Story) -> None:
    story.heading("He stopped when he had enough. Does that matter?")
    rules = {"trials": "binomial", "successes": "negative binomial"}
    answers = [pyanalysis.exact("beta-binomial", "dream-rods", stopping=rule) for rule in rules]
    fixed, waiting = (answer.parameters["theta"] for answer in answers)
    story.record(binomial_mean=fixed.mean, negative_binomial_mean=waiting.mean)
    story.say(f"""Nobody kills a set number of blazes: you leave on the rod that you needed. That makes the
        data negative binomial, not binomial. But the two likelihoods differ only by a constant, which
        Bayes' rule divides away. From a flat prior, the rate comes out as {percent(fixed.mean, 4)} ±
        {percent(fixed.sd, 3)} one way and {percent(waiting.mean, 4)} ± {percent(waiting.sd, 3)} the other.
        Stan is not told this. It is given each likelihood in turn, and must find the same posterior.""")
    for rule, label in rules.items():
        story.check(label, "beta-binomial", "dream-rods", parameter="theta", stopping=rule)


def priors(story: Story) -> None:
    story.heading("Does the prior matter?")
    fits = [pyanalysis.rate("dream-rods", prior=name) for name in ("laplace", "jeffreys")]
    fits += [pyanalysis.rate("dream-rods", strength=strength) for strength in (4, 64)]
    beliefs = [fit.sets[0].belief for fit in fits]
    lowest = min(belief.posterior.central_interval(0.95)[0] for belief in beliefs)
    story.say(f"""Laplace's prior is flat, and Jeffreys' leans to the extremes. A prior of strength 4 pretends
        that four rods were already seen, at exactly the fair rate; strength 64 is a loyal fan's. The fan
        drags the estimate down, yet even his 95% interval starts at {percent(lowest, 3)}.""")
    theta = np.linspace(0.45, 0.8, 300)
    curves = [Series(belief.prior.name, theta, belief.posterior.pdf(theta)) for belief in beliefs]
    title, fair = "Four priors, one conclusion", [Mark("fair", x=0.5)]
    story.show(Chart(title, RATE_AXIS, "Posterior density", curves, marks=fair, percent_x=True))
    usual = pyanalysis.rate("dream-rods", "dream-pearls", strength=4)
    rods, pearls = (drops.belief.posterior.central_interval(0.95) for drops in usual.sets)
    story.record(rods_low=rods[0], rods_high=rods[1], pearls_low=pearls[0], pearls_high=pearls[1])
    story.say(f"""From here on we use strength 4, as Hornbeck does. Its central 95% interval is {span(rods)}
        for rods, and {span(pearls)} for pearls.""")


def fixed_band(story: Story) -> None:
    story.heading('Why not just ask for "fair enough"?')
    cheat = pyanalysis.rate("2120/4000", fair=0.5, tolerance=0.138).sets[0]
    low, high = cheat.rule.band(cheat.fair)
    inside = cheat.chance_in_band or 0
    story.record(band_low=low, band_high=high, cheat_in_band=inside, cheat_log_bf10=cheat.log_bf10)
    story.say(f"""It is tempting to fix a band, say {low:.3f} to {high:.3f}, and clear anyone whose posterior
        lies in it. A patient cheat sets his rate to {percent(cheat.seen)}. After {cheat.trials:,} kills his
        posterior is inside the band with probability {percent(inside)}, while the same kills give odds of
        {odds(cheat.log_bf10)}. What luck can explain shrinks as the kills mount, and the band does not.""")
    theta = np.linspace(0.42, 0.58, 400)
    curve = Series(f"{cheat.successes:,} of {cheat.trials:,}", theta, cheat.belief.posterior.pdf(theta))
    band, fair = [Shade("fair enough", low, high)], [Mark("fair", x=0.5)]
    title = "Inside the band, and plainly not fair"
    story.show(Chart(title, RATE_AXIS, "Posterior density", [curve], band, fair, percent_x=True))


def two_hypotheses(story: Story) -> None:
    story.heading("A band that narrows by itself")
    trials = 28
    test = Hornbeck.at_strength(trials, 0.5)
    factors = [math.exp(test.log_factor(k) or 0) for k in range(trials + 1)]
    cleared = [k for k, factor in enumerate(factors) if factor > 1]
    story.record(factor_15_of_28=factors[15])
    story.say(f"""Hornbeck's remedy is to let "fair" be the posterior of a player with perfectly average luck
        over the same number of kills. "Cheat" is that curve turned upside down, under a ceiling a little
        above its peak. His factor asks which of the two the real posterior overlaps more.

        Over {trials} kills, 15 rods favour fair by {factors[15]:.1f} to 1. The factor stays on the side of
        fair from {cleared[0]} rods to {cleared[-1]}, and turns against you outside that range.""")
    theta = np.linspace(0, 1, 400)
    curves = [
        Series("fair", theta, test.fair_density(theta)),
        Series("cheat", theta, test.cheat_density(theta)),
    ]
    story.show(Chart(f"The two hypotheses for {trials} kills", RATE_AXIS, "Density", curves, percent_x=True))
    points, even = [Series("", range(trials + 1), factors, "points")], [Mark("even odds", y=1)]
    title = f"His factor for every result of {trials} kills"
    story.show(Chart(title, "Rods", FACTOR_AXIS, points, marks=even, log_y=True))


def growth(story: Story) -> None:
    kills = 2 * np.geomspace(5, 500_000, 11).round().astype(int)
    factors = np.exp([Hornbeck.at_strength(int(n), 0.5).log_factor(int(n) // 2) or 0 for n in kills])
    slope = factors[-1] / math.sqrt(kills[-1])
    story.record(growth_per_root_n=slope)
    story.say(f"""Innocence is slow to prove. With exactly half of n kills giving a rod, the factor grows
        only as about {slope:.1f}·√n: {kills[-1]:,} such kills earn {factors[-1]:,.0f} to 1.""")
    curves = [
        Series(f"{slope:.1f}·√n", kills, slope * np.sqrt(kills)),
        Series("factor", kills, factors, "points"),
    ]
    story.show(
        Chart(
            "His factor for perfectly average luck", "Kills, n", FACTOR_AXIS, curves, log_x=True, log_y=True
        )
    )


def the_field(story: Story, runners: dict[str, RateResult]) -> None:
    story.heading("Dream and the other runners")
    dream, earlier = runners["Dream"], pyanalysis.rate("dream-pearls-earlier")
    rods, pearls = (drops.log_hornbeck_factor or 0 for drops in dream.sets)
    story.record(rods_cheat_odds=math.exp(-rods), pearls_cheat_odds=math.exp(-pearls))
    story.record(cheat_odds=math.exp(-rods - pearls), log_bf10=dream.log_bf10)
    accused = [name for name, result in runners.items() if result.verdict == "biased"]
    story.say(f"""Dream's rods alone give {from_log(-rods)} to 1 for altered rates, and his pearls
        {from_log(-pearls)} to 1. They are separate draws, so the two multiply. A test that accused everyone
        would be worthless, so here are four rivals as well. The verdict of biased goes to
        {" and ".join(accused)} alone. Dream's own earlier streams, with pearls in {earlier.successes} barters
        of {earlier.trials}, give {odds(-(earlier.log_hornbeck_factor or 0))}.""")
    for position, item in enumerate(("a rod", "pearls")):
        story.show(_rates_chart(item, {name: result.sets[position] for name, result in runners.items()}))

    rows = []
    for name, result in runners.items():
        ordinary = pyanalysis.rate(f"{name}-rods", f"{name}-pearls", strength=4)
        log_ordinary = sum(drops.belief.log_bf10 for drops in ordinary.sets)
        factors = (-(result.log_hornbeck_factor or 0), log_ordinary, result.log_bf10)
        counts = [f"{drops.successes}/{drops.trials}" for drops in result.sets]
        rows.append([name, *counts, *map(from_log, factors), result.verdict])
    columns = ["Runner", "Rods", "Pearls", "Hornbeck", "Bayes factor", "Mixture", "Verdict"]
    story.show(Table("Three kinds of odds for altered rates. Below 1, they favour fair.", columns, rows))
    story.say(f"""The ordinary Bayes factor sets the exact fair rate against the same strength-4 prior. It is
        far harder on Dream, because Hornbeck's "fair" is a whole curve of rates and so forgives more. His
        hypotheses also move with the number of kills, so his factor promises nothing to someone who keeps
        checking. Our verdict rests on the mixture, an average of ordinary Bayes factors, which does.
        Had Dream been singled out as the luckiest of a million players, it would still say
        {pyanalysis.rate("dream-rods", "dream-pearls", picked_from=10**6).verdict}.""")


def _rates_chart(item: str, runners: dict[str, Drops]) -> Chart:
    low, high = np.transpose([drops.interval_alone for drops in runners.values()])
    points = Series("", list(runners), [drops.seen for drops in runners.values()], "points", low, high)
    return Chart(
        f"Each runner's chance of {item}",
        "Runner",
        "Rate and 95% interval",
        [points],
        marks=[Mark("fair", y=runners["Dream"].fair)],
        percent_y=True,
    )


def sensitivity(story: Story, dream: RateResult) -> None:
    story.heading("Turning the two knobs")
    strengths, offsets = (1, 4, 16, 64), (0.05, 0.5, 5, 50)

    def log_cheat_odds(strength: float, offset: float) -> float:
        tests = [(Hornbeck.at_strength(d.trials, d.fair, strength, offset), d.successes) for d in dream.sets]
        return -sum(test.log_factor(successes) or 0 for test, successes in tests)

    grid = np.array([[log_cheat_odds(strength, offset) for offset in offsets] for strength in strengths])
    story.say(f"""Two choices went into the factor: the prior's strength, and the offset c that lifts the
        ceiling c/n above the peak. Here the offset hardly matters. The strength does, because it pulls the
        real posterior towards fair: the odds against Dream run from {from_log(grid.max())} to 1 down to
        {from_log(grid.min())} to 1. But strength {strengths[-1]} asks you to credit him with
        {strengths[-1] / dream.sets[1].fair:,.0f} honest barters that nobody saw.""")
    rows = [[f"{strength}", *map(from_log, row)] for strength, row in zip(strengths, grid, strict=True)]
    columns = ["Strength", *(f"c = {offset}" for offset in offsets)]
    story.show(Table("Hornbeck's odds for altered rates, from rods and pearls together", columns, rows))
