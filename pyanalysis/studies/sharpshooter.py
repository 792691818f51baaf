"""Is the six loaded, or did we draw the target round it? After Greg Foletta, whose die and idea this is."""

import numpy as np

import pyanalysis
from pyanalysis.core.results import Chart, Mark, Series
from pyanalysis.core.words import odds, percent
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.studies.story import Story
from pyanalysis.validation.exact.exact import Exact

FAIR = 1 / 6
FACES = [str(face) for face in range(1, 7)]
FAIR_DICE = 200_000
LOADED = "117,167,166,167,166,217"
"""1,000 rolls with average luck, when 0.05 of the chance is moved from the one to the six."""


def tell(story: Story) -> str:
    (die,) = pyanalysis.dice("foletta").dice
    sixes = die.data.counts[-1]
    story.say(f"""The Texas sharpshooter fires at a barn, finds the tightest cluster of holes, and paints a
        target round it. Greg Foletta (articles.foletta.org) showed how easily a die invites the same trick.
        His {die.rolls:,} rolls gave the counts {", ".join(map(str, die.data.counts))}. You have probably
        noticed the six already. The rolls and the line of argument are his; the sums are done afresh.""")
    flat = pyanalysis.exact("dirichlet", "foletta")
    the_accusation(story, flat)
    the_target(story, die)
    shrunken = the_softmax(story, flat)
    a_loaded_die(story, shrunken)
    story.try_it("""
        import pyanalysis

        (die,) = pyanalysis.dice("166,166,164,157,161,186").dice
        print(die.standout.named_chance, die.standout.some_chance)
        print(pyanalysis.exact("softmax", "166,166,164,157,161,186"))
        """)
    return f"""{sixes} sixes in {die.rolls:,} rolls are no reason to blame the die: a fair one has some face
        that high {percent(die.standout.some_chance)} of the time."""


def the_accusation(story: Story, flat: Exact) -> None:
    story.heading("The case against the six")
    above = float(flat.posterior.margins["theta[6]"].sf(FAIR))
    story.record(chance_six_above_fair=above, flat_log_bf10=flat.log_bf10)
    story.say(f"""Give the die a flat Dirichlet prior, and update it. The six's chance is now above
        1/6 with probability {percent(above, 3)}, which sounds close to a conviction.""")
    theta = np.linspace(0.11, 0.24, 300)
    curves = [
        Series(f"face {f}", theta, flat.posterior.margins[f"theta[{f}]"].pdf(theta)) for f in FACES[::-1]
    ]
    title, fair = "Under a flat prior, the six stands apart", [Mark("fair", x=FAIR)]
    story.show(Chart(title, "Chance of the face", "Posterior density", curves, marks=fair, percent_x=True))


def the_target(story: Story, die: Die) -> None:
    story.heading("But who chose the six?")
    sixes, exact = die.data.counts[-1], die.standout
    counts = np.random.default_rng(story.seed).multinomial(die.rolls, [FAIR] * 6, size=FAIR_DICE)
    named, top = counts[:, -1], counts.max(axis=1)
    named_share, top_share = np.mean(named >= sixes), np.mean(top >= sixes)
    story.record(named_chance=exact.named_chance, top_chance=exact.some_chance)
    story.record(named_chance_simulated=named_share, top_chance_simulated=top_share)
    story.say(f"""The die did. Had the four come top, this page would be about the four. A face that you name
        before rolling reaches {sixes} on a fair die {percent(exact.named_chance, 3)} of the time. The top
        face, whichever it turns out to be, gets there {percent(exact.some_chance, 3)} of the time.

        Those figures are exact. If you would rather see it happen: of {FAIR_DICE:,} simulated fair dice,
        {percent(named_share, 3)} had that many sixes, and {percent(top_share, 3)} had that many of
        something. Each of them would look at least as guilty as Foletta's.""")
    shown = np.arange(125, 221)
    curves = [
        Series(label, shown, np.bincount(values, minlength=die.rolls)[shown] / FAIR_DICE)
        for label, values in (("a face named beforehand", named), ("the top face", top))
    ]
    title, seen = "What fair dice do", [Mark("Foletta's six", x=sixes)]
    axis = f"Count in {die.rolls:,} rolls"
    story.show(Chart(title, axis, "Share of fair dice", curves, marks=seen, percent_y=True))


