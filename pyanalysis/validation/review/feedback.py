"""Replicates put in the outcome's place, and the bets on how the likelihood takes them.

If y is drawn from the likelihood at a, then L(b; y) / L(a; y) has a mean of at most 1 for any b. A replicate
that is drawn as if some parameter were higher makes that ratio grow. One that is only too tight or too loose
does not, so replicates come in pairs: one from a and one from b. With R the log of the first one's ratio over
the second one's, swapping them shows that R is positive with probability 1 / (1 + exp|R|).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from pyanalysis.backends.protocol import DataRefused
from pyanalysis.backends.stan.density import log_density
from pyanalysis.backends.stan.source.flow import Term
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.bets import Bets
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.review.nudges import Nudges

MOST_IMPOSSIBLE = 0.02
"""Of the replicates. Overflow can make a few."""
RATIOS_SHARE, PAIRS_SHARE, IMPOSSIBLE_SHARE = 0.6, 0.3, 0.1
LARGEST_LOG_RATIO = 3
"""Capped, so that one wild replicate cannot name the wrong parameter."""

type Replicate = Mapping[str, np.ndarray]


@dataclass
class Feedback:
    parts: Parts
    terms: Sequence[Term]
    nudges: Nudges
    risk: float
    bets: Bets = field(init=False)
    """On each nudge up, each nudge down, too loose, too tight, and impossible."""
    lost: int = 0

    def __post_init__(self) -> None:
        count = 2 * len(self.nudges.each)
        self.bets = Bets(
            np.array([*[RATIOS_SHARE / count] * count, *[PAIRS_SHARE / 2] * 2, IMPOSSIBLE_SHARE]), self.risk
        )

    def play(self, pair: Floats, replicates: Sequence[Sequence[Replicate]]) -> None:
        """`pair` is two points, and `replicates` has as many from each."""
        points = [self._neighbours(own, other) for own, other in (pair, pair[::-1])]
        unrelated = [log_density(self.parts.only([]), it) for it in points]
        # Points that are out of bounds would cost a run of Stan each, for every replicate.
        allowed = [np.flatnonzero(np.isfinite(it) | (np.arange(len(it)) < 2)) for it in unrelated]
        points = [it.with_values(it.values[:, kept]) for it, kept in zip(points, allowed, strict=True)]

        def heights(task: tuple[int, Replicate]) -> Floats:
            side, replicate = task
            found = np.full(len(unrelated[side]), -np.inf)
            found[allowed[side]] = self._heights(replicate, points[side]) - np.nan_to_num(
                unrelated[side][allowed[side]], neginf=np.nan
            )
            return found

        tasks = [
            (side, replicate) for both in zip(*replicates, strict=True) for side, replicate in enumerate(both)
        ]
        found = self.parts.whole.runner.map(heights, tasks)
        for first, second in zip(found[::2], found[1::2], strict=True):
            self._bet(first, np.zeros(2))
            self._bet(second, gains_on_a_pair(first, second))

    def _bet(self, heights: Floats, on_the_pair: Floats) -> None:
        own = heights[0]
        self.lost += not np.isfinite(own)
        ratios = (
            np.exp(np.minimum(heights[2:] - own, LARGEST_LOG_RATIO))
            if np.isfinite(own)
            else np.zeros(len(heights) - 2)
        )
        self.bets.play(np.concatenate([ratios - 1, on_the_pair, [(own == -np.inf) / MOST_IMPOSSIBLE - 1]]))

    def _heights(self, replicate: Replicate, points: Draws) -> Floats:
        """NaN where something other than the likelihood is in the way."""
        parts = self.parts.given(replicate)
        try:
            found = log_density(parts.only(self.terms).switched(unbounded=True), points)
            if found[0] == -np.inf:
                # A draw that rounds to the edge of its range is no fault of the program.
                is_rounded = any(
                    it.dtype.kind == "f" and np.isin(it, (0, 1, np.inf, -np.inf)).any()
                    for it in replicate.values()
                )
                if is_rounded or log_density(parts.only([]).switched(unbounded=True), points)[0] == -np.inf:
                    found[0] = np.nan
        except DataRefused:
            return np.full(points.size, np.nan)
        return found

    def _neighbours(self, own: Floats, other: Floats) -> Draws:
        return Draws(self.nudges.names, np.vstack([own, other, self.nudges.around(own)])[None])


def gains_on_a_pair(first: Floats, second: Floats) -> Floats:
    """On too loose and on too tight, from each replicate's log likelihood at its own point and the other."""
    if not np.isfinite([first[0], second[0]]).all():
        return np.full(2, np.nan)
    swing = first[1] - first[0] + second[1] - second[0]
    if not 1e-6 < abs(swing) < 30:
        return np.zeros(2)
    chance = expit(-abs(swing))
    return np.array(
        [min((swing > 0) / chance, np.exp(LARGEST_LOG_RATIO)) - 1, (swing < 0) / (1 - chance) - 1]
    )
