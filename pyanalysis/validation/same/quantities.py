"""Generated quantities that are not random must be the same in both programs."""

import numpy as np

from pyanalysis.backends.stan.points import as_values, declared_name, rows, spread_out
from pyanalysis.backends.stan.steps import stepped
from pyanalysis.draws import Draws
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.posterior.programs import determined

POINTS = 8
ROUNDING = 1e-6


def compare_quantities(old: Parts, new: Parts, draws: Draws) -> tuple[list[str], list[str]]:
    """The names that were compared, and the findings. `draws` hold the parameters of both."""
    generated = {
        it.name for parts in (old, new) for it in parts.split.outline.of_block("generated quantities")
    }
    shared = [name for name in determined(old) if name in determined(new) and name in generated]
    shared = [name for name in shared if name not in (*old.parameters, *new.parameters)]
    if not shared:
        return [], []
    points = spread_out(draws, POINTS)
    starts = [as_values(points, row) for row in range(points.size)]
    before, after = (rows(stepped(parts.whole, starts, shared)) for parts in (old, new))
    compared, findings = [], []
    for variable in shared:
        names, theirs = (
            [name for name in it.names if declared_name(name) == variable] for it in (before, after)
        )
        if not names or set(names) != set(theirs):  # it is another thing under the same name
            continue
        compared.append(variable)
        one, other = before.select(names).values[0], after.select(names).values[0]
        scale = np.abs(np.nan_to_num(one, posinf=0, neginf=0)).mean()
        differs = ~np.isclose(one, other, rtol=ROUNDING, atol=ROUNDING * scale + 1e-12, equal_nan=True)
        for row, column in np.argwhere(differs)[:1]:
            findings.append(
                f"the generated quantity {names[column]} is {other[row, column]:.6g} in {new.name} where "
                "it is "
                f"{one[row, column]:.6g} in {old.name}"
            )
    return compared, findings
