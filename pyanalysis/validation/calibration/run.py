"""Many simulations: take up those that are stored, and send the rest to the executor."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from pyanalysis.backends.executor import Executor, Task
from pyanalysis.core.errors import InputError
from pyanalysis.core.progress import progress, say
from pyanalysis.core.seeds import stream
from pyanalysis.validation.calibration.bayes_factors import Trial
from pyanalysis.validation.calibration.fitting import Ranker
from pyanalysis.validation.calibration.outcomes import Outcome, Outcomes
from pyanalysis.validation.calibration.store import Store
from pyanalysis.validation.calibration.subjects import Subject

HOPELESS = 20
"""If the first this many fits are all lost, the run stops there."""
REFITTED = 3
"""Stored simulations that Python fits again, to tell whether its code has changed."""


@dataclass(frozen=True)
class Run:
    subject: Subject
    ranker: Ranker
    timeout: float
    store: Store
    pool: Executor

    def complete(self, simulations: int) -> tuple[Outcomes, list[Trial]]:
        """The outcomes of the fits, and a built-in model's trials of its Bayes factor."""
        self.store.begin(self._identity(), timeout=self.timeout)
        outcomes, found = self._stored(simulations)
        trials, seed = self.subject.bayes_factor_trials, stream(self.ranker.seed, 0)
        pending = self.pool.submit(lambda _: trials(seed)) if trials and not found else None

        missing = outcomes.numbers(None)
        if len(missing) < simulations:
            say(f"{self.store.folder} holds {simulations - len(missing):,} of the simulations.")
        first = range(1, min(HOPELESS, simulations) + 1)
        with progress("Simulating", len(missing)) as advance:
            for outcome in self.pool.completed(map(self._task, missing)):
                outcomes.add(outcome)
                self.store.add(self._entry(outcome))
                advance(1)
                if all(number in outcomes.reasons for number in first):
                    break
        if all(number in outcomes.reasons for number in first):
            outcomes = outcomes.first(len(first))
            if set(outcomes.fates) == {"refused"}:
                raise InputError(f"The simulator and the program disagree. {outcomes.reasons[1]}")
        if pending:
            found = self.pool.value(pending)
            self.store.add({"bayes_factors": found})
        return outcomes, found

    def _task(self, number: int) -> Task[Outcome]:
        # The simulator runs here, so a worker needs neither its file nor what it imports.
        simulation, first = self.subject.simulation(self.ranker.seed, number), self.ranker.quantities.first
        if simulation.shapes != first.shapes and (differing := set(simulation.names) ^ set(first.names)):
            raise InputError(
                f"The simulator must give the same parameters in the same shapes every time, but "
                f"{min(differing)} is in only one of simulations 1 and {number}."
            )
        return partial(self.ranker.outcome, number, simulation)

    def _entry(self, outcome: Outcome) -> dict[str, Any]:
        entry = asdict(outcome) | ({"timeout": self.timeout} if outcome.fate == "hung" else {})
        return {key: value for key, value in entry.items() if value or key != "constant"}

    def _stored(self, simulations: int) -> tuple[Outcomes, list[Trial]]:
        outcomes = Outcomes.empty(simulations, len(self.ranker.quantities.names))
        found: list[Trial] = []
        samples: list[Outcome] = []
        first_timeout = self.store.run.get("timeout")
        for entry in self.store.entries():
            if "bayes_factors" in entry:
                found = entry["bayes_factors"]
                continue
            allowed, outcome = entry.pop("timeout", first_timeout), Outcome(**entry)
            # What a simulator returns shows a change that its text would not, as in a file that it reads.
            if self.subject.simulation(self.ranker.seed, outcome.number).digest != outcome.digest:
                raise self.store.refusal(f"simulator (simulation {outcome.number} is no longer the same)")
            if outcome.ranks and len(samples) < REFITTED:
                samples.append(outcome)
            # Python may have been mended since, in a way that changes no other fit.
            may_be_mended = self.ranker.backend.in_python and not outcome.ranks
            is_worth_a_retry = allowed < self.timeout if outcome.fate == "hung" else may_be_mended
            if outcome.number <= simulations and not is_worth_a_retry:
                outcomes.add(outcome)
        if self.ranker.backend.in_python:
            self._check_unchanged(samples)
        return outcomes, found

    def _check_unchanged(self, stored: list[Outcome]) -> None:
        """A change may lie in anything that the code imports or reads, so only its results can show one."""

        def refitted(number: int) -> list[int]:
            return self.pool.value(self.pool.submit(self._task(number))).ranks

        for outcome in stored:
            if (ranks := refitted(outcome.number)) and ranks != outcome.ranks:
                if refitted(outcome.number) == ranks:
                    raise self.store.refusal(f"method (simulation {outcome.number} now gets other ranks)")
                say(f"{self.subject.name} is not repeatable from a seed, so a change to it would go unseen.")
                return

    def _identity(self) -> dict[str, Any]:
        ranker = self.ranker
        run = {"model": self.subject.built_in, "seed": ranker.seed, "samples": ranker.samples}
        return {**ranker.profile.identity, **run, "quantities": ranker.quantities.names}
