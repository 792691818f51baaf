"""Wrong ways to a Bayes factor. Each starts from a correct bridge estimate of log BF10, and its draws."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.special import gammaln

from pyanalysis.draws import Draws
from pyanalysis.models import Case
from pyanalysis.stats.diagnostics import effective_size
from pyanalysis.validation.evidence.bridge import Estimate
from pyanalysis.validation.evidence.savage_dickey import PRIOR_DRAWS, kernel_log_bf10

type Estimator = Callable[[Case, Estimate, Draws, np.random.Generator], Estimate]


def unchanged(case: Case, bridge: Estimate, draws: Draws, rng: np.random.Generator) -> Estimate:
    return bridge


def dropped_constant(case: Case, bridge: Estimate, draws: Draws, rng: np.random.Generator) -> Estimate:
    """Without the Dirichlet prior's normalising constant, as after `theta ~ dirichlet(alpha)`."""
    alpha = case.model.stan_data(case.data)["alpha"]
    return Estimate(bridge.value - gammaln(alpha.sum()) + gammaln(alpha).sum(), bridge.standard_error)


def upside_down(case: Case, bridge: Estimate, draws: Draws, rng: np.random.Generator) -> Estimate:
    return Estimate(-bridge.value, bridge.standard_error)


def harmonic_mean(case: Case, bridge: Estimate, draws: Draws, rng: np.random.Generator) -> Estimate:
    inverse = np.exp(case.fair_log_likelihood - case.model.log_likelihood(case.data, draws.variables()))
    return Estimate(
        -np.log(inverse.mean()), inverse.std() / inverse.mean() / np.sqrt(float(effective_size(inverse)))
    )


def kernel_density(case: Case, bridge: Estimate, draws: Draws, rng: np.random.Generator) -> Estimate:
    """ArviZ's Savage-Dickey ratio where the fair value is beyond every draw, chain by chain."""
    prior = case.model.before_data(case.data).draw(rng, PRIOR_DRAWS)["theta"]
    fair = case.model.fair_parameters(case.data)["theta"]
    warnings.filterwarnings(
        "ignore", "Reference value .* is outside the posterior range", module="arviz_stats"
    )
    values = [kernel_log_bf10(chain[None], prior, fair) for chain in draws.column("theta")]
    return Estimate(float(np.mean(values)), np.std(values, ddof=1) / np.sqrt(len(values)))
