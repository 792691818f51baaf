"""One run with a fault of each kind, judged by every rule on the same draws."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from pyanalysis.backends.stan.programs import users_program, variables_of
from pyanalysis.core.files import shipped
from pyanalysis.core.seeds import integer_seed, stream
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.draws import Draws
from pyanalysis.planted_faults.bench import Bench, Seed, Subject
from pyanalysis.planted_faults.estimators import Estimator
from pyanalysis.planted_faults.metropolis import metropolis
from pyanalysis.planted_faults.misshapen import Source
from pyanalysis.planted_faults.peers import PEERS, EmpiricalMargin, Margins
from pyanalysis.planted_faults.simulators import SIMULATORS, Simulation
from pyanalysis.planted_faults.tampering import Tampering
from pyanalysis.validation.evidence.bridge import Estimate
from pyanalysis.validation.evidence.judge import EVIDENCE_SHARE, EvidenceCheck
from pyanalysis.validation.evidence.marginal import integrated
from pyanalysis.validation.posterior import Reference, Sampler, check_posterior
from pyanalysis.validation.posterior.check import as_reference
from pyanalysis.validation.posterior.judging.schedule import CHAINS, FIRST_LENGTH
from pyanalysis.validation.posterior.samplers import as_sampler
from pyanalysis.validation.review.result import Review
from pyanalysis.validation.review.review import review

OURS = "pyanalysis"
RULES = (OURS, *PEERS)
SHORT_FIT = 150
"""No bug is found by the fit itself, which only gives points to test at."""
EXACT_DRAWS_FOR_PEERS = 1_000_000


@dataclass(frozen=True)
class Outcome:
    rejected: dict[str, bool]
    """By rule. For us only `fail` counts, and the peers have no rule for a Bayes factor."""
    draws: int
    inconclusive: bool


@dataclass(frozen=True)
class Fault:
    kind: ClassVar[str]

    name: str
    subject: str
    resolution: float | None
    """None for one ordinary fit of 4,000 draws."""

    def trial(self, bench: Bench, seed: Seed) -> Outcome:
        subject = bench.subjects[self.subject]
        return self._judged(
            self.sampler(bench, subject), subject.reference, subject.case.posterior.margins, seed
        )

    def _judged(self, sampler: Sampler, reference: Reference, margins: Margins, seed: Seed) -> Outcome:
        batches: list[np.ndarray] = []

        def recorded(seed: Seed, length: int) -> Draws:
            draws = sampler(seed, length)
            batches.append(draws.select(reference.parameters).values.astype(np.float32))
            return draws

        source = recorded if self.resolution else recorded(stream(seed, 0), FIRST_LENGTH)
        verdict = check_posterior(source, reference, stream(seed, 1), resolution=self.resolution).verdict
        draws = Draws(reference.parameters, np.concatenate(batches, axis=1))
        peers = {name: rule(draws, margins) for name, rule in PEERS.items()}
        return Outcome({OURS: verdict == "fail"} | peers, draws.size, verdict == "inconclusive")

    def sampler(self, bench: Bench, subject: Subject) -> Sampler:
        raise NotImplementedError


@dataclass(frozen=True)
class ModelFault(Fault):
    kind = "model"
    switch: str | None

    def sampler(self, bench: Bench, subject: Subject) -> Sampler:
        return bench.faulty_program(subject, self.switch)


@dataclass(frozen=True)
class SamplerFault(Fault):
    kind = "sampler"
    tampering: Tampering

    def sampler(self, bench: Bench, subject: Subject) -> Sampler:
        return partial(self._tampered, bench, subject)

    def _tampered(self, bench: Bench, subject: Subject, seed: Seed, length: int) -> Draws:
        correct = subject.sample(seed, length) if self.resolution else bench.correct_draws(subject, seed)
        draws = correct.select(subject.reference.parameters)
        margins = list(subject.case.posterior.margins.values())
        return draws.with_values(
            self.tampering(draws.values, margins, np.random.default_rng(stream(seed, 0)))
        )


@dataclass(frozen=True)
class MetropolisFault(Fault):
    kind = "sampler"
    hastings: bool

    def sampler(self, bench: Bench, subject: Subject) -> Sampler:
        def sample(seed: Seed, length: int) -> Draws:
            density, rng = subject.case.posterior.margins["theta"].logpdf, np.random.default_rng(seed)
            theta = metropolis(density, rng, rng.uniform(0.1, 0.5, CHAINS), length, hastings=self.hastings)
            return Draws.from_variables({"theta": theta})

        return sample


@dataclass(frozen=True)
class ShapeFault(Fault):
    """Against a function that draws from the target, as `check` takes one. It has no subject."""

    kind = "shape"
    wrong: Source
    exact: Source

    def trial(self, bench: Bench, seed: Seed) -> Outcome:
        reference = as_reference(lambda rng, size: {"x": self.exact(rng, size)}, {})
        sampler = as_sampler(self.wrong, reference.parameters, {})
        assert callable(sampler)
        return self._judged(sampler, reference, self._margins, seed)

    @cached_property
    def _margins(self) -> Margins:
        exact = Draws.from_chain({"x": self.exact(np.random.default_rng(0), EXACT_DRAWS_FOR_PEERS)})
        return {name: EmpiricalMargin(exact.column(name)[0]) for name in exact.names}


@dataclass(frozen=True)
class ProgramFault(Fault):
    """A bug in one of `stan/bugs`, for `review`. It gets the right model's simulator, or one data set."""

    kind = "program"
    switch: str | None
    has_simulator: bool = True
    rows: int | None = None

    def reviewed(self, seed: Seed, **options: Any) -> Review:
        file = shipped("stan") / "bugs" / f"{self.subject}.stan"
        switches = {name: int(name == self.switch) for name in variables_of(users_program(file))["inputs"]}

        def simulate(rng: np.random.Generator) -> Simulation:
            parameters, data = SIMULATORS[self.subject](rng, *filter(None, [self.rows]))
            return parameters, switches | data

        if self.has_simulator:
            return review(file, simulator=simulate, seed=integer_seed(seed), **options)
        _, data = simulate(np.random.default_rng(seed))
        return review(file, data, seed=integer_seed(seed), warmup=SHORT_FIT, samples=SHORT_FIT, **options)

    def trial(self, bench: Bench, seed: Seed) -> Outcome:
        verdict = self.reviewed(seed, jobs=1).verdict
        return Outcome({OURS: verdict == "fail"}, 0, verdict == "inconclusive")


@dataclass(frozen=True)
class EvidenceFault(Fault):
    kind = "evidence"
    estimator: Estimator

    def trial(self, bench: Bench, seed: Seed) -> Outcome:
        subject = bench.subjects[self.subject]
        case = subject.case
        found = bench.shared((self.subject, seed.spawn_key), lambda: integrated(subject.target, seed))
        marginal, draws = found.estimate, found.draws
        bridge = Estimate(marginal.value - case.fair_log_likelihood, marginal.standard_error)
        wrong = self.estimator(case, bridge, draws, np.random.default_rng(seed))
        check = EvidenceCheck(
            wrong.value, wrong.standard_error, case.posterior.log_bf10, EVIDENCE_SHARE * BUDGET
        )
        return Outcome({OURS: check.verdict == "fail"}, draws.size, check.verdict == "inconclusive")
