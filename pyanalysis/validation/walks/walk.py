"""One walk, with the truth at a random place in it (Besag and Clifford 1989).

A simulator's true values are an exact posterior draw for its data, and NUTS with fixed settings is
reversible. So two chains from them, laid end to end, make one stationary chain in which the truth is as
likely to be any state as any other. That holds however badly the chain mixes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyanalysis.backends.protocol import DataRefused, Values
from pyanalysis.backends.runner import ProcessFailed
from pyanalysis.backends.stan.sampling import Target
from pyanalysis.backends.stan.steps import Steps, states_from, stepped
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats

LENGTH = 5
DEPTH = 5
WANTED_ACCEPTANCE = 0.75
JITTER = 3
"""The posterior's width differs from one data set to the next, so steps vary by this factor."""
_ACCEPTANCE = "accept_stat__"


@dataclass(frozen=True)
class Walk:
    states: Draws
    """The parameters and `lp__`. The truth comes first, wherever it stood."""
    acceptance: float


@dataclass(frozen=True)
class Lost:
    reason: str
    is_refusal: bool = False
    """The program does not take these data."""

    @property
    def is_out_of_bounds(self) -> bool:
        return "_free: " in self.reason


@dataclass(frozen=True)
class Tuning:
    """It comes from earlier simulations alone. A step that depended on the truth would not be reversible."""

    inverse_metric: Floats | None = None
    size: float = 0.4

    @classmethod
    def of(cls, gradients: Sequence[Floats]) -> "Tuning":
        """At an exact draw, a gradient's square is on average the curvature."""
        if not gradients:
            return cls()
        curvature = np.quantile(np.square(np.clip(gradients, -1e100, 1e100)), 0.7, axis=0)
        return cls(1 / np.where(curvature > 1e-100, curvature, 1))

    def after(self, walks: Sequence[Walk]) -> "Tuning":
        acceptance = np.mean([walk.acceptance for walk in walks]) if walks else WANTED_ACCEPTANCE
        return replace(self, size=min(10, self.size * math.exp(2 * (acceptance - WANTED_ACCEPTANCE))))


def gradient_at(target: Target, truth: Values) -> Floats | Lost:
    try:
        return states_from(target, [truth])[1].gradients[0, 0]
    except (ProcessFailed, DataRefused) as error:
        return _lost(error)


def walked(
    target: Target, truths: Sequence[Values], tuning: Tuning, rng: np.random.Generator
) -> list[Walk | Lost]:
    """From each truth, in two runs of Stan however many there are."""
    kept = [*target.executable.variables["parameters"], "lp__", _ACCEPTANCE]
    backs = rng.integers(LENGTH + 1, size=len(truths)).tolist()
    arms = [(i, length) for i, back in enumerate(backs) for length in (back, LENGTH - back) if length]
    steps = Steps(tuning.size * JITTER ** rng.uniform(-0.5, 0.5), DEPTH, tuning.inverse_metric)
    try:
        # The truth goes through Stan too, so that it ties with a step that stays there.
        still = stepped(target, truths, kept)
        longest = max(length for _, length in arms)
        moved = stepped(target, [truths[i] for i, _ in arms], kept, steps=steps, length=longest, first_id=2)
    except (ProcessFailed, DataRefused) as error:
        if len(truths) == 1:
            return [_lost(error)]
        return [walk for truth in truths for walk in walked(target, [truth], tuning, rng)]
    states = [[start] for start in still.values]
    for (i, length), arm in zip(arms, moved.values, strict=True):
        states[i].append(arm[:length])
    walks = [still.with_values(np.vstack(parts)[None]) for parts in states]
    return [Walk(walk, float(walk.column(_ACCEPTANCE)[0, 1:].mean())) for walk in walks]


def _lost(error: ProcessFailed | DataRefused) -> Lost:
    words = getattr(error, "output", "") or str(error)
    return Lost(
        " ".join(dict.fromkeys(line.strip() for line in words.splitlines()))[:400],
        isinstance(error, DataRefused),
    )
