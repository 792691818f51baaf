"""Bridge sampling (Meng and Wong 1996) with Meng and Schilling's Warp-III, on plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import expit

from pyanalysis.core.errors import RunError
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.diagnostics import effective_size, pareto_k

DOMINANT = 10
"""The terms are bounded, so a tail can do harm only where some are this many times their mean."""


@dataclass(frozen=True)
class Estimate:
    value: float
    standard_error: float
    pareto_k: float = 0
    """Of the terms that it averages, where a few of them are large enough to matter."""


def log_integral(
    points: Floats, heights: Floats, log_density: Callable[[Floats], Floats], rng: np.random.Generator
) -> Estimate:
    """log ∫ exp(log_density), from its draws as (chain, draw, dimension) and their log densities.

    The first half of each chain fits a normal. Averaging the density with its mirror image removes its
    skew and keeps its integral. The second half then bridges that to fresh draws from the normal.
    """
    chains, length, dimensions = points.shape
    fitted, held = (half.reshape(-1, dimensions) for half in np.split(points, [length // 2], axis=1))
    centre = fitted.mean(axis=0)
    try:
        root = np.linalg.cholesky(np.atleast_2d(np.cov(fitted, rowvar=False)))
    except np.linalg.LinAlgError:
        raise RunError(
            "Bridge sampling needs chains that move in every parameter, and these do not."
        ) from None
    fresh = rng.standard_normal(held.shape)
    offsets = fresh @ root.T
    mirrored, ahead, behind = np.split(
        log_density(np.vstack([2 * centre - held, centre + offsets, centre - offsets])), 3
    )

    def log_ratio(height: Floats, mirror_height: Floats, standard: Floats) -> Floats:
        log_normal = -0.5 * (standard**2).sum(axis=1) - np.log(np.sqrt(2 * np.pi) * np.diag(root)).sum()
        return np.logaddexp(height, mirror_height) - np.log(2) - log_normal

    standard = solve_triangular(root, (held - centre).T, lower=True).T
    at_draws = log_ratio(heights[:, length // 2 :].ravel(), mirrored, standard).reshape(chains, -1)
    if not np.isfinite(at_draws).all():
        raise RunError("Bridge sampling needs a finite density at every draw, and these have none.")
    with np.errstate(invalid="ignore"):
        return _bridge(at_draws, log_ratio(ahead, behind, fresh))


def _bridge(at_draws: Floats, at_fresh: Floats) -> Estimate:
    """The optimal bridge, from the log ratios of density to normal at both sets of points."""
    from scipy.optimize import brentq

    # Centred, so that a density of exp(-1e8) keeps its digits.
    level = np.median(at_draws)
    at_draws, at_fresh = at_draws - level, at_fresh - level
    log_odds = np.log(float(effective_size(at_draws)) / at_fresh.size)

    def terms(guess: float) -> tuple[Floats, Floats]:
        return expit(at_fresh - guess + log_odds), expit(guess - at_draws - log_odds)

    def imbalance(guess: float) -> float:
        from_fresh, from_draws = terms(guess)
        return from_fresh.mean() - np.exp(log_odds) * from_draws.mean()

    reach = np.abs(at_draws).max() + 50
    if not imbalance(-reach) > 0 > imbalance(reach):
        raise RunError("Bridge sampling found no overlap between the draws and a normal fitted to them.")
    value = brentq(imbalance, -reach, reach, xtol=1e-10)
    # The relative errors of the two means add (Frühwirth-Schnatter 2004).
    from_fresh, from_draws = terms(value)
    variance = from_fresh.var() / from_fresh.mean() ** 2 / from_fresh.size
    variance += from_draws.var() / from_draws.mean() ** 2 / float(effective_size(from_draws))
    tails = [pareto_k(part) for part in (from_fresh, from_draws) if part.max() > DOMINANT * part.mean()]
    return Estimate(float(level + value), float(np.sqrt(variance)), max(tails, default=0))
