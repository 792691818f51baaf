"""The mixture Bayes factor: 25 Dirichlet priors around the fair shares, from flat to very narrow.

It is an e-value: for a fair die it ever reaches x with chance at most 1/x, however often one looks.
Faces are the last axis throughout, and other axes broadcast.
"""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincc, xlog1py

from pyanalysis.reference import dirichlet
from pyanalysis.reference.beta import Beta
from pyanalysis.reference.numerics import Floats, floats, log_gamma_peak

type Direction = Literal["low", "high"]

PRIORS = 25
NARROWEST = 62_500  # a typical face's prior count, which puts its sd at 0.4% of its share
STEPS = np.linspace(0, 1, PRIORS)
MOST_TABULATED = 10**6  # with more rolls, the faces' terms are too large to cancel exactly
FEWEST_ALIKE = 50  # counts with one share, from which a table of them saves time


def priors(shares: ArrayLike) -> Floats:
    """The Dirichlet shapes, with one row a prior."""
    shares = floats(shares)
    typical_share = np.exp(np.log(shares).mean(axis=-1))
    faces = shares.shape[-1]
    totals = faces * (NARROWEST / faces / typical_share)[..., None] ** STEPS
    return totals[..., None] * shares[..., None, :]


def log_bayes_factor(counts: ArrayLike, shares: ArrayLike) -> Floats:
    """log BF10 of the mixture against the fair shares."""
    return log_mean(log_fair_factors(counts, priors(shares)))


def log_fair_factors(counts: ArrayLike, shapes: Floats) -> Floats:
    """The log Bayes factor of each row of Dirichlet shapes against its mean, which all rows share."""
    counts, totals = floats(counts), shapes.sum(axis=-1, keepdims=True)
    rolls = counts.sum(axis=-1, keepdims=True)
    kinds, faces = np.unique(shapes[..., 0, :], return_index=True)
    if shapes.ndim > 2 or rolls.max(initial=0) > MOST_TABULATED or counts.size < FEWEST_ALIKE * kinds.size:
        return dirichlet.log_bayes_factor(counts[..., None, :], shapes, shapes / totals)
    by_face = (
        _log_rises(counts[..., shapes[0] == shape], shapes[:, face])
        for shape, face in zip(kinds, faces, strict=True)
    )
    return sum(by_face, -_log_rises(rolls, totals[:, 0]))


def _log_rises(counts: Floats, shapes: Floats) -> Floats:
    """log Γ(a + c) / Γ(a) aᶜ for each shape a, summed over the counts' last axis. Each count is done once."""
    distinct, place = np.unique(counts, return_inverse=True)
    c = distinct[:, None]
    table = (shapes + c) * np.log1p(c / shapes) - c - log_gamma_peak(shapes + c) + log_gamma_peak(shapes)
    return table[place.reshape(counts.shape)].sum(axis=-2)


def log_factors(counts: ArrayLike, shares: ArrayLike, *, against: ArrayLike) -> Floats:
    """The log Bayes factor of each prior around `shares`, against any point."""
    counts, against = floats(counts)[..., None, :], floats(against)[..., None, :]
    return dirichlet.log_bayes_factor(counts, priors(shares), against)


def log_one_sided_factor(counts: ArrayLike, shares: Floats, direction: Direction) -> Floats:
    """For two outcomes: the mixture cut down to the rates on one side of the first outcome's share.

    It is an e-value for the fair rate and for every rate on the other side.
    """
    before = priors(shares)
    after = before + floats(counts)[..., None, :]
    kept = log_factors(counts, shares, against=shares) + _log_mass(after, shares[0], direction)
    return log_mean(kept) - log_mean(_log_mass(before, shares[0], direction))


def surprise(counts: ArrayLike, shares: ArrayLike) -> Floats:
    """The log likelihood ratio of the best-fitting shares to `shares`. No log Bayes factor exceeds it."""
    counts = floats(counts)
    return face_surprise(counts, counts.sum(axis=-1, keepdims=True) * floats(shares)).sum(axis=-1)


def face_surprise(counts: ArrayLike, expected: ArrayLike) -> Floats:
    """c log(c / m) − c + m, in a form that keeps its digits when c and m are huge and close."""
    counts, expected = floats(counts), np.maximum(floats(expected), 1e-290)
    gap = counts - expected
    # One count where 1e17 are expected must not round to a ratio of 0.
    return xlog1py(counts, np.maximum(gap / expected, np.nextafter(-1, 0))) - gap


def against_the_rest(part: ArrayLike, whole: ArrayLike) -> Floats:
    """An event's count or share as two outcomes: the event, and everything else."""
    return np.stack(np.broadcast_arrays(floats(part), floats(whole) - floats(part)), axis=-1)


def log_mean(log_values: ArrayLike) -> Floats:
    """The log of the mean over the last axis. A mean of e-values is an e-value."""
    log_values = floats(log_values)
    return log_sum(log_values) - np.log(log_values.shape[-1])


def log_sum(log_values: Floats, weights: ArrayLike = 1.0) -> Floats:
    """The log of a weighted sum over the last axis. SciPy's costs ten times as much on small arrays."""
    peak = log_values.max(axis=-1)
    return peak + np.log((np.exp(log_values - peak[..., None]) * floats(weights)).sum(axis=-1))


def _log_mass(shapes: Floats, rate: float, direction: Direction) -> Floats:
    """The log of each Beta distribution's mass on one side of `rate`."""
    tail, far_tail = (betainc, Beta.logcdf) if direction == "low" else (betaincc, Beta.logsf)
    mass = tail(shapes[..., 0], shapes[..., 1], rate)
    too_small = mass < 1e-200
    log_mass = np.log(np.where(too_small, 1, mass))
    log_mass[too_small] = [far_tail(Beta(a, b), rate) for a, b in shapes[too_small]]
    return log_mass
