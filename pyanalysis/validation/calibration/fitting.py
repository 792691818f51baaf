"""One simulation's fit and ranks. This is the part that a cluster's workers run."""

import math
import signal
from dataclasses import dataclass

import numpy as np

from pyanalysis.backends.protocol import Backend, DataRefused, FitFailed, Profile
from pyanalysis.backends.runner import ProcessFailed, ProcessHung, Runner
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.core.seeds import stream
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import variable_of
from pyanalysis.stats.ranks import DRAWS, Floats, least_effective_size, rank
from pyanalysis.validation.calibration.outcomes import Outcome
from pyanalysis.validation.calibration.quantities import Quantities
from pyanalysis.validation.calibration.subjects import SAMPLER, TIES
from pyanalysis.validation.simulators.simulation import Simulation

MOST_THINNING = 16
LONGEST_REASON = 400
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)


class _Undefined(Exception):
    pass


_FATES: dict[type[Exception], str] = {
    ProcessHung: "hung",
    ProcessFailed: "crashed",
    FitFailed: "crashed",
    DataRefused: "refused",
    _Undefined: "undefined",
}


@dataclass(frozen=True)
class Ranker:
    """All that the fits of a run share."""

    backend: Backend
    profile: Profile
    quantities: Quantities
    samples: int
    seed: int

    def outcome(self, number: int, simulation: Simulation, runner: Runner) -> Outcome:
        backend = self.backend.on(runner)
        if (found := backend.profile().identity) != self.profile.identity:
            key = next(key for key in found if found[key] != self.profile.identity.get(key))
            raise RunError(
                f"The workers differ: their {key} is {self.profile.identity.get(key)} and {found[key]}."
            )
        for last_try in (False, True):
            try:
                return self._ranked(number, simulation, backend)
            except tuple(_FATES) as error:
                fate, reason = _FATES[type(error)], " ".join(str(error).split())
                # A worker that is shutting down kills its fits, which is no fault of the model.
                if last_try or not _was_killed(error):
                    break
        return Outcome(number, simulation.digest, fate, reason=reason[:LONGEST_REASON])

    def _ranked(self, number: int, simulation: Simulation, backend: Backend) -> Outcome:
        """Run a longer chain, thinned to the same size, until it holds enough independent draws."""
        seed, thin = stream(self.seed, number, SAMPLER), 1
        draws = self._draws(backend, simulation, seed, thin)
        at_truth = self._at_truth(backend, simulation, seed) if self.quantities.sums else None
        while True:
            values = self._values(simulation, at_truth, draws)
            ess = math.inf if backend.independent else self._effective_size(draws, values[:, 1:])
            if ess >= DRAWS or thin == MOST_THINNING:
                break
            thin = min(MOST_THINNING, math.ceil(2 * thin * DRAWS / ess))
            draws = self._draws(backend, simulation, seed, thin)
        ranks = rank(values[:, 0], values[:, 1:], np.random.default_rng(stream(self.seed, number, TIES)))
        fate, constant = "ranked" if ess >= DRAWS else "unmixed", self.quantities.constant(values)
        return Outcome(
            number, simulation.digest, fate, ranks.tolist(), draws.divergences, thin, constant=constant
        )

    def _draws(
        self, backend: Backend, simulation: Simulation, seed: np.random.SeedSequence, thin: int
    ) -> Draws:
        draws = backend.fit(simulation.data, seed, self.samples, thin)
        if draws.length < min(self.samples, 2 * DRAWS):
            raise InputError(
                f"{backend.name} was asked for {self.samples * thin:,} draws, and gave {draws.length:,}."
            )
        given = {name for name in draws.names if variable_of(name) in simulation.parameters}
        if differing := given.symmetric_difference(self.quantities.first.names):
            name = variable_of(min(differing))
            if name not in map(variable_of, given):
                raise InputError(
                    f"The simulator gives a true value for {name}, but {backend.name} gives no real draws of "
                    f"it. It gives: {', '.join(draws.variables()) or 'nothing'}."
                )
            raise InputError(
                f"The simulator's {name} has the shape {simulation.parameters[name].shape}, "
                f"but in {backend.name} it has {draws.variable(name).shape[2:]}."
            )
        return draws

    def _at_truth(self, backend: Backend, simulation: Simulation, seed: np.random.SeedSequence) -> Draws:
        try:
            return backend.values_at(simulation.data, seed, simulation.parameters)
        except (ProcessFailed, FitFailed, DataRefused) as error:
            if _was_killed(error):
                raise
            words = getattr(error, "output", "") or error
            raise DataRefused(f"{backend.name} rejects the true values: {words}") from None

    def _values(self, simulation: Simulation, at_truth: Draws | None, draws: Draws) -> Floats:
        values = self.quantities.values(simulation, at_truth, draws)
        for what, part in (("draws", values[:, 1:]), ("true values", values[:, :1])):
            if (undefined := np.isnan(part).any(axis=1)).any():
                raise _Undefined(f"{self.quantities.names[undefined.argmax()]} is NaN at the {what}.")
        return values

    def _effective_size(self, draws: Draws, values: Floats) -> float:
        """A constant gets a full ESS. That is right for one quantity, but not for all parameters at once."""
        declared = self.profile.declared
        parameters = declared.parameters if declared else self.quantities.first.parameters
        sampled = draws.select([name for name in draws.names if variable_of(name) in parameters]).values
        # Whole numbers may rightly never move: the data can leave no doubt about a count or a class.
        if (sampled == sampled[:, :1]).all() and (sampled != np.rint(sampled)).any():
            return 1
        return least_effective_size(values)


def _was_killed(error: Exception) -> bool:
    return isinstance(error, ProcessFailed) and error.ended_by(*_FROM_OUTSIDE)
