"""How fast a program is, on this machine."""

import time
from dataclasses import dataclass

from pyanalysis.backends.stan.points import as_values, of_variables, rows
from pyanalysis.backends.stan.steps import Steps, stepped
from pyanalysis.draws import Draws
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.troubles import diagnostics

LONG_ENOUGH = 0.1  # seconds
DEEPEST = 18


@dataclass(frozen=True)
class Speed:
    seconds_a_gradient: float
    effective_draws_a_second: float
    """Of the shared parameter that has fewest. The warm-up's time counts."""


def speed_of(parts: Parts, fit: Draws, shared: list[str], seconds: float) -> Speed:
    least = min((ess for _, ess in diagnostics(fit.select(shared)).values()), default=0)
    return Speed(_gradient_time(parts, fit), least / seconds)


def _gradient_time(parts: Parts, fit: Draws) -> float:
    """A step too small to move never turns back, so each doubling of its depth doubles the gradients."""
    start = as_values(of_variables(rows(fit, [0]), parts.parameters), 0)

    def seconds(depth: int) -> float:
        began = time.perf_counter()
        stepped(parts.whole.switched(quiet=True), [start], (), steps=Steps(depth=depth))
        return time.perf_counter() - began

    starting = min(seconds(1), seconds(1))
    for depth in range(4, DEEPEST + 1, 2):
        if (taken := seconds(depth)) > starting + max(starting, LONG_ENOUGH):
            break
    return max(min(taken, seconds(depth)) - starting, 1e-9) / 2**depth
