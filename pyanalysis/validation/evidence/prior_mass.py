"""A prior's mass, which is not 1 for a half-normal or an ordered vector as they are usually written."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.points import declared_name, rows
from pyanalysis.backends.stan.source.flow import Term, Variable
from pyanalysis.backends.stan.source.gates import stand_ins
from pyanalysis.backends.stan.source.split import Split, at_lines
from pyanalysis.backends.stan.steps import stepped
from pyanalysis.core.errors import RunError
from pyanalysis.core.seeds import stream
from pyanalysis.draws import Draws
from pyanalysis.validation.evidence.marginal import integrated
from pyanalysis.validation.parts import Parts

ERRORS_FROM_ONE = 3.5
ROUNDING = 1e-6
_ON_THE_WHOLE_LINE = {
    *(
        "normal",
        "std_normal",
        "student_t",
        "cauchy",
        "double_exponential",
        "logistic",
        "gumbel",
        "skew_normal",
    ),
    *("multi_normal", "multi_normal_cholesky", "multi_normal_prec", "multi_student_t"),
}


@dataclass(frozen=True)
class PriorMass:
    log_mass: float
    """As measured. NaN if it could not be."""
    standard_error: float
    terms: Sequence[Term] = ()
    """Those that were taken as the prior."""
    doubts: Sequence[str] = ()
    draws: Draws | None = None
    """Of the prior, but for the parameters that were integrated out."""
    sampled: Sequence[Term] = ()
    """The terms behind those draws."""

    @property
    def is_one(self) -> bool:
        return abs(self.log_mass) <= ERRORS_FROM_ONE * self.standard_error + ROUNDING

    @property
    def divisor(self) -> float:
        """Its log. A mass within its error of 1 is 1."""
        return 0 if self.is_one else self.log_mass


def prior_mass(parts: Parts, seed: np.random.SeedSequence, length: int | None = None) -> PriorMass:
    """A term that could be on either side goes where it leaves the prior a mass of 1."""
    split = parts.split
    with_them = _measured(parts, [*split.prior, *split.undecided], stream(seed, 0), length)
    if (with_them.is_one and not with_them.doubts) or not any(_counts(parts, it) for it in split.undecided):
        return with_them
    without = _measured(parts, split.prior, stream(seed, 1), length) if _has_priors(split) else with_them
    if without.is_one and not without.doubts and not split.censored:
        return without
    doubt = (
        f"{at_lines(split.undecided)} could belong to the prior or to the likelihood (write a Jacobian as "
        "`jacobian +=`, join a normalising term to its density, or name the data with --outcome)"
    )
    return replace(with_them, doubts=[doubt, *with_them.doubts])


def log_radial_mass(split: Split, draws: Draws) -> float:
    """Stan gives each unit vector a length too, whose density is no part of the model."""
    total = 0.0
    for variable in split.outline.of_block("parameters"):
        if variable.declared.type == "unit_vector" and variable.name in map(declared_name, draws.names):
            *count, size = draws.variable(variable.name).shape[2:]
            total += math.prod(count) * ((size / 2 - 1) * math.log(2) + math.lgamma(size / 2))
    return total


def _counts(parts: Parts, term: Term) -> bool:
    """Not if these data switch it off, or leave it a variable of size 0. A `reject` always may."""
    points = rows(stepped(parts.whole.switched(quiet=True), [2] * 8, parts.parameters))
    is_reject = term.flow.uses == term.conditions.uses and not term.flow.densities
    return is_reject or bool(parts.value([term], points).any())


def _has_priors(split: Split) -> bool:
    """Whether the prior could be proper without the undecided terms."""
    used = set().union(*(term.flow.all_uses("parameters") for term in split.undecided))
    return all(it.is_compact or split.priors_of(it) for it in used)


def _measured(
    parts: Parts, terms: Sequence[Term], seed: np.random.SeedSequence, length: int | None
) -> PriorMass:
    left, gone = _integrated_out(parts.split, terms)
    # A failure must not stop the runs that come after it.
    target = replace(parts.only(left, gone), runner=Runner(parts.whole.runner.jobs))
    try:
        found = integrated(target, seed, [variable.name for variable in gone], length)
    except RunError as error:
        return PriorMass(
            math.nan,
            math.nan,
            terms,
            [f"the prior cannot be sampled: {str(error).split('. ')[0].rstrip('.')}"],
        )
    log_mass = found.estimate.value - log_radial_mass(parts.split, found.draws)
    doubts = [f"the prior's mass cannot be measured, since {doubt}" for doubt in found.doubts[:1]]
    return PriorMass(log_mass, found.estimate.standard_error, terms, doubts, found.draws, left)


def _integrated_out(split: Split, terms: Sequence[Term]) -> tuple[list[Term], list[Variable]]:
    """One of Stan's own densities, over all of a free variable that nothing else needs, integrates to 1.

    Taking those out leaves no funnel to sample in a hierarchical prior, and few dimensions to bridge.
    """
    left, gone, free = list(terms), [], stand_ins(split.outline)
    needed = split.outline.ungated.all_uses()
    needed = needed.union(*(it.bounded_by.all_uses() for it in split.outline.of_block("parameters")))

    def can_go(term: Term) -> bool:
        variable, others = term.covers, [other for other in left if other is not term]
        if variable not in free or variable in needed or any(variable in it.flow.all_uses() for it in others):
            return False
        density = term.flow.densities[0]
        # Against arrays of arguments, one variate is counted several times.
        is_one_to_one = not variable.is_scalar or all(it.is_scalar for it in density.arguments.values)
        return (
            density.family in _ON_THE_WHOLE_LINE
            and is_one_to_one
            and variable not in density.arguments.all_uses()
        )

    while term := next(filter(can_go, left), None):
        left.remove(term)
        gone += [term.covers] if term.covers else []
    return left, gone
