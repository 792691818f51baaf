"""Many simulations: take up those that are stored, and send the rest to the executor."""

import hashlib
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from pyanalysis.backends.executor import Executor, Task
from pyanalysis.backends.runner import Runner
from pyanalysis.core.errors import InputError
from pyanalysis.core.progress import progress, say
from pyanalysis.core.seeds import stream
from pyanalysis.models import Model
from pyanalysis.validation.calibration.bayes_factors import Trial, trials
from pyanalysis.validation.calibration.fitting import SIMULATOR, Recipe
from pyanalysis.validation.calibration.outcomes import Outcome, Outcomes
from pyanalysis.validation.calibration.simulators import Simulation
from pyanalysis.validation.calibration.store import Store
from pyanalysis.validation.calibration.subjects import Subject

HOPELESS = 20
"""If the first this many fits are all lost, the run stops there."""


def simulated(subject: Subject, seed: int, number: int) -> Simulation:
    """Simulation `number`, which depends on the seed and on nothing else."""
    try:
        return subject.simulate(np.random.default_rng(stream(seed, number, SIMULATOR)))
    except InputError as error:
        if subject.model:
            raise
        raise InputError(f"{error} (simulation {number}, seed {seed})") from error.__cause__


@dataclass(frozen=True)
class Campaign:
    subject: Subject
    recipe: Recipe
    store: Store

    def run(self, simulations: int, pool: Executor) -> tuple[Outcomes, list[Trial]]:
        """The outcomes of the fits, and a built-in model's trials of its Bayes factor."""
        self.store.begin(self._identity())
        outcomes, found = self._stored(simulations)
        model, seed = self.subject.model, stream(self.recipe.seed, 0)
        pending = (
            pool.submit(partial(_trials, model, self.subject.sides, seed)) if model and not found else None
        )

        missing = outcomes.numbers(None)
        if len(missing) < simulations:
            say(f"{self.store.folder} holds {simulations - len(missing):,} of the simulations.")
        first = range(1, min(HOPELESS, simulations) + 1)
        with progress("Simulating", len(missing)) as advance:
            for outcome in pool.completed(map(self._task, missing)):
                outcomes.add(outcome)
                self.store.add(asdict(outcome))
                advance(1)
                if all(number in outcomes.reasons for number in first):
                    break
        if all(number in outcomes.reasons for number in first):
            outcomes = outcomes.first(len(first))
            if set(outcomes.fates) == {"refused"}:
                raise InputError(f"The simulator and the program disagree. {outcomes.reasons[1]}")
        if pending:
            found = pool.value(pending)
            self.store.add({"bayes_factors": found})
        return outcomes, found

    def _task(self, number: int) -> Task[Outcome]:
        # The simulator runs here, so a worker needs neither its file nor what it imports.
        simulation = simulated(self.subject, self.recipe.seed, number)
        if differing := set(simulation.names).symmetric_difference(self.recipe.scalars):
            raise InputError(
                f"The simulator must give the same parameters in the same shapes every time, but "
                f"{min(differing)} is in only one of simulations 1 and {number}."
            )
        return partial(self.recipe.fit, number, simulation)

    def _stored(self, simulations: int) -> tuple[Outcomes, list[Trial]]:
        outcomes = Outcomes.empty(simulations, len(self.recipe.quantities))
        found: list[Trial] = []
        for entry in self.store.entries():
            if "bayes_factors" in entry:
                found = entry["bayes_factors"]
                continue
            outcome = Outcome(**entry)
            # What a simulator returns shows a change that its text would not, as in a file that it reads.
            if simulated(self.subject, self.recipe.seed, outcome.number).digest != outcome.digest:
                raise self.store.refusal(f"simulator (simulation {outcome.number} is no longer the same)")
            if outcome.number <= simulations:
                outcomes.add(outcome)
        return outcomes, found

    def _identity(self) -> dict[str, Any]:
        recipe = self.recipe
        return {
            "program": hashlib.sha256(recipe.program.source.encode()).hexdigest(),
            "model": self.subject.model and repr(self.subject.model),
            "seed": recipe.seed,
            "samples": recipe.samples,
            **asdict(recipe.settings),
            "cmdstan": recipe.cmdstan_version,
            "quantities": recipe.quantities,
        }


def _trials(model: Model[Any], sides: int | None, seed: np.random.SeedSequence, _: Runner) -> list[Trial]:
    return trials(model, sides, seed)
