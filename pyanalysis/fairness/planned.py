"""One-look tests and intervals, for a number of rolls that was fixed beforehand."""

import math
from collections import Counter
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft
from scipy.special import betainc, betaincc, betainccinv, betaincinv, chdtrc, gammaincc

from pyanalysis.fairness import poisson
from pyanalysis.fairness.mixture import Direction, face_surprise, surprise
from pyanalysis.reference.numerics import Floats, floats

PLENTY = 500  # with this many expected of every face, the G statistic is nearly chi-square
MARGIN = 0.2  # in counts. Without it, chi-square accuses up to 5.07% of fair three-sided dice
STEP = 0.05  # each face's surprise is rounded to this, so that their sum can be tabulated
MOST_CELLS = 3e7  # about a second of Fourier transforms
ROUNDING = 1e-12  # added to tabulated p-values, so that the transforms' noise cannot accuse


def tail(hits: ArrayLike, rolls: ArrayLike, share: ArrayLike, direction: Direction) -> Floats:
    """The exact binomial chance of this many hits or fewer (`low`), or this many or more (`high`)."""
    hits, misses = floats(hits), floats(rolls) - floats(hits)
    if direction == "low":
        return np.where(misses > 0, betaincc(hits + 1, np.maximum(misses, 1), share), 1.0)
    return np.where(hits > 0, betainc(np.maximum(hits, 1), misses + 1, share), 1.0)


def binomial_p_value(
    hits: ArrayLike, rolls: ArrayLike, share: ArrayLike, direction: Direction | None = None
) -> Floats:
    """One tail, or else twice the smaller. It is also valid for trials that stop at a set number of hits."""
    if direction:
        return tail(hits, rolls, share, direction)
    return np.minimum(1, 2 * np.minimum(tail(hits, rolls, share, "low"), tail(hits, rolls, share, "high")))


def p_value(counts: ArrayLike, shares: Floats) -> Floats:
    """The chance that a fair die fits its shares this badly. Faces are the last axis."""
    counts = floats(counts)
    totals = counts.sum(axis=-1)
    if shares.size == 2:
        return binomial_p_value(counts[..., 0], totals, shares[0])
    p_values = np.ones(totals.shape)
    for rolls in np.unique(totals[totals > 0]):
        p_values[totals == rolls] = _g_test(counts[totals == rolls], int(rolls), shares)
    return p_values


def combined_p_value(p_values: ArrayLike) -> Floats:
    """Fisher's method, over the last axis, for independent data sets."""
    p_values = floats(p_values)
    with np.errstate(divide="ignore"):
        return gammaincc(p_values.shape[-1], -np.log(p_values).sum(axis=-1))


def interval(hits: ArrayLike, rolls: ArrayLike, risk: float) -> Floats:
    """Clopper and Pearson's interval, as [low, high], which misses on each side with chance ≤ risk/2."""
    hits, misses = floats(hits), floats(rolls) - floats(hits)
    low = np.where(hits > 0, betaincinv(np.maximum(hits, 1), misses + 1, risk / 2), 0.0)
    high = np.where(misses > 0, betainccinv(hits + 1, np.maximum(misses, 1), risk / 2), 1.0)
    return np.stack([low, high], axis=-1)


def _g_test(counts: Floats, rolls: int, shares: Floats) -> Floats:
    fewest = rolls * shares.min()
    if fewest >= PLENTY:
        distance = np.sqrt(2 * np.maximum(surprise(counts, shares), 0))  # from fair, in standard deviations
        return chdtrc(shares.size - 1, np.maximum(distance - MARGIN / math.sqrt(fewest), 0) ** 2)
    if poisson.period(rolls) * _score_limit(shares.size) * np.unique(shares).size > MOST_CELLS:
        # Too large to tabulate and too sparse for chi-square. Testing each face is exact, if weaker.
        return np.minimum(1, shares.size * binomial_p_value(counts, rolls, shares).min(axis=-1))
    tails = _score_tails(rolls, tuple(shares))
    return tails[np.minimum(_score(counts, rolls * shares).sum(axis=-1), tails.size - 1)]


def _score(counts: ArrayLike, expected: ArrayLike) -> np.ndarray:
    return np.rint(face_surprise(counts, expected) / STEP).astype(np.int64)


def _score_limit(faces: int) -> int:
    """A total score that a fair die all but never reaches: its mean is below 0.6 a face."""
    return fft.next_fast_len(math.ceil((0.6 * faces + 7 * math.sqrt(faces) + 35) / STEP), real=True)


@lru_cache(maxsize=64)
def _score_tails(rolls: int, shares: tuple[float, ...]) -> Floats:
    """The exact chance that a fair die's total score is at least 0, 1, 2 and so on."""
    shape = (poisson.period(rolls), _score_limit(len(shares)))
    transform = np.complex128(1)
    for share, faces in Counter(shares).items():
        counts, chances = poisson.likely_counts(rolls * share)
        one_face = np.zeros(shape)
        np.add.at(one_face, (counts % shape[0], _score(counts, rolls * share) % shape[1]), chances)
        transform = transform * fft.rfft2(one_face) ** faces
    by_score = fft.irfft2(transform, shape)[rolls % shape[0]]
    return np.clip(np.cumsum(by_score[::-1])[::-1] / by_score.sum() + ROUNDING, ROUNDING, 1)
