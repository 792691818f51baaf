"""ArviZ's diagnostics on plain arrays of (..., chain, draw). ArviZ takes a second to load, so it waits."""

from importlib import import_module

import numpy as np
from numpy.typing import NDArray

MOST_DIVERGENT = 0.001
"""The share of divergent draws beyond which a run is not to be trusted."""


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
