"""Many walks on one density, and the bets that are laid on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pyanalysis.backends.protocol import Values
from pyanalysis.backends.stan.sampling import SEEDS, Target
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import POWER
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.bets import Bets, least_error, normal_quantiles
from pyanalysis.validation.simulators.simulation import Simulation
from pyanalysis.validation.walks.scores import Scorer, Statistic
from pyanalysis.validation.walks.walk import LENGTH, Lost, Tuning, Walk, gradient_at, walked

ROUND = 8
"""Walks between looks. It is fixed, so that the number of jobs cannot change a result."""
CLEAR = np.log(1000)
"""The evidence at which one variable is named."""


@dataclass
class Series:
    target: Target
    simulation: Callable[[int], Simulation]
    scorer: Scorer
    seed: np.random.SeedSequence
    bets: Bets
    shared_data: Values | None = None
    """For a prior that reads nothing that varies. All its walks of a round then share their runs of Stan."""
    tuning: Tuning = field(default_factory=Tuning)
    scores: list[Floats] = field(default_factory=list)
    strides: list[Floats] = field(default_factory=list)
    """For each walk, each parameter's sd along it."""
    lost: list[Lost | None] = field(default_factory=list)

    def tune(self, pilots: Sequence[Simulation]) -> list[Lost]:
        """Gives those that Stan would not start from."""
        found = self.target.runner.map(
            lambda it: gradient_at(self.target.given(it.data), it.parameters), pilots
        )
        self.tuning = Tuning.of([gradient for gradient in found if not isinstance(gradient, Lost)])
        return [gradient for gradient in found if isinstance(gradient, Lost)]

    def advance(self, most: int) -> None:
        """One round more, up to `most` walks in all."""
        numbers = range(len(self.lost) + 1, min(len(self.lost) + ROUND, most) + 1)
        simulations = [self.simulation(number) for number in numbers]
        batches = [[it] for it in simulations] if self.shared_data is None else [simulations]
        walks = [
            walk
            for done in self.target.runner.map(self._walk, zip(numbers, batches, strict=False))
            for walk in done
        ]
        for walk in walks:
            scores = np.full(len(self.scorer.statistics), np.nan)
            if isinstance(walk, Walk):
                self.scores.append(scores := self.scorer.scores(walk.states))
                self.strides.append(walk.states.select(self.scorer.names).values[0].std(axis=0, ddof=1))
            self.lost.append(walk if isinstance(walk, Lost) else None)
            self.bets.play(np.concatenate([scores, -scores]))
        self.tuning = self.tuning.after([walk for walk in walks if isinstance(walk, Walk)])

    @property
    def count(self) -> int:
        return len(self.lost)

    @property
    def is_refuted(self) -> bool:
        return self.bets.proved_at is not None

    @property
    def clearest(self) -> tuple[Statistic, bool, bool]:
        """The statistic with most against it, whether the program has it too high, and if that is clear."""
        statistics = self.scorer.statistics
        evidence = self.bets.each.reshape(2, -1)[:, 1:]
        # A whole variable is preferred to an element that shows little more.
        side, index = np.unravel_index(
            (evidence + np.log(self.bets.weights[1 : len(statistics)])).argmax(), evidence.shape
        )
        return statistics[int(index) + 1], bool(side), bool(evidence[side, index] >= CLEAR)

    @property
    def moving_share(self) -> float:
        return float(np.mean([stride.any() for stride in self.strides])) if self.strides else 0

    @property
    def least_shift(self) -> float:
        """In a walk's own sd: the error in one parameter that these walks would have proved."""
        from scipy.special import bdtr, ndtr

        quantiles, ranks = normal_quantiles(40), (np.arange(40) + 0.5) / 40
        still = np.zeros(round(1600 * (1 / max(self.moving_share, 0.01) - 1)))

        def gains(shift: float) -> Floats:
            chances = bdtr(np.arange(LENGTH)[:, None], LENGTH, ndtr(quantiles + shift))
            below = (chances < ranks[:, None, None]).sum(axis=1)
            return np.concatenate([2 * below.ravel() / LENGTH - 1, still])

        return least_error(gains, len(self.scores), self.bets.risk * self.bets.weights.min(), POWER)

    def _walk(self, task: tuple[int, Sequence[Simulation]]) -> list[Walk | Lost]:
        number, batch = task
        rng = np.random.default_rng(stream(self.seed, number))
        target = replace(self.target.given(self.shared_data or batch[0].data), seed=int(rng.integers(SEEDS)))
        return walked(target, [simulation.parameters for simulation in batch], self.tuning, rng)
