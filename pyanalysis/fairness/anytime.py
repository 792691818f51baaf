"""Intervals that survive peeking: the chance that the truth is ever outside one is at most `risk`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logsumexp

from pyanalysis.fairness import mixture
from pyanalysis.fairness.mixture import against_the_rest, surprise
from pyanalysis.reference.numerics import Floats, crossing, floats

RAREST = 1e-15  # any nearer to 0 or 1, and a share's complement is lost to rounding
STAKES = 0.5 ** np.arange(1, 29)  # the best stake is near 1/√rolls


def interval(hits: ArrayLike, rolls: ArrayLike, share: ArrayLike, risk: float) -> Floats:
    """Every chance of an event that the two-outcome mixture has not beaten by 1/risk, as [low, high]."""
    counts = against_the_rest(hits, rolls)
    allowed = _regret(counts, share) - np.log(risk)
    seen = counts[..., 0] / np.maximum(counts.sum(axis=-1), 1)

    def is_kept(chance: Floats) -> NDArray[np.bool_]:
        return surprise(counts, against_the_rest(chance, 1)) < allowed

    low = crossing(is_kept, np.zeros_like(seen), seen)
    high = crossing(lambda chance: ~is_kept(chance), seen, np.ones_like(seen))
    return np.stack([low, high], axis=-1)


def rules_out(hits: Floats, rolls: Floats, share: float, chance: float, risk: float) -> NDArray[np.bool_]:
    """Whether `interval` leaves out one chance. This needs no search, so simulations can afford it."""
    counts = against_the_rest(hits, rolls)
    margin = surprise(counts, against_the_rest(chance, 1)) + np.log(risk)
    ruled_out = margin >= 0  # regret is never negative, so only these need it computed
    if ruled_out.any():
        ruled_out[ruled_out] = margin[ruled_out] >= _regret(counts[ruled_out], share)
    return ruled_out


def mean_interval(counts: Floats, values: Floats, risk: float) -> tuple[float, float]:
    """Every mean roll at which betting "higher", or betting "lower", has not paid 2/risk times over.

    At the true mean each bet is fair, so a gambler's wealth is an e-value.
    """
    least, span = values.min(), np.ptp(values)
    scaled = (values - least) / span
    order = np.arange(1, STAKES.size + 1)
    purses = 1 / (order * (order + 1))  # how the gambler's one unit is split between the stakes

    def pays(winnings: Floats) -> NDArray[np.bool_]:
        return logsumexp(np.log1p(np.outer(STAKES, winnings)) @ counts, b=purses) >= np.log(2 / risk)

    low = crossing(lambda mean: ~pays(scaled - mean), 0.0, 1.0)
    high = crossing(lambda mean: pays(mean - scaled), 0.0, 1.0)
    return float(least + span * low), float(least + span * high)


def _regret(counts: Floats, share: ArrayLike) -> Floats:
    """How far the mixture's log likelihood falls short of the best single chance's."""
    # Both are measured against a point near the data, where nothing large has to cancel.
    near = (counts + 0.5) / (counts.sum(axis=-1, keepdims=True) + 1)
    shares = against_the_rest(np.clip(floats(share), RAREST, 1 - RAREST), 1)
    return surprise(counts, near) - mixture.log_mean(mixture.log_factors(counts, shares, against=near))