def the_softmax(story: Story, flat: Exact) -> Exact:
    story.heading("A model that has seen dice before")
    softmax = pyanalysis.exact("softmax", "foletta")
    sigma, six = softmax.parameters["sigma"], softmax.parameters["theta[6]"]
    story.record(
        sigma_mean=sigma.mean, sigma_sd=sigma.sd, six_mean=six.mean, softmax_log_bf10=softmax.log_bf10
    )
    story.say(f"""The flat prior sees nothing odd in a die that shows one face half of the time, so
        it takes each count at face value. The softmax model asks first how uneven the die is as a whole.
        It calls that σ: at 0 the die is perfect, and at 0.1 a typical face is off by about a tenth.

        Five quiet faces vouch for the sixth. σ comes out near {sigma.mean:.3f}, with a 95% interval of
        {sigma.hdi[0][0]:.2f} to {sigma.hdi[0][1]:.2f}, and the six shrinks from
        {percent(flat.parameters["theta[6]"].mean, 3)} to {percent(six.mean, 3)}. It keeps only
        {percent(_excess_kept(flat, softmax))} of its excess, and the Bayes factor is
        {odds(softmax.log_bf10)}.""")
    story.show(_shares_chart("Foletta's die: the six is pulled back", flat, softmax))
    story.check("Foletta's die", "softmax", "foletta", parameter="sigma")
    return softmax


def a_loaded_die(story: Story, folettas: Exact) -> None:
    story.heading("Would it forgive anything?")
    flat, softmax = pyanalysis.exact("dirichlet", LOADED), pyanalysis.exact("softmax", LOADED)
    (die,) = pyanalysis.dice(LOADED).dice
    sigma, kept = softmax.parameters["sigma"], _excess_kept(flat, softmax)
    story.record(loaded_sigma_mean=sigma.mean, loaded_excess_kept=kept, loaded_log_bf10=softmax.log_bf10)
    story.say(f"""Load a die for real, by moving 0.05 of the chance from the one to the six, and give it
        average luck: {LOADED.replace(",", ", ")}. Now σ is near {sigma.mean:.2f}, and its interval,
        {sigma.hdi[0][0]:.2f} to {sigma.hdi[0][1]:.2f}, is clear of 0. The six keeps {percent(kept)} of its
        excess, the Bayes factor is {odds(softmax.log_bf10)}, and the dice command says {die.verdict}. The
        model shrinks only what luck can explain.""")
    story.show(_shares_chart("A loaded die: the one and the six stay out", flat, softmax))
    values = np.linspace(0.001, 0.6, 300)
    fits = {"Foletta's die": folettas, "the loaded die": softmax}
    curves = [Series(name, values, fit.posterior.margins["sigma"].pdf(values)) for name, fit in fits.items()]
    story.show(Chart("How uneven is each die?", "Unevenness, σ", "Posterior density", curves))
    story.check("the loaded die", "softmax", LOADED, parameter="sigma")


def _excess_kept(flat: Exact, softmax: Exact) -> float:
    return (softmax.parameters["theta[6]"].mean - FAIR) / (flat.parameters["theta[6]"].mean - FAIR)


def _shares_chart(title: str, flat: Exact, softmax: Exact) -> Chart:
    series = []
    for label, fit in (("flat Dirichlet", flat), ("softmax", softmax)):
        thetas = [fit.parameters[f"theta[{face}]"] for face in FACES]
        low, high = np.transpose([theta.central for theta in thetas])
        series.append(Series(label, FACES, [theta.mean for theta in thetas], "points", low, high))
    axis = "Chance and 95% interval"
    return Chart(title, "Face", axis, series, marks=[Mark("fair", y=FAIR)], percent_y=True)
