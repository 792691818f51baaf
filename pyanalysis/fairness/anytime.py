"""Intervals that survive peeking: the chance that the truth is ever outside one is at most `risk`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyanalysis.fairness import mixture
from pyanalysis.fairness.mixture import against_the_rest, surprise
from pyanalysis.reference.numerics import Floats, crossing, floats

RAREST = 1e-15  # any nearer to 0 or 1, and a share's complement is lost to rounding
STAKES = 0.5 ** np.arange(1, 29)  # the best stake is near 1/√rolls


def interval(hits: ArrayLike, rolls: ArrayLike, share: ArrayLike, risk: float) -> Floats:
    """Every chance of an event that the two-outcome mixture has not beaten by 1/risk, as [low, high]."""
    events = np.stack(np.broadcast_arrays(floats(hits), floats(rolls), floats(share)), axis=-1)
    # In a bag of dice the same few counts come again and again.
    distinct, place = np.unique(events.reshape(-1, 3), axis=0, return_inverse=True)
    counts = against_the_rest(distinct[:, 0], distinct[:, 1])
    allowed = _regret(counts, distinct[:, 2]) - np.log(risk)
    seen = counts[..., 0] / np.maximum(counts.sum(axis=-1), 1)

    def is_kept(chance: Floats) -> NDArray[np.bool_]:
        return surprise(counts, against_the_rest(chance, 1)) < allowed

    low = crossing(is_kept, np.zeros_like(seen), seen)
    high = crossing(lambda chance: ~is_kept(chance), seen, np.ones_like(seen))
    return np.stack([low, high], axis=-1)[place.reshape(events.shape[:-1])]


def rules_out(hits: Floats, rolls: Floats, share: float, chance: float, risk: float) -> NDArray[np.bool_]:
    """Whether `interval` leaves out one chance. This needs no search, so simulations can afford it."""
    counts = against_the_rest(hits, rolls)
    margin = surprise(counts, against_the_rest(chance, 1)) + np.log(risk)
    ruled_out = margin >= 0  # regret is never negative, so only these need it computed
    if ruled_out.any():
        ruled_out[ruled_out] = margin[ruled_out] >= _regret(counts[ruled_out], share)
    return ruled_out


def mean_interval(counts: Floats, values: Floats, risk: float) -> Floats:
    """Every mean roll at which betting "higher", or betting "lower", has not paid 2/risk times over.

    At the true mean each bet is fair, so a gambler's wealth is an e-value. Leading axes of `counts` are dice.
    """
    least, span = values.min(), np.ptp(values)
    scaled = (values - least) / span
    order = np.arange(1, STAKES.size + 1)
    purses = 1 / (order * (order + 1))  # how the gambler's one unit is split between the stakes
    halvings = 14 + int(np.log2(1 + counts.sum(axis=-1).max()) / 2)  # to a 10,000th of the interval

    def least_mean(amounts: Floats) -> Floats:
        mean = np.zeros(counts.shape[:-1])
        for step in 0.5 ** np.arange(1, halvings + 1):
            gains = (amounts - (mean + step)[..., None])[..., None, :] * STAKES[:, None]
            wealth = mixture.log_sum(np.vecdot(np.log1p(gains), counts[..., None, :]), purses)
            mean = mean + step * (wealth >= np.log(2 / risk))
        return mean

    return least + span * np.stack([least_mean(scaled), 1 - least_mean(1 - scaled)], axis=-1)


def _regret(counts: Floats, share: ArrayLike) -> Floats:
    """How far the mixture's log likelihood falls short of the best single chance's."""
    # Both are measured against a point near the data, where nothing large has to cancel.
    near = (counts + 0.5) / (counts.sum(axis=-1, keepdims=True) + 1)
    shares = against_the_rest(np.clip(floats(share), RAREST, 1 - RAREST), 1)
    return surprise(counts, near) - mixture.log_mean(mixture.log_factors(counts, shares, against=near))
