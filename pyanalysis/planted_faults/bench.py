"""The cases that faults are planted in, and the real Stan runs that they share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.programs import compiled, load_program
from pyanalysis.backends.stan.sampling import Settings, Target
from pyanalysis.core.files import shipped
from pyanalysis.draws import Draws
from pyanalysis.models.cases import Case, load_case, stan_file
from pyanalysis.stats.diagnostics import load_arviz
from pyanalysis.validation.posterior import Reference, Sampler
from pyanalysis.validation.posterior.judging.schedule import CHAINS, FIRST_LENGTH
from pyanalysis.validation.posterior.samplers import as_sampler
from pyanalysis.validation.stan_targets import our_targets

type Seed = np.random.SeedSequence


@dataclass(frozen=True)
class Subject:
    """A case with our correct program."""

    case: Case
    target: Target

    @cached_property
    def reference(self) -> Reference:
        return Reference.of_case(self.case)

    def sample(self, seed: Seed, length: int = FIRST_LENGTH) -> Draws:
        draws = self.target.sample(seed, chains=CHAINS, draws=length)
        return draws.select([*self.reference.parameters, "divergent__"])


class Bench:
    def __init__(self, runner: Runner) -> None:
        cases = {
            "die": load_case("dirichlet", "foletta"),
            "sparse die": load_case("dirichlet", "3,0,0,1,0,9"),
            "softmax die": load_case("softmax", "foletta"),
            "sparse softmax die": load_case("softmax", "3,0,0,1,0,9"),
            "short run": load_case("beta-binomial", "multibridge"),
            "slot machine": load_case("beta-binomial", "44/300", prior=(2, 8), fair=0.2),
            "no successes": load_case("beta-binomial", "0/10", prior="jeffreys"),
            "bent coin": load_case("beta-binomial", "80/100"),
        }
        files = [shipped("stan") / "faults" / "planted.stan", *{stan_file(c.model) for c in cases.values()}]
        self.planted = compiled([load_program(file) for file in files], runner)[0]
        targets = our_targets(list(cases.values()), runner, Settings())
        self.subjects = {
            name: Subject(cases[name], target) for name, target in zip(cases, targets, strict=True)
        }
        load_arviz()
        self._runner = runner
        self._kept: dict[Hashable, Any] = {}

    def shared[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """What several faults start from. Two threads may both compute it, and get the same."""
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    def forget(self) -> None:
        self._kept.clear()

    def correct_draws(self, subject: Subject, seed: Seed) -> Draws:
        return self.shared((subject.case.name, seed.spawn_key), lambda: subject.sample(seed))

    def faulty_program(self, subject: Subject, switch: str | None) -> Sampler:
        """The subject's model in planted.stan, at Stan's default settings, with one mistake on."""
        data = dict(subject.target.data)
        family = ["beta-binomial", "dirichlet", "softmax"].index(subject.case.model.name) + 1
        if family == 1:
            counts = [data["successes"], data["trials"] - data["successes"]]
            data = {"K": 2, "counts": counts, "alpha": [data["a"], data["b"]]}
        unused = {"alpha": [1] * data["K"], "scale": 1}
        switches = {name: int(name == switch) for name in self.planted.variables["inputs"]}
        target = Target(
            self.planted,
            switches | unused | data | {"family": family},
            self._runner,
            Settings(adapt_delta=0.8),
        )
        sampler = as_sampler(
            target, subject.reference.parameters, {"theta[1]": "theta"} if family == 1 else {}
        )
        assert callable(sampler)
        return sampler
