"""Parameters whose prior has no finite mass."""

from itertools import compress

import numpy as np

from pyanalysis.backends.stan.density import log_density
from pyanalysis.backends.stan.points import declared_name
from pyanalysis.backends.stan.source.flow import Term, Variable
from pyanalysis.backends.stan.steps import states_from
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import by_variable
from pyanalysis.validation.parts import Parts

FAR_ON_A_LOG_SCALE, FAR = (100, 300), (1e15, 1e30)
NEAR_A_BOUND = (20, 30)  # beyond this, a probability rounds to 1
MOST_TRIED = 200


def improper(parts: Parts) -> list[str]:
    """Variables, or elements of them."""
    split, point = parts.split, states_from(parts.whole.switched(quiet=True), [2])[1].coordinates
    variables = {declared_name(name): split.outline.variables[declared_name(name)] for name in point.names}
    mentioned = split.outline.ungated.all_uses().union(*(term.flow.all_uses() for term in split.undecided))
    mixed = [density for term in split.likelihood for density in term.flow.all_densities()]
    mentioned = mentioned.union(*(it.variate.all_values() for it in mixed if split.doubts))
    without = [
        name
        for name, it in variables.items()
        if not (it.is_compact or it in mentioned or split.priors_of(it) or it.declared.type == "tuple")
    ]
    tried = [name for name in point.names if declared_name(name) not in without]
    tried = [tried[i] for i in np.unique(np.linspace(0, len(tried) - 1, MOST_TRIED).astype(int)) if tried]
    flat = [] if split.doubts else _never_fall(parts, split.prior, point, tried)
    if split.undecided:
        flat = _never_fall(parts, [*split.prior, *split.undecided], point, flat)
    sizes = {name: len(elements) for name, elements in by_variable(tried).items()}
    for name, elements in by_variable(flat).items():
        without += (
            [name]
            if len(elements) == sizes[name] or not variables[declared_name(name)].is_plain
            else elements
        )
    return without


def _never_fall(parts: Parts, terms: list[Term], point: Draws, names: list[str]) -> list[str]:
    """The coordinates along which the prior is as high far out as it is less far out."""
    if not names:
        return []
    probes = np.tile(point.values[0, 0], (len(names), 2, 2, 1))
    for row, (name, column) in enumerate(zip(names, point.positions(names), strict=True)):
        distances = _distances(parts.split.outline.variables[declared_name(name)])
        probes[row, :, :, column] = np.outer([1, -1], distances)
    prior = parts.only(terms)
    near, far = log_density(prior, probes.reshape(4 * len(names), -1)).reshape(-1, 2, 2).transpose(2, 0, 1)
    # A term so large that it hides all the others proves nothing.
    is_clear = np.isfinite(far) & (near > log_density(prior, point.values[0, :1])[0] - 1e6)
    return list(compress(names, (is_clear & (far >= near - 1e-6)).any(axis=1)))


def _distances(variable: Variable) -> tuple[float, float]:
    if variable.is_compact:
        return NEAR_A_BOUND
    is_free = variable.is_plain and not {"lower", "upper"} & set(variable.declared.constraints)
    return (
        FAR
        if is_free or variable.declared.type.startswith(("sum_to_zero", "complex", "tuple"))
        else FAR_ON_A_LOG_SCALE
    )
