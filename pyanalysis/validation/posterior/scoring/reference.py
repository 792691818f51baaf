"""The right answer that draws are held against."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.draws import Draws
from pyanalysis.draws.chains import Labels, flat_names
from pyanalysis.validation.posterior.scoring.margins import Margins
from pyanalysis.validation.wording import LOG_DENSITY, LOG_LIKELIHOOD

if TYPE_CHECKING:
    from pyanalysis.models import Case
    from pyanalysis.targets.density import Target

type Derived = Callable[[Mapping[str, np.ndarray]], ArrayLike]
"""From variables that are each (draw, ...) to one number a draw."""


@dataclass(frozen=True, eq=False)
class Reference:
    """A parameter with no exact distribution, and each joint quantity, takes its CDF from draws."""

    parameters: tuple[str, ...]
    exact: Sequence[Margins] = ()
    draws: Draws | Callable[[np.random.Generator, int], Draws] | None = None
    """Stored joint draws, or a source of more."""
    derived: Mapping[str, Derived] = field(default_factory=dict)
    labels: Labels = field(default_factory=dict)
    """Labelled draws are matched to the parameters by these, not by their order."""

    @classmethod
    def of_case(cls, case: Case) -> Reference:
        posterior = case.posterior
        faces = enumerate(getattr(case.data, "faces", ()), start=1)
        return cls(
            tuple(posterior.margins),
            [Margins(name, margin) for name, margin in posterior.margins.items() if margin.has_exact_cdf],
            lambda rng, size: Draws.from_chain(posterior.draw(rng, size)),
            {LOG_LIKELIHOOD: lambda parameters: case.model.log_likelihood(case.data, parameters)},
            {f"theta[{number}]": (str(face),) for number, face in faces},
        )

    @classmethod
    def of_target(cls, target: Target, derived: Mapping[str, Derived] | None = None) -> Reference:
        margins = target.margins()
        return cls(
            tuple(flat_names("x", [target.dimension])),
            [] if margins is None else [Margins("x", margins)],
            lambda rng, size: Draws.from_chain({"x": target.draw(rng, size)}),
            {LOG_DENSITY: lambda parameters: target.log_density(parameters["x"]), **(derived or {})},
        )

    @property
    def quantities(self) -> tuple[str, ...]:
        return (*self.parameters, *self.derived)

    @cached_property
    def moments(self) -> dict[str, tuple[float, float]]:
        """The mean and sd of each parameter that has an exact distribution."""
        return {name: pair for margins in self.exact for name, pair in margins.moments.items()}
