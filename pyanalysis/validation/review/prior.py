"""What is worth knowing about the prior. Nothing here is a failure."""

from dataclasses import replace

import numpy as np

from pyanalysis.backends.stan.points import declared_name, spread_out
from pyanalysis.backends.stan.source.effects import chosen_priors
from pyanalysis.backends.stan.source.flow import Term
from pyanalysis.core.errors import InputError
from pyanalysis.core.words import from_log, listed
from pyanalysis.draws import Draws
from pyanalysis.validation.evidence.improper import improper
from pyanalysis.validation.evidence.prior_mass import PriorMass, prior_mass
from pyanalysis.validation.parts import NO_OUTCOME, Parts
from pyanalysis.validation.review.check import Check, skipped

SENSITIVE = 0.05
"""ArviZ's threshold, from Kallioinen and others (2024)."""
POWERS = (0.99, 1.01)
MOST_DRAWS, MOST_ELEMENTS = 2000, 100
PRIOR_DRAWS = 400


def check_prior(
    parts: Parts, draws: Draws, doubts: list[str], seconds: float, seed: np.random.SeedSequence
) -> Check:
    """A chain on the prior gets `seconds`."""
    if not parts.split.outcomes and parts.whole.data:
        return skipped(NO_OUTCOME)
    if doubts:
        return skipped(f"the prior cannot be told from the likelihood, since {doubts[0]}")
    notes, summary = [], []
    if flat := improper(parts):
        notes.append(f"the prior of {listed(flat)} is flat or improper, so the program has no Bayes factor")
    elif not (mass := _mass(parts, seconds, seed)):
        summary.append("the prior's mass could not be measured")
    elif mass.is_one:
        summary.append("the prior's mass is 1")
    else:
        notes.append(
            f"as written, the prior's mass is about {from_log(mass.log_mass)}, not 1, which does no harm "
            "to a fit"
        )
    scaled = [
        term
        for terms in chosen_priors(parts.split, parts.whole.executable.program.code).values()
        for term in terms
    ]
    if scaled and (sensitive := _sensitive(parts, scaled, spread_out(draws, MOST_DRAWS))):
        notes.append(f"the posterior of {listed(sensitive)} moves when the prior is made stronger or weaker")
    elif scaled:
        summary.append("no parameter is sensitive to the prior's strength")
    return Check("pass", notes, "; ".join([*summary, "this check never fails"]))


def _mass(parts: Parts, seconds: float, seed: np.random.SeedSequence) -> PriorMass | None:
    if parts.split.shaped_by_outcomes:
        return None
    settings = replace(parts.whole.settings, warmup=PRIOR_DRAWS, timeout=seconds)
    try:
        mass = prior_mass(replace(parts, whole=replace(parts.whole, settings=settings)), seed, PRIOR_DRAWS)
    except InputError:  # what `~` drops is no constant
        return None
    return None if mass.doubts else mass


def _sensitive(parts: Parts, terms: list[Term], draws: Draws) -> list[str]:
    from arviz_stats.base import array_stats

    log_prior = parts.value(terms, draws)
    if not (np.isfinite(log_prior).all() and np.ptp(log_prior) > 0):
        return []
    try:
        lower, upper = [
            np.exp(array_stats.power_scale_lw(log_prior - log_prior.mean(), alpha=power))[None]
            for power in POWERS
        ]
    except ValueError:  # too few different values for a tail
        return []
    moving = [name for name in draws.names if np.ptp(draws.column(name)) > 1e-12]
    # Where there are many, those that follow the log prior most closely.
    chosen = sorted(moving, key=lambda name: -abs(np.corrcoef(draws.column(name)[0], log_prior)[0, 1]))[
        :MOST_ELEMENTS
    ]
    found = [
        name
        for name in chosen
        if array_stats.power_scale_sense(draws.column(name), lower, upper, *POWERS) > SENSITIVE
    ]
    groups: dict[str, list[str]] = {}
    for name in filter(found.__contains__, draws.names):
        groups.setdefault(declared_name(name), []).append(name)
    return [elements[0] if len(elements) == 1 else variable for variable, elements in groups.items()]
