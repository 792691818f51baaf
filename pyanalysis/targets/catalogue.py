"""The targets, by name."""

from functools import cache

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.targets import die, eight_schools, regression, shapes
from pyanalysis.targets.density import Target


@cache
def targets() -> dict[str, Target]:
    """Made once, so that a sampler may keep what it compiled for each. A new one goes last, for the seeds."""
    made = (
        shapes.Normal("normal-1", 0, [1]),
        shapes.Normal("normal-100", 0, np.ones(100)),
        shapes.Normal("ill-conditioned", 1, np.geomspace(0.5, 500, 10)),
        shapes.Normal("correlated", np.linspace(-2, 2, 10), 5, correlation=0.99),
        shapes.Funnel("funnel"),
        shapes.Banana("banana"),
        shapes.StudentT("student-t"),
        shapes.Skewed("skewed"),
        shapes.Mixture("mixture"),
        regression.Regression("regression"),
        eight_schools.NonCentred("eight-schools"),
        eight_schools.Centred("eight-schools-centred"),
        die.Dirichlet("dirichlet"),
        die.Softmax("softmax"),
    )
    return {it.name: it for it in made}


def target(name: str) -> Target:
    """A density with `dimension`, `log_density(x)`, `gradient(x)`, `draw(rng, size)` and `log_normaliser`."""
    spelling = str(name).strip().lower().replace("_", "-").replace(" ", "-").replace("centered", "centred")
    if spelling not in targets():
        raise InputError(f"There is no target named {name!r}. The targets are {', '.join(targets())}.")
    return targets()[spelling]
