"""How a marginal likelihood moves when each prior is made narrower or wider, by reweighting the draws."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyanalysis.backends.stan.points import declared_name, of_variables, spread_out
from pyanalysis.backends.stan.source.effects import chosen_priors
from pyanalysis.backends.stan.source.flow import Density, Term, Variable
from pyanalysis.backends.stan.source.syntax import spelling
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.diagnostics import pareto_k
from pyanalysis.validation.evidence.bridge import DOMINANT
from pyanalysis.validation.evidence.measure import Measured
from pyanalysis.validation.parts import Parts

MOST_DRAWS = 4000
FINITE_VARIANCE = 0.5
"""The highest Pareto k. Beyond it, the changed prior may well be improper."""
_LOCATION = dict.fromkeys(("normal", "cauchy", "logistic", "double_exponential", "gumbel"), 0) | {
    "student_t": 1
}
"""Which argument it is."""


@dataclass(frozen=True)
class Width:
    parameter: str
    lines: Sequence[int]
    by: str
    """`width`, for half and twice as wide. `power`, for the density squared and its square root."""
    narrower: float
    """The change in the log marginal likelihood. NaN where too few draws would carry it."""
    wider: float


def widths(found: Measured) -> Iterator[Width]:
    parts = found.parts
    draws = spread_out(of_variables(found.posterior.draws, parts.parameters), MOST_DRAWS)
    for variable, terms in chosen_priors(parts.split, parts.whole.executable.program.code).items():
        if variable.name not in map(declared_name, draws.names):
            continue
        usual, lines = parts.value(terms, draws), sorted({term.line for term in terms})
        if (centre := _centre(variable, terms, parts.whole.data)) is not None:
            changes = [
                _log_mean(_stretched(parts, terms, draws, variable, centre, by) - usual) for by in (0.5, 2)
            ]
            yield Width(variable.name, lines, "width", *changes)
        elif found.prior.draws and not any(term.covers and term not in found.prior.sampled for term in terms):
            before = parts.value(
                terms, spread_out(of_variables(found.prior.draws, parts.parameters), MOST_DRAWS)
            )
            changes = [_log_mean((power - 1) * usual) - _log_mean((power - 1) * before) for power in (2, 0.5)]
            yield Width(variable.name, lines, "power", *changes)


def _centre(variable: Variable, terms: Sequence[Term], data: Mapping[str, Any]) -> float | None:
    """What its prior is stretched about: its one bound, or else its density's location."""
    bounds = [it for side, it in variable.declared.constraints.items() if side in ("lower", "upper")]
    densities = [
        it for term in terms for it in term.flow.all_densities() if variable in it.variate.all_values()
    ]
    is_direct = all(it.subject is variable for it in densities)
    if variable.is_compact or not is_direct or not (variable.is_plain or variable.declared.type == "ordered"):
        return None
    written = {spelling(bounds[0])} if bounds else set(map(_location, densities))
    try:
        (text,) = written
        return float(data.get(text, text))
    except (TypeError, ValueError):
        return None


def _location(density: Density) -> str:
    if density.family in _LOCATION and density.written:
        return density.written[_LOCATION[density.family]]
    return "0" if density.family == "std_normal" else ""


def _stretched(
    parts: Parts, terms: Sequence[Term], draws: Draws, variable: Variable, centre: float, by: float
) -> Floats:
    """The log density of the same prior, `by` times as wide."""
    values, columns = draws.values.copy(), draws.positions(of_variables(draws, [variable.name]).names)
    values[:, :, columns] = centre + (values[:, :, columns] - centre) / by
    return parts.value(terms, draws.with_values(values)) - len(columns) * math.log(by)


def _log_mean(log_weights: Floats) -> float:
    if not np.isfinite(top := log_weights.max()):
        return math.nan
    weights = np.exp(log_weights - top)
    is_carried_by_few = weights.max() > DOMINANT * weights.mean() and pareto_k(weights) > FINITE_VARIANCE
    return math.nan if is_carried_by_few else float(top + np.log(weights.mean()))
