"""An exact distribution for each element of one variable, asked about all of them at once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.draws.chains import flat_names
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.posterior.scoring.scale import LARGEST, LEVELS, Scale


class Margins:
    """From a distribution under SciPy's names: `norm([0, 1], 2)` stands for `name[1]` and `name[2]`."""

    def __init__(self, name: str, distribution: Any) -> None:
        if hasattr(distribution, "icdf"):
            distribution = _ClassicNames(distribution)
        if not all(hasattr(distribution, method) for method in ("cdf", "sf", "ppf", "mean", "std")):
            raise InputError(
                f"The reference for {name} must be a univariate SciPy distribution, as norm(0, 1) is. "
                "For a joint one, give a function (rng, size) that draws from it."
            )
        self._distribution = distribution
        self._shape = np.shape(distribution.ppf(0.5))
        self.names = flat_names(name, self._shape)
        self.are_angles = getattr(getattr(distribution, "dist", distribution), "name", "") == "vonmises"

    def cdf(self, values: Floats) -> Floats:
        """The last axis runs over the elements."""
        return self._each(self._distribution.cdf, values)

    def sf(self, values: Floats) -> Floats:
        return self._each(self._distribution.sf, values)

    def in_one_turn(self, values: Floats) -> Floats:
        """An angle may be given in any turn of the circle, but its CDF counts the turn around its mode."""
        centre = np.ravel(self._distribution.ppf(0.5))
        return values - 2 * np.pi * np.rint((values - centre) / (2 * np.pi))

    @cached_property
    def scales(self) -> dict[str, Scale]:
        levels = np.broadcast_to(LEVELS[:, None], (len(LEVELS), len(self.names)))
        quantiles = np.clip(self._each(self._distribution.ppf, levels), -LARGEST, LARGEST)
        below, cdf = self.cdf(np.nextafter(quantiles, -np.inf)), self.cdf(quantiles)
        if (undefined := np.isnan(quantiles + cdf).any(axis=0)).any():
            raise InputError(
                f"The reference for {self.names[undefined.argmax()]} gives NaN. Check its parameters."
            )
        return dict(zip(self.names, map(Scale.of, quantiles.T, below.T, cdf.T), strict=True))

    @cached_property
    def moments(self) -> dict[str, tuple[float, float]]:
        """Each element's mean and sd."""
        means, sds = np.ravel(self._distribution.mean()), np.ravel(self._distribution.std())
        return dict(zip(self.names, zip(means.tolist(), sds.tolist(), strict=True), strict=True))

    def _each(self, method: Callable[[Floats], Floats], values: Floats) -> Floats:
        return np.reshape(method(values.reshape(values.shape[:-1] + self._shape)), values.shape)


class _ClassicNames:
    """SciPy's newer random variables, such as `Normal(mu=0, sigma=1)`, under the older names."""

    def __init__(self, variable: Any) -> None:
        self.ppf, self.mean, self.std = variable.icdf, variable.mean, variable.standard_deviation
        # The CDF of a discrete one runs smoothly between the integers, where it should be level.
        is_discrete = all(np.all(variable.icdf(level) % 1 == 0) for level in (0.123, 0.456, 0.789))
        step = np.floor if is_discrete else np.asarray
        self.cdf = lambda values: variable.cdf(step(values))
        self.sf = lambda values: variable.ccdf(step(values))
