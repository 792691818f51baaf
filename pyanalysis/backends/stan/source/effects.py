"""The priors that a modeller chose, as against those that give a hierarchy its shape."""

import re

from pyanalysis.backends.stan.source.flow import Term, Variable
from pyanalysis.backends.stan.source.split import Split


def chosen_priors(split: Split, code: str) -> dict[Variable, list[Term]]:
    """Widening the prior of group effects, centred or not, would only change what their scale means."""
    found = {}
    for variable in split.outline.of_block("parameters"):
        terms = split.priors_of(variable)
        is_centred = any(
            it.arguments.all_uses("parameters") for term in terms for it in term.flow.all_densities()
        )
        if terms and not is_centred and not _is_non_centred(split, variable, code):
            found[variable] = terms
    return found


def _is_non_centred(split: Split, variable: Variable, code: str) -> bool:
    """It is an array that the program multiplies by a positive parameter."""
    if variable.is_scalar or variable.declared.constraints or not variable.is_plain:
        return False
    variables = split.outline.variables.values()
    scales = [
        it.name for it in variables if it.block.endswith("parameters") and "lower" in it.declared.constraints
    ]
    effect, scale = (rf"\b({name})\b(\[[^;]*?\])?" for name in (variable.name, "|".join(scales) or "$^"))
    products = (
        rf"{scale}\s*\.?\*\s*\(?{effect}",
        rf"{effect}\s*\.?\*\s*{scale}",
        rf"(_multiply|scale_r_cor)\([^;]*{effect}",
    )
    return any(re.search(product, code) for product in products)
