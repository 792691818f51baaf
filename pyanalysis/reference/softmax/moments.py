"""The mean and sd of each θ, from those of the rates."""

import numpy as np

from pyanalysis.reference.numerics import Floats
from pyanalysis.reference.softmax.level import LevelGrid, PoissonForm
from pyanalysis.reference.softmax.rate import Rates


def theta_moments(form: PoissonForm, grid: LevelGrid, sigma_weights: Floats) -> tuple[Floats, Floats]:
    """A rate is θ times an independent Gamma(n): its mean is n Eθ, its variance n (n + 1) Var θ + n (Eθ)²."""
    weights = (sigma_weights[:, None] * np.exp(grid.log_masses - grid.log_totals()[:, None])).ravel()
    weights /= weights.sum()
    at_nodes = form.in_blocks(Rates.mean_and_variance, grid.sigma[:, None], grid.levels)
    means, variances = at_nodes.reshape(weights.size, -1, 2).transpose(2, 0, 1)
    rolls = form.rolls

    def as_shares(means: Floats, variances: Floats) -> tuple[Floats, Floats]:
        mean = weights @ means
        variance = weights @ (variances + (means - mean) ** 2)
        return mean / rolls, (variance - mean**2 / rolls) / (rolls * (rolls + 1))

    mean, variance = as_shares(means, variances)
    # For a θ near 1 that difference cancels. The other faces' total has the same variance, and does not.
    top = np.argmax(mean)
    if mean[top] > 0.5:
        others = form.repeats - (np.arange(mean.size) == top)
        rest, variance[top] = as_shares(means @ others, variances @ others)
        mean[top] = 1 - rest
    return mean[form.kind_of_face], np.sqrt(variance)[form.kind_of_face]
