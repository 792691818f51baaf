"""A user's program's marginal likelihood: its posterior's mass over its prior's."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pyanalysis.backends.stan.density import log_density
from pyanalysis.backends.stan.points import of_variables, spread_out
from pyanalysis.backends.stan.source.split import at_lines
from pyanalysis.core.errors import InputError
from pyanalysis.core.progress import progress
from pyanalysis.core.seeds import stream
from pyanalysis.core.words import from_log, listed
from pyanalysis.draws import Draws
from pyanalysis.validation.evidence.improper import improper
from pyanalysis.validation.evidence.marginal import Integral, integrated, integrated_from
from pyanalysis.validation.evidence.modes import other_modes
from pyanalysis.validation.evidence.prior_mass import PriorMass, log_radial_mass, prior_mass
from pyanalysis.validation.parts import NO_OUTCOME, Parts


@dataclass(frozen=True)
class Measured:
    parts: Parts
    posterior: Integral
    prior: PriorMass
    doubts: list[str]

    @property
    def log_marginal(self) -> float:
        """If the prior's mass is unknown, as though it were 1."""
        radial = log_radial_mass(self.parts.split, self.posterior.coordinates)
        return self.posterior.estimate.value - radial - (0 if self.prior.doubts else self.prior.divisor)

    @property
    def standard_error(self) -> float:
        """The prior's counts even where its mass is taken as 1, since it may only be close to that."""
        return math.hypot(
            self.posterior.estimate.standard_error, 0 if self.prior.doubts else self.prior.standard_error
        )

    @property
    def notes(self) -> list[str]:
        prior, undecided, name = self.prior, self.parts.split.undecided, self.parts.name
        if prior.doubts:
            return []
        notes = [
            f"As written, the prior of {name} has a mass of {from_log(prior.log_mass)}, not 1. "
            "The marginal likelihood is divided by that."
        ] * (not prior.is_one)
        side = "prior" if set(undecided) <= set(prior.terms) else "likelihood"
        why = f"We read {at_lines(undecided)} of {name} as {side}, since the prior's mass is then 1."
        return notes + [why] * bool(undecided and prior.is_one)


def measured(
    parts: Parts, seed: np.random.SeedSequence, fitted: tuple[Draws, Draws] | None = None
) -> Measured:
    """`fitted` is a user's own draws, and the same on the unconstrained scale."""
    refuse_improper(parts)
    whole = parts.whole.switched(quiet=True)
    with progress(f"Integrating {parts.name}", 3) as advance:
        posterior = (
            integrated_from(whole, *fitted, stream(seed, 0)) if fitted else integrated(whole, stream(seed, 0))
        )
        advance(1)
        prior = prior_mass(parts, stream(seed, 1))
        advance(1)
        doubts = posterior.doubts or other_modes(whole, posterior, prior.draws, stream(seed, 2))
    points = spread_out(of_variables(posterior.draws, parts.parameters), 4)
    return Measured(parts, posterior, prior, [*doubts, *doubts_of_the_split(parts, points), *prior.doubts])


def refuse_improper(parts: Parts) -> None:
    if not parts.parameters:
        raise InputError(f"{parts.name} has no parameters to integrate over.")
    if flat := improper(parts):
        raise InputError(
            f"{parts.name} has no marginal likelihood, because the prior of {listed(flat)} is improper: it "
            "has no finite mass. Give each parameter a proper prior."
        )


def doubts_of_the_split(parts: Parts, points: Draws) -> list[str]:
    split = parts.split
    doubts = parts.doubts(points)
    doubts += [f"the bounds or size of {name} depend on the outcome" for name in split.shaped_by_outcomes]
    if not split.outcomes and any(
        not it.is_scalar for term in split.undecided for it in term.flow.all_uses("data")
    ):
        doubts.append(NO_OUTCOME)
    doubts = [f"the prior cannot be told from the likelihood, since {doubt}" for doubt in doubts[:1]]
    return doubts + [
        "an `_rng` in `transformed data` makes it another model with each seed"
    ] * _follows_the_seed(parts, points)


def _follows_the_seed(parts: Parts, points: Draws) -> bool:
    """With no likelihood the answer is 1, whatever the prior is."""
    if (
        not parts.whole.executable.program.has_random_data
        or not parts.value(parts.split.likelihood, points).any()
    ):
        return False
    usual, *others = (log_density(replace(parts.whole, seed=parts.whole.seed + i), points) for i in range(4))
    return not all(np.array_equal(usual, other) for other in others)
