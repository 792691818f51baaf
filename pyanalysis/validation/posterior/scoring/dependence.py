"""Quantities that show how parameters depend on each other. Each is made of their normal scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pyanalysis.draws.rounding import Floats

PAIRS = 4
SCREENED_NUMBERS, FEWEST_SCREENED = 2_000_000, 200
"""The search for pairs reads fewer draws as the parameters grow, which keeps its cost near linear."""
LARGEST_GROUP, PILOT_DRAWS_A_MEMBER = 100, 10
BLUR = 0.03
"""Where one parameter fixes another, only rounding is left of their difference. This much noise hides it."""
_FARTHEST = 4
_MEAN_SIZE, _SD_OF_SIZE = np.sqrt(2 / np.pi), np.sqrt(1 - 2 / np.pi)
_STRIP = 256


@dataclass(frozen=True)
class Pair:
    """The sum or difference of two features. A feature is a score, or a score's size."""

    names: tuple[str, str]
    rows: tuple[int, int]
    sizes: tuple[bool, bool]
    correlations: tuple[float, float]
    """Of the features, in the first draws of the sampler and of the reference."""
    rivals: int
    """How many pairs it was picked from. It gets their whole budget over this."""

    @property
    def name(self) -> str:
        one, other = (
            f"|{name}|" if size else name for name, size in zip(self.names, self.sizes, strict=True)
        )
        return f"{one} {'+' if self.sign > 0 else '−'} {other}"

    @property
    def sign(self) -> int:
        """The tighter of the two directions tells more."""
        return -1 if self.correlations[1] > 0 else 1

    def values(self, z: np.ndarray) -> Floats:
        one, other = (_feature(z[row], size) for row, size in zip(self.rows, self.sizes, strict=True))
        return one + self.sign * other


@dataclass(frozen=True, eq=False)
class Distance:
    """Mahalanobis's, for a group of parameters. It sees a constraint on many, and adds up a shared error."""

    members: str
    rows: slice
    whitening: np.ndarray

    @property
    def name(self) -> str:
        return f"distance of {self.members}"

    def values(self, z: np.ndarray) -> Floats:
        scores = _feature(z[self.rows], size=False)
        return np.sqrt(np.square(np.tensordot(self.whitening, scores, axes=1)).sum(axis=0))


@dataclass(frozen=True)
class Sum:
    """Of all the scores. It sees a small correlation that they all share."""

    name: str = "sum of all scores"

    def values(self, z: np.ndarray) -> Floats:
        return _feature(z, size=False).sum(axis=0) / np.sqrt(len(z))


type Joint = Pair | Distance | Sum


def joint_quantities(names: Sequence[str], pilot: np.ndarray, sampled: np.ndarray) -> list[Joint]:
    """From scores as (parameter, draw). The reference's `pilot` draws must be used for nothing else."""
    found: list[Joint] = [*_most_different(names, pilot, sampled), *_distances(names, pilot)]
    return [*found, Sum()] if len(names) > 2 else found


def _feature(z: np.ndarray, size: bool) -> np.ndarray:
    z = np.clip(z, -_FARTHEST, _FARTHEST)
    return (np.abs(z) - np.float32(_MEAN_SIZE)) / np.float32(_SD_OF_SIZE) if size else z


def _most_different(names: Sequence[str], pilot: np.ndarray, sampled: np.ndarray) -> Iterator[Pair]:
    """The pairs of features whose correlation is furthest from the reference's, by Fisher's transform."""
    count = len(names)
    exact, seen = _unit_features(pilot), _unit_features(sampled)
    parameter = np.arange(2 * count) // 2
    best: list[tuple[float, int, int]] = []
    for start in range(0, 2 * count, _STRIP):
        strip = slice(start, start + _STRIP)
        gaps = np.abs(_fisher(seen[strip] @ seen[start:].T) - _fisher(exact[strip] @ exact[start:].T))
        gaps[parameter[strip, None] >= parameter[start:]] = -1
        tops = np.sort(gaps.max(axis=1))[-PAIRS:]  # the best few are all at least as large as these
        rows, columns = np.nonzero(gaps >= max(tops[0], 0))
        best += zip(gaps[rows, columns], start + rows, start + columns, strict=True)
        best = sorted(best, reverse=True)[:PAIRS]
    for _, one, other in best:
        correlations = float(seen[one] @ seen[other]), float(exact[one] @ exact[other])
        sizes = bool(one % 2), bool(other % 2)
        yield Pair(
            (names[one // 2], names[other // 2]),
            (one // 2, other // 2),
            sizes,
            correlations,
            2 * count * (count - 1),
        )


def _unit_features(z: np.ndarray) -> np.ndarray:
    """Each score and then its size, centred and of length 1, from evenly spaced draws."""
    kept = min(z.shape[1], max(SCREENED_NUMBERS // len(z), FEWEST_SCREENED))
    z = z[:, np.arange(kept) * z.shape[1] // kept]
    features = np.stack([_feature(z, size=False), _feature(z, size=True)], axis=1).reshape(2 * len(z), kept)
    features -= features.mean(axis=1, keepdims=True)
    return features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-9)


def _fisher(correlations: np.ndarray) -> np.ndarray:
    return np.arctanh(correlations * np.float32(1 - BLUR**2))


def _distances(names: Sequence[str], pilot: np.ndarray) -> Iterator[Distance]:
    groups = -(-len(names) // min(LARGEST_GROUP, pilot.shape[1] // PILOT_DRAWS_A_MEMBER))
    for group in np.array_split(np.arange(len(names)), groups):
        rows = slice(int(group[0]), int(group[-1]) + 1)
        scores = _feature(pilot[rows], size=False).astype(float)
        covariance = scores @ scores.T / scores.shape[1] + BLUR**2 * np.eye(len(group))
        whitening = np.linalg.inv(np.linalg.cholesky(covariance)).astype(np.float32)
        yield Distance(
            "the parameters" if groups == 1 else f"{names[rows][0]} to {names[rows][-1]}", rows, whitening
        )
