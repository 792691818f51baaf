"""σ ~ half-normal(0, scale), η ~ normal(0, σ), θ = softmax(η), and rolls ~ categorical(θ)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.special import softmax

from pyanalysis.core.options import Number, positive
from pyanalysis.counts import Reading, Source, Tally, read_dice
from pyanalysis.counts.request import Names
from pyanalysis.models import dice
from pyanalysis.models.declarations import Declarations
from pyanalysis.models.protocol import Model, Parameters
from pyanalysis.reference.softmax import SoftmaxPosterior

_SCALE = r"s|(sigma)?(prior)?(sigma)?(scale|sd)(sigma)?|sigmaprior|priorsigma"


@dataclass(frozen=True)
class Softmax(Model[Tally]):
    name: ClassVar[str] = "softmax"

    scale: Number = 0.5

    def read(
        self,
        source: Source,
        *,
        sides: int | None = None,
        column: Names = None,
        by: Names = None,
        layout: str | None = None,
        sheet: str | None = None,
    ) -> Reading[Tally]:
        return read_dice(source, sides=sides, column=column, by=by, layout=layout, sheet=sheet)

    def stan_data(self, data: Tally) -> dict[str, Any]:
        return dice.counts_data(data) | {"scale": self._scale}

    def data_for(self, declared: Declarations, data: Tally) -> dict[str, Any]:
        reals = declared.having(integer=False, sized=False)
        scales = {variable.name: self._scale for variable in reals if variable.is_called(_SCALE)}
        return dice.rolls_or_counts(declared, data) | scales

    def posterior(self, data: Tally) -> SoftmaxPosterior:
        return SoftmaxPosterior(data.counts, self._scale)

    def before_data(self, data: Tally) -> SoftmaxPosterior:
        return self.posterior(dice.tally_of([0] * len(data.counts)))

    def fair_parameters(self, data: Tally) -> Parameters:
        return {"sigma": 0.0, "theta": np.full(len(data.counts), 1 / len(data.counts))}

    def log_likelihood(self, data: Tally, parameters: Parameters) -> np.ndarray:
        return dice.multinomial_log_likelihood(data, parameters)

    def simulate(
        self, rng: np.random.Generator, *, size: int, sides: int | None = None, fair: bool = False
    ) -> tuple[Parameters, Tally]:
        sigma = 0.0 if fair else abs(rng.normal(0, self._scale))
        theta = softmax(rng.normal(0, sigma, sides or dice.USUAL_SIDES))
        return {"sigma": sigma, "theta": theta}, dice.tally_of(rng.multinomial(size, theta))

    @property
    def _scale(self) -> float:
        return positive(self.scale, "--scale")


MODEL = Softmax
