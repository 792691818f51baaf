"""Draws that come more than once. After resampling they are copies, and count as one draw of more weight."""

from dataclasses import dataclass, replace

import numpy as np

from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.posterior.scoring.scorer import Scorer

MOST_BY_CHANCE = 5
"""Where chance alone repeats a value more often than this, copies cannot be told from it."""
SMALLEST_PILE, PILE_SHARE, PILE_OVER_USUAL = 30, 0.005, 10
"""A pile is a point that comes back far more often than others, as a bound does when draws are clipped."""
_COLUMNS_FOR_CHANCE = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Ties:
    copies: Floats | None = None
    """(chain, draw): how often each draw comes, beyond chance. None if all differ."""
    pile: str | None = None
    """The largest, in words."""

    @classmethod
    def of(cls, quantities: Draws, scorer: Scorer) -> "Ties":
        names, size = scorer.reference.parameters, quantities.size
        digest = np.zeros(size, np.uint64)
        for name in names:
            digest = (digest ^ (digest >> 31)) * _MIXER + quantities.column(name).ravel().view(np.uint64)
        _, first, point, counts = np.unique(digest, True, True, True)
        if len(counts) == size:
            return cls()
        by_chance = size * _most_probability(quantities, first, scorer)
        is_rare = by_chance < MOST_BY_CHANCE
        copies = np.where(is_rare, counts - by_chance, 1)

        returns = is_rare * np.bincount(point[np.append(True, point[1:] != point[:-1])])
        least = max(
            SMALLEST_PILE,
            PILE_SHARE * size,
            PILE_OVER_USUAL * np.median(counts[is_rare] if is_rare.any() else 1),
        )
        by_chain, pile = point.reshape(quantities.chains, -1), None
        for found in sorted(np.flatnonzero(returns >= least), key=counts.__getitem__):
            if (by_chain == found).any(axis=1).sum() > 1:  # chains do not copy from each other
                copies[found] = 1
            value = quantities.column(names[0]).flat[first[found]]
            pile = f"{counts[found]:,} of {size:,} draws pile up on one point, with {names[0]} at {value:.6g}"
        return cls(copies[by_chain], pile)


def _most_probability(quantities: Draws, rows: np.ndarray, scorer: Scorer) -> Floats:
    """A point is no likelier than any one of its coordinates."""
    chances = []
    for name in sorted(scorer.reference.parameters, key=scorer.has_ties)[:_COLUMNS_FOR_CHANCE]:
        values, rounding = quantities.column(name).ravel()[rows], scorer.rounding(name)
        if name in scorer.whole_numbers:  # the table skips the rarer ones, and spreads their probability
            rounding = replace(rounding, decimals=0)
        low, high = scorer.scales[name].cells(values, rounding)
        chances.append(high - low)
    return np.min(chances, axis=0)
