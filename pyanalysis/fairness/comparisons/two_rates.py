"""Evidence about two rates from their totals alone, valid however the trials were shared out between them.

Against any pair of rates, a mixture of likelihood ratios is an e-value. Its alternatives move the two log
odds apart, so unlike a prior on the rates themselves it pays nothing for not knowing their common level. Its
log is convex in the pair. So the pairs that it has not ruled out are a convex region, and a claim such as
"equal" is a line, which is ruled out when the least evidence along it is enough.

The two data sets are the last axis of `hits` and `trials`, and other axes broadcast.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from pyanalysis.fairness.mixture import against_the_rest, log_sum, surprise
from pyanalysis.fairness.rule import Flags
from pyanalysis.reference import dirichlet
from pyanalysis.reference.numerics import Floats, floats

GAPS = np.geomspace(0.01, 4, 13)  # between the two log odds
GAP_WEIGHTS = np.exp(-((np.log(GAPS / 0.35) / 1.3) ** 2) / 2)
# The part of a gap by which the first rate moves. The best is the second data set's part of the trials.
SPLITS = {0.02: 1, 0.1: 1, 0.27: 1.5, 0.5: 7, 0.73: 1.5, 0.9: 1, 0.98: 1}
ANY_PAIR = 0.05  # the weight of Jeffreys' prior on each rate, which covers what the gaps do not

TILTS = np.array([(-way * gap * w, way * gap * (1 - w)) for way in (-1, 1) for gap in GAPS for w in SPLITS])
WEIGHTS = np.tile(np.outer(GAP_WEIGHTS, list(SPLITS.values())).ravel(), 2)
WEIGHTS = np.append((1 - ANY_PAIR) * WEIGHTS / WEIGHTS.sum(), ANY_PAIR)
GOLDEN, NARROWINGS, HALVINGS = (np.sqrt(5) - 1) / 2, 48, 15
WIDEST_LOGIT = 36.0


def log_evidence(
    hits: ArrayLike, trials: ArrayLike, ratio: ArrayLike = 1.0, shift: ArrayLike = 0.0
) -> Floats:
    """The log e-value against second rate = ratio × first rate + shift, whatever the first rate is."""
    hits, trials, ratio, shift = floats(hits), floats(trials), floats(ratio), floats(shift)
    against = log_evidence_against(hits, trials)
    least, most = np.maximum(0, -shift / ratio), np.minimum(1, (1 - shift) / ratio)

    def along_line(logit: Floats) -> Floats:
        first = least + (most - least) * expit(logit)
        return against(np.clip(np.stack([first, ratio * first + shift], axis=-1), 0, 1))

    return _minimum(along_line, np.broadcast_shapes(hits.shape[:-1], ratio.shape, shift.shape))


def log_evidence_against(hits: Floats, trials: Floats) -> Callable[[Floats], Floats]:
    """The log e-value as a function of the pair of rates."""
    counts = against_the_rest(hits, trials)
    near = (counts + 0.5) / (trials[..., None] + 1)  # where nothing large has to cancel
    regret = (surprise(counts, near) - dirichlet.log_bayes_factor(counts, 0.5, near)).sum(axis=-1)
    gains, growth = hits @ TILTS.T, np.expm1(TILTS.T)

    def against(rates: Floats) -> Floats:
        tilted = gains - (trials[..., None] * np.log1p(rates[..., None] * growth)).sum(axis=-2)
        any_pair = surprise(counts, against_the_rest(rates, 1)).sum(axis=-1) - regret
        return log_sum(np.concatenate([tilted, any_pair[..., None]], axis=-1), WEIGHTS)

    return against


def interval(hits: ArrayLike, trials: ArrayLike, risk: float) -> Floats:
    """[low, high] for the second rate less the first."""
    hits, trials = floats(hits)[..., None, :], floats(trials)[..., None, :]
    seen, ways = np.diff(hits / np.maximum(trials, 1))[..., 0], np.array([-1, 1])
    # The region holds the rates seen, and its ends may lie at any scale from them.
    near = np.full(np.broadcast_shapes(seen.shape, ways.shape), -40.0)
    far = np.ones_like(near)
    for _ in range(HALVINGS):
        middle = (near + far) / 2
        shift = np.clip(seen + ways * np.exp(middle), -1, 1)
        is_out = log_evidence(hits, trials, shift=shift) >= -np.log(risk)
        near, far = np.where(is_out, near, middle), np.where(is_out, middle, far)
    return np.clip(seen + ways * np.exp(far), -1, 1)


def are_within(hits: ArrayLike, trials: ArrayLike, tolerance: float, risk: float) -> Flags:
    """Whether neither rate can be more than 1 + `tolerance` times the other."""
    hits, trials = floats(hits), floats(trials)
    seen = hits / np.maximum(trials, 1)
    within = np.asarray(seen.max(axis=-1) < (1 + tolerance) * seen.min(axis=-1))
    for ratio in (1 + tolerance, 1 / (1 + tolerance)):
        within[within] = log_evidence(hits[within], trials[within], ratio) >= -np.log(risk)
    return within


def _minimum(function: Callable[[Floats], Floats], shape: tuple[int, ...]) -> Floats:
    """By golden section, of many functions at once that each have one trough."""
    near, far = np.full(shape, -WIDEST_LOGIT), np.full(shape, WIDEST_LOGIT)
    best = near + GOLDEN * (far - near)
    least = function(best)
    for _ in range(NARROWINGS):
        probe = far + GOLDEN * (near - far)
        value = function(probe)
        is_better = value < least
        near, far = np.where(is_better, near, far), np.where(is_better, best, probe)
        best, least = np.where(is_better, probe, best), np.minimum(value, least)
    return least
