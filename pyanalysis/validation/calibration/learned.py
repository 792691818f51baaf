"""A stand-in for the log likelihood, learned from simulations that the run does not judge.

A method that returns the prior gives uniform ranks for every function of the parameters alone. So a
regression predicts each parameter from the data, and this quantity scores values by how well they agree
with the prediction. However poor the regression is, a correct method's ranks stay uniform.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pyanalysis.stats.rank_limits import NORMAL_SCORES
from pyanalysis.stats.ranks import DRAWS, Floats, rank
from pyanalysis.stats.regression import NormalScores, ridge
from pyanalysis.validation.calibration.features import Features, elements, numeric_arrays, summaries
from pyanalysis.validation.simulators.simulation import Simulation

PILOTS = 500
MOST_TARGETS, MOST_FEATURES = 100, 300
LEAST_EXPLAINED = 16 / PILOTS
"""Of a target's variance. A correlation of four standard errors explains this much."""
LEAST_UNEXPLAINED = 0.01


@dataclass(frozen=True, eq=False)
class Reader:
    """Lays one kind of features out as a row of normal scores, though the data's sizes may vary."""

    features: Callable[[dict[str, Floats]], Features]
    lengths: dict[tuple[str, ...], int]
    varying: np.ndarray
    scores: NormalScores

    @classmethod
    def of(cls, features: Callable[[dict[str, Floats]], Features], pilots: Sequence[Features]) -> Self:
        lengths = {key: max(len(pilot.get(key, ())) for pilot in pilots) for key in pilots[0]}
        rows = _rows(lengths, pilots)
        varying = np.flatnonzero(((rows != rows[0]) & np.isfinite(rows)).any(axis=0))[:MOST_FEATURES]
        return cls(features, lengths, varying, NormalScores.of(rows[:, varying]))

    def blocks(self, found: Sequence[Features]) -> list[Floats]:
        """The scores, and their centred squares, in which a scale shows."""
        scores = self.scores(_rows(self.lengths, found)[:, self.varying])
        return [scores, (scores**2 - 1) / 2]


@dataclass(frozen=True, eq=False)
class LearnedLikelihood:
    readers: Sequence[Reader]
    weights: Floats
    """(feature, target)."""
    columns: np.ndarray
    """Each target's parameter. The target is its normal score or, where `folded`, that score's size."""
    folded: np.ndarray
    scores: NormalScores
    unexplained: Floats

    def __call__(self, values: Floats, simulation: Simulation) -> Floats:
        """At each row of (draw, parameter)."""
        arrays = numeric_arrays(simulation.data)
        blocks = [block for reader in self.readers for block in reader.blocks([reader.features(arrays)])]
        return self.agreement(self.targets(values), np.hstack(blocks) @ self.weights)

    def targets(self, values: Floats) -> Floats:
        scores = self.scores(values[:, self.columns])
        return np.where(self.folded, _size(scores), scores)

    def agreement(self, targets: Floats, predicted: Floats) -> Floats:
        """The log of a normal posterior around the prediction, over a standard normal prior."""
        return (targets**2 - (targets - predicted) ** 2 / self.unexplained).sum(axis=-1) / 2


@dataclass(frozen=True)
class Lesson:
    data_vary: bool
    likelihood: LearnedLikelihood | None = None
    """None if the data predict no parameter."""
    shift_of_the_prior: float = 0
    """In sd: what its ranks would show for a method that returned the prior."""


def learn(pilots: Iterable[Simulation]) -> Lesson:
    kinds, truths, found = (summaries, elements), [], []
    digests: set[str] = set()
    for pilot in pilots:
        arrays = numeric_arrays(pilot.data)
        truths.append(pilot.truth)
        found.append([kind(arrays) for kind in kinds])
        if len(digests) < 2:
            digests.add(pilot.data_digest)
    if len(digests) < 2:
        return Lesson(data_vary=False)
    by_kind, values = list(zip(*found, strict=True)), np.array(truths)
    readers = [Reader.of(kind, rows) for kind, rows in zip(kinds, by_kind, strict=True)]
    scores = NormalScores.of(values)(values)
    targets = np.hstack([scores, _size(scores)])
    targets[:, np.abs(targets.mean(axis=0)) > 0.2] = 0  # the size of a score that takes few values

    # Each block takes up what those before it left, so many weak features cannot drown a few strong ones.
    weights, predicted = [], np.zeros_like(targets)
    for reader, rows in zip(readers, by_kind, strict=True):
        for block in reader.blocks(rows):
            more_weights, more = ridge(block, targets - targets.mean(axis=0) - predicted)
            weights.append(more_weights)
            predicted += more
    with np.errstate(invalid="ignore"):
        unexplained = np.nan_to_num((targets - predicted).var(axis=0) / targets.var(axis=0), nan=1)
    best = np.argsort(unexplained, kind="stable")[:MOST_TARGETS]
    if not (best := best[unexplained[best] < 1 - LEAST_EXPLAINED]).size:
        return Lesson(data_vary=True)

    folded, columns = np.divmod(best, values.shape[1])
    likelihood = LearnedLikelihood(
        readers,
        np.vstack(weights)[:, best],
        columns,
        folded.astype(bool),
        NormalScores.of(values[:, columns]),
        np.maximum(unexplained[best], LEAST_UNEXPLAINED),
    )
    return Lesson(True, likelihood, _shift_of_the_prior(likelihood, targets[:, best], predicted[:, best]))


def _shift_of_the_prior(likelihood: LearnedLikelihood, targets: Floats, predicted: Floats) -> float:
    """The other pilots' true values serve as draws from the prior."""
    steps = [likelihood.agreement(np.roll(targets, step, axis=0), predicted) for step in range(DRAWS + 1)]
    ranks = rank(steps[0], np.transpose(steps[1:]), np.random.default_rng(0))
    return float(NORMAL_SCORES[ranks].mean())


def _size(scores: Floats) -> Floats:
    """Standardised, for a standard normal score."""
    return (np.abs(scores) - np.sqrt(2 / np.pi)) / np.sqrt(1 - 2 / np.pi)


def _rows(lengths: dict[tuple[str, ...], int], found: Sequence[Features]) -> Floats:
    rows, start = np.full((len(found), sum(lengths.values())), np.nan), 0
    for key, length in lengths.items():
        for row, features in zip(rows, found, strict=True):
            values = features.get(key, ())[:length]
            row[start : start + len(values)] = values
        start += length
    return rows
