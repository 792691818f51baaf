"""Faults that need no ESS to find. Each of them would spoil the ESS, and so hide from the scores."""

from collections.abc import Iterator

import numpy as np
from scipy.special import log_ndtr

from pyanalysis.core.words import counted
from pyanalysis.draws import Draws
from pyanalysis.validation.posterior.scoring.scale import Scale
from pyanalysis.validation.posterior.scoring.scorer import Scorer

MISSED_MOVES = 100
"""A chain is stuck, or a copy, once it has sat out or shared this many moves in a row."""
FARTHEST_IN_RANGES = 10
_TAIL_Z = np.array([2.3, 2.4, 2.5, 2.6, 2.7, 2.8, 2.9, 3.0])


def not_numbers(draws: Draws, *, allow_infinite: bool = False) -> Iterator[str]:
    bad = np.isnan(draws.values) if allow_infinite else ~np.isfinite(draws.values)
    for column in np.flatnonzero(bad.any(axis=(0, 1))):
        count = int(bad[:, :, column].sum())
        yield f"{draws.names[column]} is NaN or infinite in {count:,} of {counted(draws.size, 'draw')}"


def wild_draws(quantities: Draws, scorer: Scorer, rarest: float) -> Iterator[str]:
    """Draws whose exact tail probability, allowing for their printed digits, is below `rarest`."""
    for margins in scorer.reference.exact:
        extremes = np.array([_extremes(quantities, name) for name in margins.names])
        cells = np.array(
            [scorer.rounding(name).cell(ends) for name, ends in zip(margins.names, extremes, strict=True)]
        )
        tails = np.transpose([margins.cdf(cells[:, 1, 0]), margins.sf(cells[:, 0, 1])])
        for element, side in np.argwhere(tails < rarest):
            name, value = margins.names[element], extremes[element, side]
            early = not np.any(quantities.column(name)[:, quantities.length // 2 :] == value)
            mean, sd = margins.moments[name]
            size = f", {abs(value - mean) / sd:.3g} sd from the exact mean" if 0 < sd < np.inf else ""
            yield (
                f"{name} has a draw that is impossibly {('low', 'high')[side]}: {value:.6g}{size}, "
                f"where the exact tail probability is {tails[element, side]:.1g}"
                + (" (was warm-up left in?)" if early else "")
            )


def strays(quantities: Draws, scorer: Scorer, rarest: float) -> Iterator[str]:
    """Values far outside all the reference's draws. They prove nothing, but clipped scores miss them."""
    for name in scorer.reference.parameters:
        if name in scorer.reference.moments:
            continue
        scale = scorer.scales[name]
        low, high = scale.points[[0, -1]]
        least, most = _extremes(quantities, name)
        for value, gap, side in (least, low - least, -1), (most, most - high, 1):
            ranges = (gap - scorer.rounding(name).step(high)) / FARTHEST_IN_RANGES
            if ranges > high - low and np.log(gap) > _log_reach(scale, side, rarest):
                yield f"{name} has a draw of {value:.6g}, far outside all the reference's draws"


def stuck_chains(draws: Draws) -> Iterator[str]:
    moves = _moves(draws)
    pace = moves.mean(axis=1).max()
    for chain, moved in enumerate(moves, start=1):
        stay = np.diff(np.flatnonzero([True, *moved, True])).max() if moved.mean() < 0.5 else 0
        if stay >= draws.length / 2 and stay * pace >= MISSED_MOVES:
            yield f"chain {chain} is stuck at one point for {stay:,} of its {draws.length:,} draws"


def never_moves(draws: Draws, scorer: Scorer) -> Iterator[str]:
    if draws.length >= MISSED_MOVES and not _moves(draws).any():
        for name in draws.names:
            low, high = scorer.scales[name].cells(draws.column(name)[:, 0], scorer.rounding(name))
            if np.max(high - low) < 0.5:
                yield "no chain ever moves"
                return


def copied_chains(draws: Draws) -> Iterator[str]:
    # Chains that share a seed but not a start run together after a while, so look at second halves.
    late = draws.with_values(draws.values[:, draws.length // 2 :])
    seen: dict[int, int] = {}
    for chain in np.flatnonzero(_moves(late).sum(axis=1) >= MISSED_MOVES).tolist():
        if (first := seen.setdefault(hash(late.values[chain].tobytes()), chain)) != chain:
            yield f"chain {chain + 1} is a copy of chain {first + 1} (do they share a seed?)"
            return


def _extremes(draws: Draws, name: str) -> np.ndarray:
    return np.array([draws.column(name).min(), draws.column(name).max()])


def _log_reach(scale: Scale, side: int, rarest: float) -> float:
    """How far a tail reaches at this probability, if it goes on as a power law."""
    distances = np.abs(scale.quantiles(side * _TAIL_Z) - scale.quantiles(0))
    if not distances[0]:
        return -np.inf
    log_tails = log_ndtr(-_TAIL_Z)
    power = np.log(distances[1:] / distances[0]).sum() / (log_tails[0] - log_tails[1:]).sum()
    return float(np.log(distances[0]) + power * (log_tails[0] - np.log(rarest)))


def _moves(draws: Draws) -> np.ndarray:
    return (draws.values[:, 1:] != draws.values[:, :-1]).any(axis=2)
