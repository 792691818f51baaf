"""ArviZ's Savage-Dickey ratio, where a kernel density can be trusted to give it."""

import numpy as np

from pyanalysis.draws import Draws
from pyanalysis.models import Case

PRIOR_DRAWS = 100_000
LEAST_SHARE_BEYOND = 0.025


def savage_dickey(case: Case, draws: Draws, rng: np.random.Generator) -> tuple[float | None, str | None]:
    """log BF10, or the reason that there is none."""
    name, *others = case.posterior.margins
    if others:
        return None, "several parameters"
    fair = case.model.fair_parameters(case.data)[name]
    below = np.mean(draws.column(name) < fair)
    if min(below, 1 - below) < LEAST_SHARE_BEYOND:
        return None, "fair value in the tail"
    prior = case.model.before_data(case.data).draw(rng, PRIOR_DRAWS)[name]
    if not prior.min() < fair < prior.max():
        return None, "fair value outside the prior"
    return kernel_log_bf10(draws.column(name), prior, fair), None


def kernel_log_bf10(posterior: np.ndarray, prior: np.ndarray, fair: float) -> float:
    from arviz_base import from_dict
    from arviz_stats import bayes_factor

    tree = from_dict({"posterior": {"x": posterior}, "prior": {"x": prior[None]}})
    return float(np.log(bayes_factor(tree, "x", float(fair))["x"].sel(bf_type="BF10")))
