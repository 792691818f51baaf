"""The right answer that draws are held against."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.core.errors import InputError
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Rounding
from pyanalysis.models import Case
from pyanalysis.validation.posterior.scale import Scale
from pyanalysis.validation.wording import LOG_LIKELIHOOD

type Derived = Callable[[Mapping[str, np.ndarray]], ArrayLike]
"""From variables that are each (draw, ...) to one number a draw."""


@dataclass(frozen=True, eq=False)
class Reference:
    """A parameter with no exact distribution, and each derived quantity, takes its CDF from draws."""

    parameters: tuple[str, ...]
    exact: Mapping[str, Any] = field(default_factory=dict)
    """Distributions with SciPy's `cdf`, `sf`, `ppf`, `mean` and `std`."""
    draws: Draws | Callable[[np.random.Generator, int], Draws] | None = None
    """Stored joint draws, or a source of independent ones."""
    derived: Mapping[str, Derived] = field(default_factory=dict)
    """Joint quantities. Margins alone cannot see a lost correlation."""

    @classmethod
    def of_case(cls, case: Case) -> Reference:
        posterior = case.posterior
        return cls(
            tuple(posterior.margins),
            {name: margin for name, margin in posterior.margins.items() if margin.has_exact_cdf},
            lambda rng, size: Draws.from_chain(posterior.draw(rng, size)),
            {LOG_LIKELIHOOD: lambda parameters: case.model.log_likelihood(case.data, parameters)},
        )

    @property
    def quantities(self) -> tuple[str, ...]:
        return (*self.parameters, *self.derived)

    @cached_property
    def exact_scales(self) -> dict[str, Scale]:
        scales = {name: Scale.of_distribution(distribution) for name, distribution in self.exact.items()}
        for name, scale in scales.items():
            if np.isnan(scale.z).any():
                raise InputError(f"The reference for {name} gives NaN. Check its parameters.")
        return scales

    def quantities_of(self, draws: Draws, rounding: Rounding) -> Draws:
        """Every quantity, from parameters rounded alike whether they are the sampler's or ours."""
        parameters = draws.select(self.parameters)
        parameters = parameters.with_values(rounding.rounded(parameters.values))
        if not self.derived:
            return parameters
        flat = {name: v.reshape(draws.size, *v.shape[2:]) for name, v in parameters.variables().items()}
        columns = [parameters.values]
        for name, function in self.derived.items():
            column = np.asarray(function(flat), dtype=float)
            if column.size != draws.size:
                raise InputError(f"{name} must give one number a draw, not an array of {column.shape}.")
            columns.append(column.reshape(draws.chains, draws.length, 1))
        return Draws(self.quantities, np.concatenate(columns, axis=2))
