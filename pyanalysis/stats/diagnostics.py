"""ArviZ's diagnostics on plain arrays of (..., chain, draw). ArviZ takes a second to load, so it waits."""

import warnings
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

MOST_DIVERGENT = 0.001
"""The share of divergent draws beyond which a run is not to be trusted."""
HIGHEST_RHAT = 1.05
HIGHEST_PARETO_K = 0.7
"""Above this, a mean of weights cannot be trusted (Vehtari and others 2024)."""


def load_arviz() -> None:
    """Call this before starting threads. Two that import it and SciPy at once can collide."""
    import_module("arviz_stats.base")


def effective_size(series: NDArray[np.float64]) -> NDArray[np.float64]:
    """The ESS of each series' mean.

    Never more than the number of draws: estimates above it are too noisy to spend a small budget on.
    """
    from arviz_stats.base import array_stats

    size = series.shape[-2] * series.shape[-1]
    return np.clip(np.nan_to_num(array_stats.ess(series, method="mean"), nan=1), 1, size)


def split_rhat(series: NDArray[np.float64]) -> NDArray[np.float64]:
    """R-hat over the halves of each chain, so one chain is enough. NaN for a constant."""
    from arviz_stats.base import array_stats

    half = series.shape[-1] // 2
    halves = np.concatenate([series[..., :half], series[..., -half:]], axis=-2)
    with np.errstate(invalid="ignore", divide="ignore"):
        return array_stats.rhat(halves, method="identity")


def pareto_k(weights: NDArray[np.float64]) -> float:
    """The shape of their upper tail. Infinite where a few of them are all that there is."""
    from arviz_stats.base import array_stats

    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        try:
            shape = array_stats.pareto_khat(weights.reshape(1, -1), r_eff=1, tail="right")
        except ValueError:  # the largest are all equal
            return 0 if np.mean(weights == weights.max()) > 0.01 else np.inf
    return float(np.nan_to_num(shape, nan=np.inf, posinf=np.inf))
