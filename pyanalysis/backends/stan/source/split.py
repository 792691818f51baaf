"""Which data are outcomes, and so which terms are the prior and which the likelihood."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pyanalysis.backends.stan.source.flow import Density, Flow, Term, Variable, names
from pyanalysis.backends.stan.source.gates import Gates, stand_ins
from pyanalysis.backends.stan.source.outline import Outline, outline_of
from pyanalysis.core.errors import InputError
from pyanalysis.core.words import listed


@dataclass(frozen=True, eq=False)
class Split:
    outline: Outline
    outcomes: frozenset[Variable]

    @classmethod
    def of(cls, source: str, outcomes: Sequence[str] = ()) -> Split:
        """With the `outcomes` that the user names, or else those that the text shows."""
        outline = outline_of(source)
        data = {variable.name: variable for variable in outline.of_block("data")}
        if unknown := [name for name in outcomes if name not in data]:
            raise InputError(
                f"An outcome is one of the program's data, and {unknown[0]} is not. "
                f"They are: {', '.join(data) or 'none'}."
            )
        return cls(outline, frozenset([data[name] for name in outcomes] or _outcomes(outline)))

    @cached_property
    def likelihood(self) -> list[Term]:
        """What depends on an outcome, bar a prior that peeks at one."""
        return [
            term
            for term in self.outline.terms
            if self._peeks(term.flow) and (self.modelled_by(term.flow) or not self._priors_in(term.flow))
        ]

    @cached_property
    def undecided(self) -> list[Term]:
        """They could belong to either side, as a bare `target +=` that mentions no outcome can."""

        def is_prior(term: Term) -> bool:
            return bool(self._priors_in(term.flow)) and not self._perhaps_outcomes(term)

        others = [term for term in self.outline.terms if term not in self.likelihood]
        return [term for term in others if not is_prior(term) or term in self.censored]

    @property
    def perhaps_outcomes(self) -> set[Variable]:
        """Such as observed values that are merged with imputed ones."""
        return set().union(*map(self._perhaps_outcomes, self.undecided))

    @property
    def undecided_of_parameters(self) -> list[Term]:
        """The others are constants, which only a marginal likelihood feels."""
        return [term for term in self.undecided if term.flow.all_uses("parameters")]

    @cached_property
    def censored(self) -> list[Term]:
        """Those that may be of censored values, written as parameters with bounds."""
        modelled = [it for term in self.likelihood for it in term.flow.all_densities()]

        def is_censored(density: Density) -> bool:
            latent, given = density.subject, density.arguments.all_uses("parameters")
            if not (latent and given and {"lower", "upper"} & set(latent.declared.constraints)):
                return False
            alike = (it.arguments.all_uses("parameters") for it in modelled if it.family == density.family)
            return bool(latent.bounded_by.all_uses("data")) or any(given & theirs for theirs in alike)

        others = [term for term in self.outline.terms if term not in self.likelihood]
        return [term for term in others if any(map(is_censored, self._priors_in(term.flow)))]

    @cached_property
    def prior(self) -> list[Term]:
        return [term for term in self.outline.terms if term not in (*self.likelihood, *self.undecided)]

    @cached_property
    def doubts(self) -> list[str]:
        """Why the two sides are not a prior and a likelihood, wherever the `undecided` terms go."""
        found = [f"line {term.line} holds both prior and likelihood" for term in self.mixed]
        found += [
            f"the prior at line {term.line} depends on {listed(names(self._peeks(term.flow)))}"
            for term in self.prior
            if self._peeks(term.flow)
        ]
        if peeked := self._peeks(self.outline.ungated):
            found.append(
                f"an `_lp` function or a Jacobian outside any statement reads {listed(names(peeked))}"
            )
        return found

    @cached_property
    def shaped_by_outcomes(self) -> list[str]:
        """The parameters whose bounds or sizes depend on an outcome, and so whose prior does."""
        parameters = self.outline.of_block("parameters")
        return names(it for it in parameters if self._peeks(it.bounded_by) or self._peeks(it.sized_by))

    def modelled_by(self, flow: Flow) -> set[Variable]:
        """The outcomes of which it holds a density."""
        return {it for density in flow.all_densities() for it in observed(density) & self.outcomes}

    def likelihood_of(self, outcomes: Collection[Variable]) -> list[Term]:
        """Without the terms of other outcomes, which may have these as predictors."""
        return [
            term
            for term in self.likelihood
            if (self.modelled_by(term.flow) or self._peeks(term.flow)).intersection(outcomes)
        ]

    def priors_of(self, parameter: Variable) -> list[Term]:
        return [
            term
            for term in self.prior
            if any(parameter in it.variate.all_values() for it in self._priors_in(term.flow))
        ]

    def gates(self, terms: Iterable[Term], standing_in: Collection[Variable] = ()) -> Gates:
        chosen = set(terms)
        is_open = [term in chosen for term in self.outline.terms]
        return Gates((*is_open, *(it in standing_in for it in stand_ins(self.outline))))

    @property
    def mixed(self) -> list[Term]:
        """Those that hold both prior and likelihood."""

        def has_missing_values(density: Density) -> bool:
            """A single bounded parameter beside the outcome is a shift, as in `rt - delay`."""
            beside = density.variate.all_values("parameters")
            return any(
                not self.priors_of(it) and not (it.is_scalar and it.declared.constraints) for it in beside
            )

        return [
            term
            for term in self.likelihood
            if self._priors_in(term.flow) or any(map(has_missing_values, _point_densities(term.flow)))
        ]

    def _perhaps_outcomes(self, term: Term) -> set[Variable]:
        """Data that stand left of its `~` beside a parameter, and that the likelihood does not use."""
        variates = [it.variate for it in self._priors_in(term.flow) if it.variate.all_values("parameters")]
        beside = {it for variate in variates for it in variate.all_values("data") if not it.is_scalar}
        return beside.difference(*(it.flow.all_uses("data") for it in self.likelihood))

    def _peeks(self, flow: Flow) -> set[Variable]:
        return flow.all_uses() & self.outcomes

    def _priors_in(self, flow: Flow) -> list[Density]:
        """Data that are not outcomes count as known beforehand."""
        return [
            density
            for density in _point_densities(flow)
            if (density.variate.all_values("parameters") or observed(density))
            and not observed(density) & self.outcomes
        ]


def observed(density: Density) -> set[Variable]:
    """The data in its variate. A tally has them only as the indices or conditions of its counting."""
    variate = density.variate
    if (values := variate.all_values("data")) or variate.all_values("parameters"):
        return values
    is_counted = any(it.assigned.uses for it in variate.values if it.block != "data")
    return {it for it in variate.all_uses("data") if is_counted and not it.is_scalar}


def at_lines(terms: Iterable[Term]) -> str:
    lines = sorted({term.line for term in terms})
    return f"line{'s' * (len(lines) > 1)} {listed(list(map(str, lines)))}"


def _point_densities(flow: Flow) -> list[Density]:
    return [density for density in flow.all_densities() if not density.is_tail]


def _outcomes(outline: Outline) -> set[Variable]:
    """Data that stand left of `~` or `|` with no parameter. Failing that, the only data beside one."""
    alone: set[Variable] = set()
    beside: set[Variable] = set()
    for flow in (outline.ungated, *(term.flow for term in outline.terms)):
        points = _point_densities(flow)
        for density in points or flow.all_densities():
            data = observed(density)
            if density.is_tail:  # censored values, and not one bound
                data = {it for it in data if not it.is_scalar}
            if len(data) > 1 or density.variate.all_values("parameters"):
                data -= outline.sizes
            (beside if density.variate.all_values("parameters") else alone).update(data)
    arrays = {it for it in beside if not it.is_scalar}
    return alone or (arrays if len(arrays) == 1 else set())
