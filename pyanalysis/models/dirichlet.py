"""θ ~ Dirichlet(α), and rolls ~ categorical(θ)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Numbers, positives
from pyanalysis.counts import Fair, FairShares, Reading, Source, Tally, die_shares, read_dice
from pyanalysis.counts.request import Names
from pyanalysis.models import dice
from pyanalysis.models.declarations import Declarations
from pyanalysis.models.protocol import Model, Parameters
from pyanalysis.reference.dirichlet import DirichletPosterior, draw_dirichlet

_PRIOR = r"(prior)?(alphas?|a|concentration|conc|prior)(prior|0)?"


@dataclass(frozen=True)
class Dirichlet(Model[Tally]):
    name: ClassVar[str] = "dirichlet"

    prior: Numbers = 1
    fair: Fair | None = None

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
        return read_dice(
            source, sides=sides, fair=self._fair, column=column, by=by, layout=layout, sheet=sheet
        )

    def stan_data(self, data: Tally) -> dict[str, Any]:
        return dice.counts_data(data) | {"alpha": self._alpha(len(data.counts))}

    def data_for(self, declared: Declarations, data: Tally) -> dict[str, Any]:
        alpha = self._alpha(len(data.counts))
        priors = {
            variable.name: alpha if variable.size else alpha[0]
            for variable in declared.data
            if variable.is_called(_PRIOR) and (variable.size or np.ptp(alpha) == 0)
        }
        return dice.rolls_or_counts(declared, data) | priors

    def posterior(self, data: Tally) -> DirichletPosterior:
        sides = len(data.counts)
        return DirichletPosterior(data.counts, self._alpha(sides), self._shares(sides))

    def before_data(self, data: Tally) -> DirichletPosterior:
        return self.posterior(dice.tally_of([0] * len(data.counts)))

    def fair_parameters(self, data: Tally) -> Parameters:
        return {"theta": self._shares(len(data.counts))}

    def log_likelihood(self, data: Tally, parameters: Parameters) -> np.ndarray:
        return dice.multinomial_log_likelihood(data, parameters)

    def simulate(
        self, rng: np.random.Generator, *, size: int, sides: int | None = None, fair: bool = False
    ) -> tuple[Parameters, Tally]:
        sides = sides or (len(self._fair.shares) if self._fair else dice.USUAL_SIDES)
        theta = self._shares(sides) if fair else draw_dirichlet(rng, self._alpha(sides))
        return {"theta": theta}, dice.tally_of(rng.multinomial(size, theta))

    @cached_property
    def _fair(self) -> FairShares | None:
        return None if self.fair is None else die_shares(self.fair, None)

    def _alpha(self, sides: int) -> np.ndarray:
        alpha = positives(self.prior, "--prior")
        if len(alpha) not in (1, sides):
            raise InputError(f"--prior needs one value, or one for each of {sides} faces, not {len(alpha)}.")
        return np.full(sides, alpha)

    def _shares(self, sides: int) -> np.ndarray:
        return np.full(sides, die_shares(self._fair, sides).shares if self._fair else 1 / sides)


MODEL = Dirichlet
