"""Faults that need no ESS to prove. Each of them would spoil the ESS, and so hide from the scores."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from pyanalysis.core.words import counted
from pyanalysis.draws import Draws
from pyanalysis.validation.posterior.ledger import Ledger

MISSED_MOVES = 100
"""A chain is stuck, or a copy, once it has sat out or shared this many moves in a row."""


def not_numbers(draws: Draws, *, allow_infinite: bool = False) -> Iterator[str]:
    bad = np.isnan(draws.values) if allow_infinite else ~np.isfinite(draws.values)
    for column in np.flatnonzero(bad.any(axis=(0, 1))):
        count = int(bad[:, :, column].sum())
        yield f"{draws.names[column]} is NaN or infinite in {count:,} of {counted(draws.size, 'draw')}"


def wild_draws(draws: Draws, ledger: Ledger, rarest: float) -> Iterator[str]:
    """Draws whose exact tail probability, allowing for their printed digits, is below `rarest`."""
    for name, distribution in ledger.reference.exact.items():
        values = draws.column(name)
        low, high = ledger.rounding.cell(np.array([values.min(), values.max()]))
        for side, value, tail in [
            ("low", values.min(), float(distribution.cdf(high[0]))),
            ("high", values.max(), float(distribution.sf(low[1]))),
        ]:
            if tail < rarest:
                early = not np.any(values[:, draws.length // 2 :] == value)
                mean, sd = distribution.mean(), distribution.std()
                size = f", {abs(value - mean) / sd:.3g} sd from the exact mean" if 0 < sd < np.inf else ""
                yield (
                    f"{name} has a draw that is impossibly {side}: {value:.6g}{size}, where the exact tail "
                    f"probability is {tail:.1g}" + (" (was warm-up left in?)" if early else "")
                )


def stuck_chains(draws: Draws, ledger: Ledger) -> Iterator[str]:
    moves = _moves(draws)
    pace = moves.mean(axis=1).max()
    if pace == 0 and draws.length >= MISSED_MOVES:
        if any(ledger.scales[name].largest_cell(ledger.rounding) < 0.5 for name in draws.names):
            yield "no chain ever moves"
        return
    for chain, moved in enumerate(moves, start=1):
        stay = np.diff(np.flatnonzero([True, *moved, True])).max() if moved.mean() < 0.5 else 0
        if stay >= draws.length / 2 and stay * pace >= MISSED_MOVES:
            yield f"chain {chain} is stuck at one point for {stay:,} of its {draws.length:,} draws"


def copied_chains(draws: Draws) -> Iterator[str]:
    # Chains that share a seed but not a start run together after a while, so look at second halves.
    late = draws.with_values(draws.values[:, draws.length // 2 :])
    moving = np.flatnonzero(_moves(late).sum(axis=1) >= MISSED_MOVES)
    for one, other in combinations(moving, 2):
        if np.array_equal(late.values[one], late.values[other]):
            yield f"chain {other + 1} is a copy of chain {one + 1} (do they share a seed?)"
            return


def _moves(draws: Draws) -> np.ndarray:
    return (draws.values[:, 1:] != draws.values[:, :-1]).any(axis=2)
