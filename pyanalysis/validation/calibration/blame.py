"""When a Stan program fails: is its code at fault, or the sampler? Walks from the truth need no sampler."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.backend import StanBackend
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.core.words import counted
from pyanalysis.validation.calibration.subjects import Subject
from pyanalysis.validation.parts import Parts, split_of
from pyanalysis.validation.stan_targets import program_targets
from pyanalysis.validation.walks.run import has_unit_vector, walk_from_the_truth

FEWEST_WALKS, MOST_WALKS = 100, 2000


@dataclass(frozen=True)
class Blame:
    at_fault: Literal["model", "sampler"] | None
    reason: str


def blame(subject: Subject, simulations: int, seed: int, jobs: int | None) -> Blame | None:
    backend = subject.backend
    if not (isinstance(backend, StanBackend) and backend.program.has_gates):
        return None
    simulate, count = partial(subject.simulation, seed), min(max(simulations, FEWEST_WALKS), MOST_WALKS)
    with closing(Runner(jobs)) as runner:
        (target,) = program_targets([backend.program], simulate(1).data, runner, backend.settings, seed)
        parts = Parts(target, split_of(backend.program, None))
        if has_unit_vector(parts):
            return None
        walks = walk_from_the_truth(parts, simulate, count, BUDGET, stream(seed, 0, 0, 0))
    if findings := walks.findings:
        return Blame("model", f"The model's code is at fault, whatever the sampler does: {findings[0]}.")
    if doubts := walks.doubts:
        return Blame(None, f"It is unclear whether the model's code or the sampler is at fault: {doubts[0]}.")
    return Blame(
        "sampler",
        "The sampler is the likely cause: a separate test of the model's code, which needs no fit, found "
        f"nothing wrong in {counted(count, 'simulation')}.",
    )
