"""A conjugate regression on four predictors that nearly sum to a constant."""

from typing import Any

import numpy as np
from scipy.special import gammaln

from pyanalysis.reference.numerics import LOG_2PI, Floats
from pyanalysis.targets.density import Array, Target

# Woods, Steinour and Starke (1932), known as Hald's cement data: four ingredients in percent, and the heat.
INGREDIENTS = np.transpose(
    [
        [7, 1, 11, 11, 7, 11, 3, 1, 2, 21, 1, 11, 10],
        [26, 29, 56, 31, 52, 55, 71, 31, 54, 47, 40, 66, 68],
        [6, 15, 8, 8, 6, 9, 17, 22, 18, 4, 23, 9, 8],
        [60, 52, 20, 47, 33, 22, 6, 44, 22, 26, 34, 12, 12],
    ]
)
HEAT = np.array([78.5, 74.3, 104.3, 87.6, 95.9, 109.2, 102.7, 72.5, 93.1, 115.9, 83.8, 113.3, 109.4])

DESIGN = np.column_stack([np.ones(len(HEAT)), (INGREDIENTS - INGREDIENTS.mean(0)) / INGREDIENTS.std(0)])
OUTCOME = HEAT - 100
SHAPE, RATE, WIDTH = 2.0, 10.0, 5.0


class Regression(Target):
    """σ² ~ inverse-gamma(2, 10), β ~ normal(0, 5σ), and heat − 100 ~ normal(Xβ, σ). A point is β, log σ."""

    def __init__(self, name: str) -> None:
        rows, terms = DESIGN.shape
        super().__init__(name, terms + 1)
        self._precision = DESIGN.T @ DESIGN + np.eye(terms) / WIDTH**2
        self._mean = np.linalg.solve(self._precision, DESIGN.T @ OUTCOME)
        self._shape = SHAPE + rows / 2
        self._rate = RATE + (OUTCOME @ OUTCOME - self._mean @ self._precision @ self._mean) / 2
        self._power = 2 * self._shape + terms
        self._constant = (
            np.log(2 * RATE**SHAPE / WIDTH**terms) - gammaln(SHAPE) - (rows + terms) * LOG_2PI / 2
        )

    @property
    def log_normaliser(self) -> float:
        over_beta = (len(self._mean) * LOG_2PI - np.linalg.slogdet(self._precision)[1]) / 2
        over_sigma = gammaln(self._shape) - self._shape * np.log(self._rate) - np.log(2)
        return float(self._constant + over_beta + over_sigma)

    def _log_density(self, xp: Any, x: Array) -> Array:
        off, log_sigma = x[..., :-1] - self._mean, x[..., -1]
        squares = self._rate + ((off @ self._precision) * off).sum(axis=-1) / 2
        return self._constant - self._power * log_sigma - squares * xp.exp(-2 * log_sigma)

    def _gradient(self, xp: Any, x: Array) -> Array:
        off, weight = x[..., :-1] - self._mean, xp.exp(-2 * x[..., -1:])
        pull = off @ self._precision
        squares = 2 * self._rate + (pull * off).sum(axis=-1, keepdims=True)
        return xp.concatenate([-weight * pull, weight * squares - self._power], axis=-1)

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        sigma = np.sqrt(self._rate / rng.standard_gamma(self._shape, (size, 1)))
        root = np.linalg.cholesky(np.linalg.inv(self._precision))
        beta = self._mean + sigma * (rng.standard_normal((size, len(root))) @ root.T)
        return np.hstack([beta, np.log(sigma)])
