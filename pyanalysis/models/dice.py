"""What the models of a die share: their data, their likelihood, and how programs declare rolls."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyanalysis.counts import Tally
from pyanalysis.models.declarations import Declarations, few_enough_to_list, within_stans_integers
from pyanalysis.models.protocol import Parameters
from pyanalysis.reference.dirichlet import log_likelihood, log_multinomial_coefficient

USUAL_SIDES = 6
_FACES = r"k|d|(n|num)?(faces|sides|cats?|categories|outcomes|classes)"
_ROLLS = r"n|(n|num)?(rolls|obs|trials|total|throws)"


def counts_data(die: Tally) -> dict[str, Any]:
    within_stans_integers(die.total)
    return {"K": len(die.counts), "counts": list(die.counts)}


def multinomial_log_likelihood(die: Tally, parameters: Parameters) -> np.ndarray:
    theta = np.asarray(parameters["theta"])
    # Printed draws miss a sum of 1 by a rounding error, which 1e8 rolls would magnify.
    with np.errstate(invalid="ignore", divide="ignore"):
        theta = theta / theta.sum(axis=-1, keepdims=True)
    return log_likelihood(die.counts, theta) + log_multinomial_coefficient(die.counts)


def tally_of(counts: Sequence[int] | np.ndarray) -> Tally:
    return Tally("simulated", tuple(range(1, len(counts) + 1)), tuple(map(int, counts)))


def rolls_or_counts(declared: Declarations, die: Tally) -> dict[str, Any]:
    """The die as the program declares it: an array of counts or of rolls, and the sizes."""
    sides = len(die.counts)
    data: dict[str, Any] = {}
    for scalar in declared.having(integer=True, sized=False):
        if scalar.name in declared.parameter_sizes or scalar.is_called(_FACES):
            data[scalar.name] = sides
        elif scalar.is_called(_ROLLS):
            data[scalar.name] = die.total
    arrays = declared.having(integer=True, sized=True) or [v for v in declared.data if v.is_called("counts?")]
    if len(arrays) != 1:
        return data
    (array,) = arrays
    one_a_face = array.size in declared.parameter_sizes or array.size == str(sides) or array.lower == "0"
    if one_a_face and array.lower != "1":
        return data | {array.size: sides, array.name: list(die.counts)}
    few_enough_to_list(die.total)
    rolls = np.repeat(np.arange(sides), die.counts) if die.sequence is None else die.sequence.astype(int)
    return data | {array.upper: sides, array.size: die.total, array.name: rolls + 1}
