"""SciPy's distributions, as one scalar margin a name."""

from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.draws.chains import flat_names


def scalar_margins(name: str, distribution: Any) -> dict[str, Any]:
    """One distribution a scalar: `norm([0, 1], 2)` stands for `name[1]` and `name[2]`."""
    if hasattr(distribution, "icdf"):
        distribution = _ClassicNames(distribution)
    if not all(hasattr(distribution, method) for method in ("cdf", "sf", "ppf", "mean", "std")):
        raise InputError(
            f"The reference for {name} must be a univariate SciPy distribution, as norm(0, 1) is. "
            "For a joint one, give a function (rng, size) that draws from it."
        )
    shape = np.shape(distribution.ppf(0.5))
    elements = [_Element(distribution, shape, index) for index in np.ndindex(*shape)]
    return dict(zip(flat_names(name, shape), elements, strict=True))


class _ClassicNames:
    """SciPy's newer random variables, such as `Normal(mu=0, sigma=1)`, under the older names."""

    def __init__(self, variable: Any) -> None:
        self.cdf, self.sf, self.ppf = variable.cdf, variable.ccdf, variable.icdf
        self.mean, self.std = variable.mean, variable.standard_deviation


class _Element:
    def __init__(self, distribution: Any, shape: tuple[int, ...], index: tuple[int, ...]) -> None:
        def at_index(method: Any) -> Any:
            return lambda x: method(np.reshape(x, np.shape(x) + (1,) * len(shape)))[..., *index]

        self.cdf, self.sf, self.ppf = map(at_index, (distribution.cdf, distribution.sf, distribution.ppf))
        self.mean = lambda: np.asarray(distribution.mean())[index]
        self.std = lambda: np.asarray(distribution.std())[index]
