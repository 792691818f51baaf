"""The likelihood of σ: the faces' integrals, multiplied and integrated over their common level."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyanalysis.reference.numerics import Floats, floats, log_gamma_peak
from pyanalysis.reference.softmax.rate import Rates, anchors
from pyanalysis.reference.softmax.rule import DEPTH, node_count, nodes_and_weights

RATES_PER_BLOCK = 1000  # with their nodes, these stay in the processor's cache
MOST_STEPS = 100
END_TOLERANCE = 1.05


@dataclass(frozen=True)
class LevelGrid:
    """The level's posterior, with a row of nodes for each σ."""

    sigma: Floats
    levels: Floats
    log_masses: Floats

    def log_totals(self) -> Floats:
        peak = self.log_masses.max(axis=-1)
        return peak + np.log(np.exp(self.log_masses - peak[:, None]).sum(axis=-1))


class PoissonForm:
    """One or more rolls, as Poisson counts with rates rolls × share × exp(level + η).

    Under a flat prior on the level, the rates are θ times an independent Gamma(rolls) variable.
    """

    def __init__(self, counts: Floats, shares: Floats) -> None:
        self.rolls = float(counts.sum())
        # Faces with the same count and share are of one kind, and are integrated once.
        kinds, kind_of_face, self.repeats = np.unique(
            np.stack([counts, shares], axis=1), axis=0, return_inverse=True, return_counts=True
        )
        self.kind_of_face = kind_of_face.ravel()
        self.counts, self.expected = kinds[:, 0], self.rolls * kinds[:, 1]
        anchor = anchors(self.counts)
        self.offsets = np.log(self.expected / anchor)
        # What `LevelGrid.log_totals` lacks to be the log likelihood, or the log Bayes factor.
        constant = float(log_gamma_peak(self.rolls)) + self.repeats @ (self.counts - anchor)
        self.to_log_marginal = float(constant + self.repeats @ (self.counts * np.log(anchor / self.rolls)))
        surplus = self.repeats @ (self.expected - self.counts)  # zero but for rounding, which it cancels
        self.to_log_bf10 = float(constant + surplus - self.repeats @ (self.counts * self.offsets))

    def rates(self, sigma: Floats, level: Floats, kinds: np.ndarray | slice = slice(None)) -> Rates:
        """The rates along a new last axis."""
        return Rates.given(self.counts[kinds], level[..., None] + self.offsets[kinds], sigma[..., None])

    def in_blocks(self, compute: Callable[[Rates], Floats], sigma: Floats, level: Floats) -> Floats:
        """`compute(self.rates(sigma, level))` in bounded memory."""
        sigmas, levels = np.broadcast_to(sigma, level.shape).ravel(), level.ravel()
        size = max(1, RATES_PER_BLOCK // self.counts.size)
        blocks = [slice(start, start + size) for start in range(0, levels.size, size)]
        result = np.concatenate([compute(self.rates(sigmas[block], levels[block])) for block in blocks])
        return result.reshape(level.shape + result.shape[1:])

    def level_grid(self, sigma: Floats) -> LevelGrid:
        low, high = self._ends(sigma)
        levels, weights = nodes_and_weights(low, high, node_count(low, high))
        return LevelGrid(sigma, levels, self._log_density(sigma[:, None], levels) + np.log(weights))

    def _log_density(self, sigma: Floats, level: Floats) -> Floats:
        return self.in_blocks(lambda rates: rates.log_integral() @ self.repeats, sigma, level)

    def _joint_mode(self, sigma: Floats) -> tuple[Floats, Floats]:
        """A cheap start: the level at which the rates' modes add up to the rolls, and its rough sd."""
        level = np.zeros_like(sigma)
        for _ in range(MOST_STEPS):
            modes = self.rates(sigma, level).mode
            curvature = (modes / (1 + sigma[:, None] ** 2 * modes)) @ self.repeats
            step, sd = (self.rolls - modes @ self.repeats) / curvature, curvature**-0.5
            level = level + step
            if np.all(np.abs(step) < sd):
                return level, sd
        raise ArithmeticError("The softmax level's joint mode was not found.")

    def _peak(self, sigma: Floats) -> tuple[Floats, Floats, Floats]:
        """A level near the mode, the log density there and the local sd, by fitting parabolas."""
        level, sd = self._joint_mode(sigma)
        for _ in range(MOST_STEPS):
            left, middle, right = self._log_density(sigma, level + np.outer([-1, 0, 1], sd))
            bend = np.maximum(2 * middle - left - right, 0.01)
            if np.all(np.abs(right - left) < np.sqrt(bend)):
                return level, middle, sd / np.sqrt(bend)
            level, sd = level + sd * (right - left) / (2 * bend), sd / np.sqrt(bend)
        raise ArithmeticError("The softmax level's mode was not found.")

    def _ends(self, sigma: Floats) -> tuple[Floats, Floats]:
        """Where the level's log density has fallen by DEPTH, erring outwards."""
        level, peak, sd = self._peak(sigma)
        sides = floats([[-1], [1]])
        reach = np.sqrt(2 * DEPTH) * np.stack([sd, sd])
        near, far = np.zeros_like(reach), np.full_like(reach, np.inf)
        for _ in range(MOST_STEPS):
            # The fall is convex, so the end lies between `reach` and where its chord reaches DEPTH.
            chord = reach * DEPTH / (peak - self._log_density(sigma, level + sides * reach))
            near, far = np.maximum(near, np.minimum(reach, chord)), np.minimum(far, np.maximum(reach, chord))
            if np.all(far < END_TOLERANCE * near):
                return level - far[0], level + far[1]
            reach = np.sqrt(near * far)
        raise ArithmeticError("The softmax level's range was not found.")
