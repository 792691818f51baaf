"""Could this run pass a method that ignores its data? If so, it passes no method."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.progress import progress
from pyanalysis.core.seeds import stream
from pyanalysis.validation.calibration.judge import RankCheck
from pyanalysis.validation.calibration.learned import PILOTS, learn
from pyanalysis.validation.calibration.quantities import Quantities
from pyanalysis.validation.calibration.store import Store
from pyanalysis.validation.calibration.subjects import Subject
from pyanalysis.validation.simulators.simulation import Simulation
from pyanalysis.validation.wording import LEARNED_LIKELIHOOD, LOG_LIKELIHOOD

OTHER_DATA_SETS = 10
_REMEDY = "rank the log likelihood, as log_lik in Stan or in `derived=`"


@dataclass(frozen=True)
class Sight:
    """What a run would see of a method that returned the prior."""

    data_vary: bool
    learned_shift: float = 0
    """In sd, of the learned likelihood. 0 if that is not ranked."""
    by_derived: bool = False
    """One of the user's own quantities sets the parameters against the data."""
    is_old: bool = False
    """The run was stored without the learned likelihood."""

    def doubts(self, check: RankCheck, tolerance: float | None) -> list[str]:
        tested = [quantity.name for quantity in check.quantities]
        if LOG_LIKELIHOOD in tested or self.by_derived or not self.data_vary:
            return []
        if LEARNED_LIKELIHOOD not in tested:
            remedy = "start a new --out folder" if self.is_old else _REMEDY
            return [f"nothing ranked depends on the data, so a method that ignores them would pass: {remedy}"]
        if self.learned_shift >= max(check.least_shift, tolerance or 0):
            return []
        remedy = "raise --simulations" if self.learned_shift < check.least_shift else "lower --tolerance"
        return [f"this run could miss a method that ignores its data: {remedy}, or {_REMEDY}"]

    def partial_use(self, check: RankCheck) -> str | None:
        """A doubt in place of a failure, where the method may be holding some of its data out on purpose."""
        failed = [quantity for quantity in check.quantities if quantity.fault]
        if [quantity.name for quantity in failed] != [LEARNED_LIKELIHOOD] or not check.findings:
            return None
        if not 0 < -failed[0].shift < self.learned_shift / 2:
            return None
        return (
            "the posterior agrees with the data less than it should, as when some of them go unused. If "
            f"those are held out on purpose, {_REMEDY}"
        )


def with_learned(
    quantities: Quantities, subject: Subject, seed: int, store: Store, *, is_models_own: bool
) -> tuple[Quantities, Sight]:
    """Add the learned likelihood where the true one is not ranked. A model's own may leave data out."""
    others = [subject.simulation(seed, 1 + i) for i in range(OTHER_DATA_SETS)]
    by_derived = _derived_see_data(quantities, others)
    if LOG_LIKELIHOOD in quantities.names and not is_models_own:
        return quantities, Sight(len({other.data_digest for other in others}) > 1, by_derived=by_derived)
    lesson = learn(_pilots(subject, quantities.first, seed))
    if lesson.likelihood and store.has_ranks and LEARNED_LIKELIHOOD not in store.run["quantities"]:
        return quantities, Sight(lesson.data_vary, by_derived=by_derived, is_old=True)
    sight = Sight(lesson.data_vary, lesson.shift_of_the_prior, by_derived)
    return replace(quantities, learned=lesson.likelihood), sight


def _pilots(subject: Subject, first: Simulation, seed: int) -> Iterator[Simulation]:
    with progress("Learning what the data say", PILOTS) as advance:
        for number in range(PILOTS):
            try:
                pilot = subject.simulate(np.random.default_rng(stream(seed, 0, number)))
            except InputError:  # the run reports it, with a number to find it by, if it meets one
                continue
            if pilot.shapes == first.shapes:
                yield replace(pilot, parameters={name: pilot.parameters[name] for name in first.parameters})
            advance(1)


def _derived_see_data(quantities: Quantities, others: list[Simulation]) -> bool:
    """Whether other data put the same parameters in another order. Nothing less could change a rank."""
    others = [other for other in others if other.names == quantities.first.names]
    points = np.array([other.truth for other in others])
    orders = {np.argsort(quantities.derived_at(points, other), kind="stable").tobytes() for other in others}
    return len(orders) > 1
