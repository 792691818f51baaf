"""What ArviZ's diagnostics say is wrong with a fit, and where."""

import numpy as np

from pyanalysis.draws import Draws
from pyanalysis.draws.chains import DIVERGENT
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.diagnostics import HIGHEST_RHAT, MOST_DIVERGENT, split_rhat
from pyanalysis.validation.chains import CHAINS

FEWEST_EFFECTIVE = 100
"""Draws a chain (Vehtari and others 2021)."""
MOST_EXAMINED = 100
CLEAR = 4  # standard errors


def diagnostics(fit: Draws) -> dict[str, tuple[float, float]]:
    """R-hat, and the lesser of the bulk and tail ESS. Of many parameters, for those that look worst."""
    from arviz_stats.base import array_stats

    names, series = _moving(fit)
    centred = series - series.mean(axis=(1, 2), keepdims=True)
    with np.errstate(all="ignore"):
        stickiness = (centred[..., 1:] * centred[..., :-1]).sum(axis=(1, 2)) / (centred**2).sum(axis=(1, 2))
        orders = (np.argsort(-sign)[: MOST_EXAMINED // 2] for sign in (split_rhat(series), stickiness))
        worst = np.union1d(*orders) if len(names) > MOST_EXAMINED else np.arange(len(names))
        rhat = array_stats.rhat(series[worst]) if fit.chains > 1 else split_rhat(series[worst])
        ess = np.fmin(
            array_stats.ess(series[worst]), array_stats.ess(series[worst], method="tail", prob=(0.05, 0.95))
        )
    figures = zip(
        np.nan_to_num(rhat, nan=np.inf, posinf=np.inf).tolist(), np.nan_to_num(ess).tolist(), strict=True
    )
    return dict(zip((names[i] for i in worst), figures, strict=True))


def troubles(fit: Draws, figures: dict[str, tuple[float, float]] | None = None) -> list[str]:
    figures = figures or diagnostics(fit)
    if not figures:
        return ["the chains never moved"]
    apart, slow = (
        max(figures, key=lambda name: figures[name][0]),
        min(figures, key=lambda name: figures[name][1]),
    )
    found = [f"{CHAINS - fit.chains} of {CHAINS} chains ran out of time (--timeout allows more)"] * (
        fit.chains < CHAINS
    )
    if fit.divergences > MOST_DIVERGENT * fit.size:
        found.append(f"{fit.divergences:,} of {fit.size:,} draws diverged{_where_they_diverged(fit)}")
    if figures[apart][0] > HIGHEST_RHAT:
        found.append(f"the chains disagree on {apart} (R-hat {figures[apart][0]:.2f})")
    elif figures[slow][1] < FEWEST_EFFECTIVE * fit.chains:
        found.append(f"{slow} mixes slowly, with {figures[slow][1]:.0f} effective draws in {fit.size:,}")
    return found


def _moving(fit: Draws) -> tuple[list[str], Floats]:
    series = fit.select(fit.parameter_names).values.transpose(2, 0, 1)
    moves = np.ptp(series, axis=(1, 2)) > 1e-12 * np.abs(series).max(axis=(1, 2))
    return [name for name, does in zip(fit.parameter_names, moves, strict=True) if does], series[moves]


def _where_they_diverged(fit: Draws) -> str:
    names, series = _moving(fit)
    values, diverged = series.reshape(len(names), -1), fit.column(DIVERGENT).ravel() != 0
    lean = (values[:, diverged] > np.median(values, axis=1, keepdims=True)).mean(axis=1) - 0.5
    most = int(np.abs(lean).argmax())
    if abs(lean[most]) < max(0.25, CLEAR * 0.5 / np.sqrt(diverged.sum())):
        return ""
    return f", mostly where {names[most]} is {'high' if lean[most] > 0 else 'low'}"
