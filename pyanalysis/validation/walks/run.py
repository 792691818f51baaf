"""Walk on the posterior and on the prior alone, until a fault is proved or the simulations run out."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from pyanalysis.backends.protocol import Values
from pyanalysis.backends.stan.source.flow import Term, names
from pyanalysis.core.errors import InputError
from pyanalysis.core.progress import progress
from pyanalysis.core.seeds import stream
from pyanalysis.core.words import listed
from pyanalysis.stats.bets import Bets
from pyanalysis.validation.parts import NO_OUTCOME, Parts
from pyanalysis.validation.simulators.simulation import Simulation
from pyanalysis.validation.walks.judge import MOST_LOST, Walks
from pyanalysis.validation.walks.scores import Scorer
from pyanalysis.validation.walks.series import ROUND, Series

PILOTS, PILOTS_IN_STAN = 64, 12
PRIOR_PACE = 2
"""Walks on the prior for each on the posterior. They cost far less, and a slip in a prior shows slowly."""
NO_UNIT_VECTORS = "Stan gives a unit_vector a hidden length, which a simulator cannot set"
POSTERIOR_SHARE, PRIOR_SHARE, BOUNDS_SHARE = 0.5, 0.45, 0.05


def has_unit_vector(parts: Parts) -> bool:
    return any(it.declared.type == "unit_vector" for it in parts.split.outline.of_block("parameters"))


def walk_from_the_truth(
    parts: Parts, simulate: Callable[[int], Simulation], most: int, risk: float, seed: np.random.SeedSequence
) -> Walks:
    """`simulate` gives the simulation of each number from 1 on. The posterior gets `most` of them."""
    pilots = [simulate(PRIOR_PACE * most + number) for number in range(1, PILOTS + 1)]

    def simulation(number: int) -> Simulation:
        return _alike(parts, simulate(number), pilots[0])

    pilots = [_alike(parts, pilot, pilots[0]) for pilot in pilots]
    scorer = Scorer.of(pilots[0].names, np.array([pilot.truth for pilot in pilots]))

    def series(terms: Iterable[Term], share: float, place: int, data: Values | None = None) -> Series:
        return Series(
            parts.only(terms),
            simulation,
            scorer,
            stream(seed, place),
            Bets(scorer.weights, share * risk),
            data,
        )

    split, no_prior = parts.split, _why_not_the_prior(parts)
    sides = [[*split.prior, *split.undecided], *[split.prior] * bool(split.undecided_of_parameters)]
    walks = Walks(
        parts,
        series(split.outline.terms, POSTERIOR_SHARE, 0),
        []
        if no_prior
        else [series(terms, PRIOR_SHARE, 1, _shared_data(parts, terms, pilots)) for terms in sides],
        no_prior,
        Bets(np.ones(1), BOUNDS_SHARE * risk),
        _fixed_outcomes(parts, pilots),
    )
    lost = walks.posterior.tune(pilots[:PILOTS_IN_STAN])
    if len(lost) == PILOTS_IN_STAN and not any(
        it.is_out_of_bounds or "Rejecting initial" in it.reason for it in lost
    ):
        raise InputError(f"The simulator and the program disagree. {lost[0].reason}")
    with progress("Walking from the truth", most) as advance:
        while walks.posterior.count < most and not walks.findings:
            walks.posterior.advance(most)
            for it in walks.posterior.lost[len(walks.bounds.history) :]:
                walks.bounds.play(np.array([bool(it and it.is_out_of_bounds) / MOST_LOST - 1]))
            _catch_up(walks, PRIOR_PACE * walks.posterior.count, pilots)
            advance(ROUND)
    if walks.findings and not walks.bounds.proved_at:
        _find_where(walks, most)
    return walks


def _catch_up(walks: Walks, count: int, pilots: Sequence[Simulation]) -> None:
    while (prior := walks.prior) and not prior.is_refuted and prior.count < count:
        if not prior.count:
            prior.tune(pilots[:PILOTS_IN_STAN])
        prior.advance(count)


def _find_where(walks: Walks, most: int) -> None:
    """The fault is proved. As many walks again may show its variable."""
    is_prior = walks.prior and walks.prior.is_refuted
    series = walks.prior if walks.prior and is_prior else walks.posterior
    limit = min(most * (PRIOR_PACE if is_prior else 1), 2 * series.count)
    while series.count < limit and not series.clearest[2]:
        series.advance(limit)


def _why_not_the_prior(parts: Parts) -> str | None:
    split = parts.split
    if shaped := split.shaped_by_outcomes:
        return f"the bounds or size of {listed(shaped)} depend on the outcome"
    return next(iter(split.doubts), None if split.outcomes else NO_OUTCOME)


def _shared_data(parts: Parts, terms: Sequence[Term], pilots: Sequence[Simulation]) -> Values | None:
    """Any one simulation's data, if these terms read only sizes and settings that are the same in all."""
    outline = parts.split.outline
    flows = [outline.ungated, *(term.flow for term in terms)]
    flows += [flow for it in outline.of_block("parameters") for flow in (it.bounded_by, it.sized_by)]
    read = names(set().union(*(flow.all_uses("data") for flow in flows)))
    is_fixed = all(
        np.array_equal(pilot.data[name], pilots[0].data[name]) for pilot in pilots for name in read
    )
    return pilots[0].data if is_fixed else None


def _fixed_outcomes(parts: Parts, pilots: Sequence[Simulation]) -> list[str]:
    """Those with elements that are the same in every simulation, as the real data are in posterior SBC."""

    def is_partly_fixed(name: str) -> bool:
        values = [np.ravel(pilot.data[name]) for pilot in pilots]
        shared = np.array([value[: min(map(len, values))] for value in values])
        return bool((shared == shared[0]).all(axis=0).any())

    return list(filter(is_partly_fixed, names(parts.split.outcomes)))


def _alike(parts: Parts, simulation: Simulation, first: Simulation) -> Simulation:
    """With only what the program takes."""
    inputs = parts.whole.executable.variables["inputs"]
    if missing := [name for name in inputs if name not in simulation.data]:
        raise InputError(f"{parts.name} needs data that the simulator does not give: {', '.join(missing)}.")
    if missing := [name for name in parts.parameters if name not in simulation.parameters]:
        raise InputError(
            f"The simulator gives no true value for {', '.join(missing)}. It must give one for every "
            f"parameter of {parts.name}."
        )
    for name in parts.parameters:
        if simulation.shapes[name] != first.shapes[name]:
            raise InputError(f"The simulator must give {name} the same shape every time.")
    return Simulation(
        {name: simulation.parameters[name] for name in parts.parameters if math.prod(first.shapes[name])},
        {name: simulation.data[name] for name in inputs},
    )
