"""The result of `sbc`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.backends.stan.sampling import stan_seed
from pyanalysis.core.options import whole
from pyanalysis.core.results import Description, versions
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET, POWER, Verdict, worst
from pyanalysis.draws.rounding import Floats
from pyanalysis.report.result import Result
from pyanalysis.validation.calibration import wording
from pyanalysis.validation.calibration.bayes_factors import BayesFactorCheck, Trial
from pyanalysis.validation.calibration.campaign import simulated
from pyanalysis.validation.calibration.fitting import SAMPLER, Recipe
from pyanalysis.validation.calibration.judge import RankCheck
from pyanalysis.validation.calibration.outcomes import FATES, NO_RANK, Outcomes
from pyanalysis.validation.calibration.ranks import DRAWS, Integers
from pyanalysis.validation.calibration.subjects import Subject
from pyanalysis.validation.wording import LOG_LIKELIHOOD

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture

BAYES_FACTOR_SHARE = 0.1
"""Of the budget."""


def judged(
    names: tuple[str, ...], outcomes: Outcomes, trials: list[Trial], budget: float = BUDGET
) -> tuple[RankCheck, BayesFactorCheck | None]:
    """The checks of one run, under one budget."""
    factors = BayesFactorCheck.of(trials, budget * BAYES_FACTOR_SHARE) if trials else None
    ranks = outcomes.ranks[outcomes.ranks[:, 0] != NO_RANK]
    left = budget - (factors.budget if factors else 0)
    lost, unmixed = len(outcomes) - len(ranks), len(outcomes.numbers("unmixed"))
    return RankCheck.of(names, ranks, left, lost=lost, unmixed=unmixed), factors


@dataclass(frozen=True, repr=False, eq=False)
class Calibration(Result):
    subject: Subject
    recipe: Recipe
    outcomes: Outcomes
    check: RankCheck
    bayes_factors: BayesFactorCheck | None
    asked_for: int
    """More than `simulations` if the run gave up."""
    versions: dict[str, str]

    @classmethod
    def of(
        cls, subject: Subject, recipe: Recipe, outcomes: Outcomes, trials: list[Trial], *, asked_for: int
    ) -> Calibration:
        used = versions("cmdstanpy") | {"cmdstan": recipe.cmdstan_version}
        return cls(subject, recipe, outcomes, *judged(recipe.quantities, outcomes, trials), asked_for, used)

    @property
    def verdict(self) -> Verdict:
        return worst(part.verdict for part in self._parts)

    @property
    def findings(self) -> list[str]:
        return [finding for part in self._parts for finding in part.findings]

    @property
    def doubts(self) -> list[str]:
        return [doubt for part in self._parts for doubt in part.doubts]

    @property
    def seed(self) -> int:
        return self.recipe.seed

    @property
    def simulations(self) -> int:
        return len(self.outcomes)

    @property
    def ranks(self) -> dict[str, Integers]:
        """By quantity, one for each simulation in order: 0 to 99, or −1 where the fit was lost."""
        return dict(zip(self.recipe.quantities, self.outcomes.ranks.T.astype(np.int64), strict=True))

    @property
    def has_log_likelihood(self) -> bool:
        return LOG_LIKELIHOOD in self.recipe.quantities

    def simulation(self, number: int) -> tuple[dict[str, Floats], dict[str, Any]]:
        """The true values and data of a simulation again. They count from 1."""
        again = simulated(self.subject, self.seed, whole(number, "The simulation", most=self.simulations))
        return again.parameters, again.data

    def describe(self) -> Description:
        return wording.describe(self)

    def to_dict(self) -> dict[str, Any]:
        check, recipe = self.check, self.recipe
        return {
            "verdict": self.verdict,
            "model": self.subject.name,
            "findings": self.findings,
            "doubts": self.doubts,
            "false_alarm_rate": BUDGET,
            "power": POWER,
            "rules_out": {"shift": check.least_shift, "width": check.least_width_error},
            "simulations": self.simulations,
            "fits": {fate: len(self.outcomes.numbers(fate)) for fate in FATES}
            | {"lost": check.lost, "divergent": len(self.outcomes.divergent)},
            "has_log_likelihood": self.has_log_likelihood,
            "quantities": {quantity.name: quantity.to_dict() for quantity in check.quantities},
            "bayes_factors": self.bayes_factors and self.bayes_factors.to_dict(),
            "troubled": [self._trouble(number) for number in self.outcomes.troubled],
            "settings": asdict(recipe.settings) | {"samples": recipe.samples, "ranked_draws": DRAWS},
            "seed": self.seed,
            "versions": self.versions,
            "ranks": {
                name: [None if rank == NO_RANK else rank for rank in ranks.tolist()]
                for name, ranks in self.ranks.items()
            },
        }

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame.from_dict({q.name: q.to_dict() for q in self.check.quantities}, orient="index")

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.validation.calibration.pictures import pictures

        return pictures(self)

    @property
    def _parts(self) -> list[RankCheck | BayesFactorCheck]:
        return [self.check, self.bayes_factors] if self.bayes_factors else [self.check]

    def _trouble(self, number: int) -> dict[str, Any]:
        outcomes, row = self.outcomes, number - 1
        return {
            "simulation": number,
            "fate": outcomes.fates[row],
            "reason": outcomes.reasons.get(number),
            "divergences": int(outcomes.divergences[row]),
            "thin": int(outcomes.thin[row]),
            "stan_seed": stan_seed(stream(self.seed, number, SAMPLER)),
        }
