"""A regression that needs no tuning and minds no tails: ridge, on normal scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from pyanalysis.stats.ranks import Floats

KNOTS = 64
_PENALTIES = 10.0 ** np.arange(-4, 4)
"""For each row."""


@dataclass(frozen=True, eq=False)
class NormalScores:
    """A rising map for each column, which makes the rows that it was fitted to about standard normal."""

    knots: Sequence[tuple[Floats, Floats]]

    @classmethod
    def of(cls, rows: Floats) -> Self:
        return cls([_knots(column) for column in rows.T])

    def __call__(self, rows: Floats) -> Floats:
        """NaN scores 0."""
        scores = [np.interp(column, *knots) for column, knots in zip(rows.T, self.knots, strict=True)]
        return np.nan_to_num(np.reshape(scores, rows.T.shape).T)


def ridge(features: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Weights as (feature, target), and each row's prediction from the other rows.

    Each target takes the penalty that predicts it best. There is no intercept, so centre both.
    """
    u, s, vt = np.linalg.svd(features, full_matrices=False)
    along = u.T @ targets
    weights, residuals = np.zeros((features.shape[1], targets.shape[1])), targets.copy()
    for penalty in _PENALTIES * len(features):
        kept = s**2 / (s**2 + penalty)
        left_out = (targets - (u * kept) @ along) / (1 - u**2 @ kept)[:, None]
        better = (left_out**2).sum(axis=0) < (residuals**2).sum(axis=0)
        residuals[:, better] = left_out[:, better]
        weights[:, better] = (vt.T * (s / (s**2 + penalty))) @ along[:, better]
    return weights, targets - residuals


def _knots(column: Floats) -> tuple[Floats, Floats]:
    values, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    if not values.size:
        return np.zeros(1), np.zeros(1)
    scores = ndtri((counts.cumsum() - counts / 2) / counts.sum())
    kept = np.unique(
        np.searchsorted(scores, np.linspace(scores[0], scores[-1], KNOTS)).clip(max=len(scores) - 1)
    )
    return values[kept], scores[kept] - scores @ counts / counts.sum()
