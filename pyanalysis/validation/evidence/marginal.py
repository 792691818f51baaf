"""A Stan program's marginal likelihood, on the program's own density."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from pyanalysis.backends.stan.density import dropped_constant, log_density, unconstrained_chain
from pyanalysis.backends.stan.sampling import Target, chain_ids
from pyanalysis.core.errors import InputError
from pyanalysis.core.seeds import stream
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.chains import CHAINS, FIRST_LENGTH
from pyanalysis.validation.evidence.bridge import Estimate, log_integral

WANTED_ERROR = 0.008
MOST_NUMBERS = 1_200_000
LONGEST_CHAIN = 25_000
WORTH_A_SECOND_RUN = 4 * FIRST_LENGTH  # halves the error


def log_marginal(target: Target, seed: np.random.SeedSequence) -> tuple[Estimate, Draws]:
    """The estimate and the draws behind it. A short run shows whether a longer one is needed."""
    if not target.executable.variables["parameters"]:
        raise InputError(f"{target.executable.program.name} has no parameters to integrate over.")
    draws, points = _sampled(target, stream(seed, 0), FIRST_LENGTH)
    estimate = _bridged(target, points, draws.column("lp__"), stream(seed, 1))
    needed = 1.3 * FIRST_LENGTH * (estimate.standard_error / WANTED_ERROR) ** 2
    affordable = min(LONGEST_CHAIN, MOST_NUMBERS / (CHAINS * points.shape[2]))
    if estimate.standard_error > WANTED_ERROR and affordable >= WORTH_A_SECOND_RUN:
        draws, points = _sampled(target, stream(seed, 2), math.ceil(min(needed, affordable)))
        estimate = _bridged(target, points, draws.column("lp__"), stream(seed, 3))
    return replace(estimate, value=estimate.value + dropped_constant(target, stream(seed, 4))), draws


def log_marginal_of_draws(
    target: Target, draws: Draws, points: Floats, seed: np.random.SeedSequence
) -> Estimate:
    """From a user's draws, whose printed `lp__` has too few digits to use but enough to check."""
    heights = _density(target, points.reshape(draws.size, -1)).reshape(draws.chains, -1)
    if not np.allclose(heights, draws.column("lp__"), rtol=1e-5, atol=0.01):
        raise InputError(
            "The fit does not match this program and these data, or it was saved with too few digits."
        )
    estimate = _bridged(target, points, heights, stream(seed, 1))
    return replace(estimate, value=estimate.value + dropped_constant(target, stream(seed, 4)))


def _sampled(target: Target, seed: np.random.SeedSequence, length: int) -> tuple[Draws, Floats]:
    ids = chain_ids(seed, CHAINS)
    draws, points = zip(
        *target.runner.map(lambda i: unconstrained_chain(target, i, length), ids), strict=True
    )
    return Draws.join(draws), np.stack(points)


def _bridged(target: Target, points: Floats, heights: Floats, seed: np.random.SeedSequence) -> Estimate:
    return log_integral(points, heights, partial(_density, target), np.random.default_rng(seed))


def _density(target: Target, points: Floats) -> Floats:
    parts = np.array_split(points, target.runner.jobs)
    return np.concatenate(target.runner.map(partial(log_density, target), parts))
