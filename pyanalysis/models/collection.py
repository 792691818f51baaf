"""The softmax model for several dice that share one σ. θ has a row for each die."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from scipy.special import softmax

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, positive
from pyanalysis.counts import Reading, Source, read_dice
from pyanalysis.counts.request import Names
from pyanalysis.models import dice
from pyanalysis.models.declarations import within_stans_integers
from pyanalysis.models.protocol import Model, Parameters
from pyanalysis.reference.softmax import SoftmaxPosterior

SIMULATED_DICE = 3


@dataclass(frozen=True, eq=False)
class Dice:
    name: str
    counts: np.ndarray
    """One row a die."""


@dataclass(frozen=True)
class Collection(Model[Dice]):
    name: ClassVar[str] = "collection"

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
    ) -> Reading[Dice]:
        reading: Reading[Any] = read_dice(
            source, sides=sides, column=column, by=by, layout=layout, sheet=sheet
        )
        if len({len(die.faces) for die in reading.items}) > 1:
            raise InputError(f"The collection model takes dice of one size, and these are {reading.counted}.")
        return replace(reading, items=(Dice("dice", np.array([die.counts for die in reading.items])),))

    def stan_data(self, data: Dice) -> dict[str, Any]:
        within_stans_integers(int(data.counts.sum(axis=1).max()))
        size, sides = data.counts.shape
        return {"D": size, "K": sides, "counts": data.counts.tolist(), "scale": self._scale}

    def posterior(self, data: Dice) -> SoftmaxPosterior:
        return SoftmaxPosterior(data.counts, self._scale)

    def before_data(self, data: Dice) -> SoftmaxPosterior:
        return SoftmaxPosterior(np.zeros_like(data.counts), self._scale)

    def fair_parameters(self, data: Dice) -> Parameters:
        return {"sigma": 0.0, "theta": np.full(data.counts.shape, 1 / data.counts.shape[1])}

    def log_likelihood(self, data: Dice, parameters: Parameters) -> np.ndarray:
        thetas = np.moveaxis(parameters["theta"], -2, 0)
        each = zip(map(dice.tally_of, data.counts), thetas, strict=True)
        return np.sum([dice.multinomial_log_likelihood(die, {"theta": theta}) for die, theta in each], axis=0)

    def simulate(
        self, rng: np.random.Generator, *, size: int, sides: int | None = None, fair: bool = False
    ) -> tuple[Parameters, Dice]:
        sigma = 0.0 if fair else abs(rng.normal(0, self._scale))
        theta = softmax(rng.normal(0, sigma, (SIMULATED_DICE, sides or dice.USUAL_SIDES)), axis=1)
        return {"sigma": sigma, "theta": theta}, Dice("simulated", rng.multinomial(size, theta))

    @property
    def _scale(self) -> float:
        return positive(self.scale, "--scale")


MODEL = Collection
