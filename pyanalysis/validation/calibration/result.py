"""The result of `sbc`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.backends.settings import Settings
from pyanalysis.core.options import whole
from pyanalysis.core.results import Description
from pyanalysis.core.seeds import integer_seed, stream
from pyanalysis.core.verdicts import BUDGET, POWER, Verdict, verdict_of
from pyanalysis.draws.rounding import Floats
from pyanalysis.report.result import Result
from pyanalysis.stats.ranks import DRAWS, Integers
from pyanalysis.validation.calibration import wording
from pyanalysis.validation.calibration.bayes_factors import BayesFactorCheck, Trial
from pyanalysis.validation.calibration.blame import Blame
from pyanalysis.validation.calibration.blindness import Sight
from pyanalysis.validation.calibration.fitting import Ranker
from pyanalysis.validation.calibration.judge import RankCheck
from pyanalysis.validation.calibration.outcomes import FATES, NO_RANK, Outcomes
from pyanalysis.validation.calibration.subjects import SAMPLER, Subject
from pyanalysis.validation.calibration.tolerance import ToleranceCheck
from pyanalysis.validation.wording import LOG_LIKELIHOOD

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture

BAYES_FACTOR_SHARE = 0.1
"""Of the budget."""


def judged(
    names: tuple[str, ...], outcomes: Outcomes, trials: list[Trial], tolerance: float | None = None
) -> tuple[RankCheck, BayesFactorCheck | None]:
    """The checks of one run, under one budget."""
    factors = BayesFactorCheck.of(trials, BUDGET * BAYES_FACTOR_SHARE) if trials else None
    varying = ~outcomes.constant
    ranks = outcomes.ranks[outcomes.ranks[:, 0] != NO_RANK][:, varying]
    left = BUDGET - (factors.budget if factors else 0)
    lost, unmixed = len(outcomes) - len(ranks), len(outcomes.numbers("unmixed"))
    check = RankCheck.of if tolerance is None else partial(ToleranceCheck.of, tolerance=tolerance)
    return check(list(compress(names, varying)), ranks, left, lost=lost, unmixed=unmixed), factors


@dataclass(frozen=True, repr=False, eq=False)
class Calibration(Result):
    subject: Subject
    ranker: Ranker
    settings: Settings
    outcomes: Outcomes
    check: RankCheck
    bayes_factors: BayesFactorCheck | None
    sight: Sight
    tolerance: float | None
    asked_for: int
    """More than `simulations` if the run gave up."""
    blame: Blame | None = None

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    @property
    def findings(self) -> list[str]:
        excused = self.check if self.sight.partial_use(self.check) else None
        return [finding for part in self._parts if part is not excused for finding in part.findings]

    @property
    def doubts(self) -> list[str]:
        doubts = [doubt for part in self._parts for doubt in part.doubts]
        if partial_use := self.sight.partial_use(self.check):
            return [partial_use, *doubts]
        if doubts or self.findings:
            return doubts
        return self.sight.doubts(self.check, self.tolerance)

    @property
    def seed(self) -> int:
        return self.ranker.seed

    @property
    def versions(self) -> dict[str, str]:
        return dict(self.ranker.profile.versions)

    @property
    def constants(self) -> list[str]:
        """The quantities that were the same in every simulation and draw. They are not tested."""
        return list(compress(self.ranker.quantities.names, self.outcomes.constant))

    @property
    def simulations(self) -> int:
        return len(self.outcomes)

    @property
    def ranks(self) -> dict[str, Integers]:
        """By quantity, one for each simulation in order: 0 to 99, or −1 where the fit was lost."""
        return dict(zip(self.ranker.quantities.names, self.outcomes.ranks.T.astype(np.int64), strict=True))

    @property
    def has_log_likelihood(self) -> bool:
        return LOG_LIKELIHOOD in self.ranker.quantities.names

    def simulation(self, number: int) -> tuple[dict[str, Floats], dict[str, Any]]:
        """The true values and data of a simulation again. They count from 1."""
        again = self.subject.simulation(self.seed, whole(number, "The simulation", most=self.simulations))
        return again.parameters, again.plain_data

    def describe(self) -> Description:
        return wording.describe(self)

    def to_dict(self) -> dict[str, Any]:
        check, ranker = self.check, self.ranker
        return {
            "verdict": self.verdict,
            "model": self.subject.name,
            "findings": self.findings,
            "doubts": self.doubts,
            "at_fault": self.blame and self.blame.at_fault,
            "false_alarm_rate": BUDGET,
            "power": POWER,
            "tolerance": self.tolerance,
            "rules_out": (
                dict.fromkeys(("shift", "width"), check.at_most)
                if isinstance(check, ToleranceCheck)
                else {"shift": check.least_shift, "width": check.least_width_error}
            ),
            "simulations": self.simulations,
            "fits": {fate: len(self.outcomes.numbers(fate)) for fate in FATES}
            | {"lost": check.lost, "divergent": len(self.outcomes.divergent)},
            "has_log_likelihood": self.has_log_likelihood,
            "quantities": check.rows(),
            "constants": self.constants,
            "bayes_factors": self.bayes_factors and self.bayes_factors.to_dict(),
            "troubled": [self._trouble(number) for number in self.outcomes.troubled],
            "settings": asdict(self.settings) | {"samples": ranker.samples, "ranked_draws": DRAWS},
            "seed": self.seed,
            "versions": self.versions,
            "ranks": {
                name: [None if rank == NO_RANK else rank for rank in ranks.tolist()]
                for name, ranks in self.ranks.items()
            },
        }

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame.from_dict(self.check.rows(), orient="index")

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
            "stan_seed": integer_seed(stream(self.seed, number, SAMPLER))
            if "cmdstan" in self.versions
            else None,
        }
