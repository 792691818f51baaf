"""A real Metropolis sampler for one chance θ, with or without its Hastings term."""

from collections.abc import Callable

import numpy as np

from pyanalysis.draws.rounding import Floats

WARMUP = 200


def metropolis(
    log_density: Callable[[Floats], Floats],
    rng: np.random.Generator,
    start: Floats,
    length: int,
    *,
    hastings: bool,
    step: float = 1.0,
) -> Floats:
    """(chain, draw). It proposes θ·exp(step·z), which is not symmetric: the Hastings term is new ÷ old."""
    theta, chains = start, len(start)
    height = log_density(theta)
    draws = np.empty((WARMUP + length, chains))
    for i, log_ratio in enumerate(step * rng.standard_normal(draws.shape)):
        proposed = theta * np.exp(log_ratio)
        new_height = log_density(proposed)
        accepted = -rng.standard_exponential(chains) < new_height - height + hastings * log_ratio
        theta, height = np.where(accepted, proposed, theta), np.where(accepted, new_height, height)
        draws[i] = theta
    return draws[WARMUP:].T
