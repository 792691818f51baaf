"""A program's replicates, paired with its outcomes."""

from collections.abc import Mapping

import numpy as np

from pyanalysis.backends.stan.points import declared_name, rows
from pyanalysis.backends.stan.source.flow import Variable
from pyanalysis.backends.stan.source.replicates import replicates_in
from pyanalysis.backends.stan.steps import generated
from pyanalysis.core.errors import InputError
from pyanalysis.draws import Draws
from pyanalysis.validation.parts import Parts


def paired(parts: Parts, points: Draws, named: Mapping[str, str]) -> dict[Variable, Variable]:
    """Those that the user `named`, by outcome, and any others that are certain."""
    outline = parts.split.outline
    quantities = [it.name for it in outline.of_block("generated quantities") if _is_real(it)]
    if not quantities:
        return {}
    first = generated(parts.whole, rows(points, [0]), quantities)
    shapes = {name: first.variable(name).shape[2:] for name in set(map(declared_name, first.names))}
    shapes |= {it.name: np.shape(parts.whole.data[it.name]) for it in parts.split.outcomes if _is_real(it)}
    for outcome, replicate in named.items():
        if shapes.get(outcome) != shapes.get(replicate):
            raise InputError(
                f"{replicate} cannot be a replicate of {outcome}: its shape is {shapes.get(replicate)}, "
                f"and that of {outcome} is {shapes.get(outcome)}."
            )
    chosen = {
        outline.variables[outcome]: outline.variables[replicate] for outcome, replicate in named.items()
    }
    found = replicates_in(parts.split, shapes)
    return {outcome: it for outcome, it in found.items() if it not in chosen.values()} | chosen


def _is_real(variable: Variable) -> bool:
    return not variable.declared.type.startswith(("tuple", "complex"))
