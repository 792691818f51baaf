"""How many rolls or trials are needed?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, Numbers, chosen_seed, proportion, whole
from pyanalysis.core.results import Description, Table, versions
from pyanalysis.core.words import percent
from pyanalysis.counts import Face, FairShares
from pyanalysis.counts.paytables import PaytableSource
from pyanalysis.fairness import simulate
from pyanalysis.fairness.payouts.claim import claimed
from pyanalysis.fairness.payouts.rule import PayoutRule
from pyanalysis.fairness.plans.scenario import WAYS, Scenario, scenario
from pyanalysis.fairness.plans.spins import spins_scenario
from pyanalysis.fairness.rule import RISK, Claim, Rule
from pyanalysis.fairness.wording import about
from pyanalysis.reference.numerics import Floats
from pyanalysis.report.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture

LEAST_POWER, MOST_POWER = 0.1, 0.99


@dataclass(frozen=True, eq=False, repr=False)
class PlanResult(Result):
    scenario: Scenario
    power: float
    needed: dict[str, int | None]
    """The rolls for each of `WAYS`, or None where no number gives that power."""
    first_verdicts: Floats
    """When each simulated run that looked as it went had its verdict: infinite if not by then."""
    seed: int
    versions: dict[str, str] = field(default_factory=versions)

    @property
    def claim(self) -> Claim:
        return self.scenario.claim

    @property
    def rolls(self) -> int | None:
        """For the way that was asked about."""
        return self.needed["planned" if self.scenario.rule.planned else "looking"]

    def power_curve(self) -> tuple[Floats, Floats]:
        """Rolls, and the share of runs that had the verdict by then, up to the power that was asked for."""
        rolls, runs = np.unique(self.first_verdicts[np.isfinite(self.first_verdicts)], return_counts=True)
        return rolls, np.cumsum(runs) / self.first_verdicts.size

    def describe(self) -> Description:
        rule = self.scenario.rule
        unit = self.scenario.unit
        way = "fixed beforehand" if rule.planned else "looking as you go"
        headline = f"About {_cell(self.rolls)} {unit}, {way}, give {_chance(self.power)} {self.scenario.aim}."
        rows = [[WAYS[name], _cell(rolls)] for name, rolls in self.needed.items()]
        blocks: list[str | Table] = [Table("", ["How you judge", unit.capitalize()], rows)]
        if self.power > 0.5 and (median := simulate.quantile(self.first_verdicts, 0.5)):
            blocks.append(f"Looking as you go, half of the runs are over by about {_cell(median)} {unit}.")
        if isinstance(rule, PayoutRule) and rule.chances is None:
            blocks.append(
                "This is for the slowest such machine to judge, which has no prize but the top "
                "one. A real one "
                "takes fewer spins: give its --paytable."
            )
        blocks.append(
            f"From {self.first_verdicts.size:,} simulated runs with seed {self.seed}, judged as the "
            f"{self.scenario.command} command would judge them."
        )
        return Description(headline, blocks)

    def to_dict(self) -> dict[str, Any]:
        return {
            "rolls": self.rolls,
            "claim": self.claim,
            "power": self.power,
            "needed": self.needed,
            "fair": self.scenario.fair.tolist(),
            "actual": self.scenario.truth.tolist(),
            **self.scenario.rule.settings(),
            "simulations": self.first_verdicts.size,
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        """One row a way of judging."""
        import pandas as pd

        return pd.DataFrame({"rolls": list(self.needed.values())}, index=pd.Index(self.needed, name="way"))

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.fairness.plans.pictures import pictures

        return pictures(self)


def plan(
    *,
    sides: int | None = None,
    fair: Numbers | FairShares | None = None,
    bias: Number | None = None,
    actual: Numbers | None = None,
    power: Number = 0.8,
    tolerance: Number | None = None,
    planned: bool = False,
    face: Face | None = None,
    direction: str | None = None,
    picked_from: int | None = None,
    top_prize: Number | None = None,
    paytable: PaytableSource | None = None,
    risk: Number = RISK,
    simulations: int | None = None,
    seed: int | None = None,
) -> PlanResult:
    """The rolls that expose a bias with chance `power`, or, given no bias, show a fair die to be fair.

    Args:
        sides: Of a die with equal shares. By default, 6.
        fair: A rate such as `20%`, ratios such as `9:3:3:1`, or dice such as `2d6`.
        bias: How much too often one face comes up, as a part of its share: `20%`, or `-20%` for too seldom.
            The face is `face`, or else the highest; for a rate, it is success.
        actual: Instead of `bias`: the true rate, or the true ratios of all the faces.
        top_prize, paytable: Plan for `payout`. Then `fair`, `bias` and `actual` are of the return.
        tolerance, planned, face, direction, picked_from, risk: As the command will be given them.
        simulations: How many runs to simulate. By default, enough for an error of a few percent.
    """
    if bias is not None and actual is not None:
        raise InputError("--bias and --actual each say what is true: give one of them.")
    if top_prize is None and paytable is None:
        asked = scenario(sides, fair, bias, actual, tolerance, planned, face, direction, picked_from, risk)
    elif planned or sides is not None or face is not None:
        raise InputError("--sides, --face and --planned do not apply to a machine's payout.")
    else:
        claim = claimed(None if fair is None else str(fair), top_prize, paytable)
        truth = None if actual is None else str(actual)
        asked = spins_scenario(claim, bias, truth, tolerance, direction, picked_from, risk)
    chance, seed = proportion(power, "--power"), chosen_seed(seed)
    if not LEAST_POWER <= chance <= MOST_POWER:
        raise InputError(
            f"--power must be from {percent(LEAST_POWER)} to {percent(MOST_POWER)}, not {power}."
        )
    if simulations is None:
        # The more faces, the dearer a run is, and the less the runs differ.
        simulations = int(np.clip(12_000 // asked.truth.size, 100, 2_000) * (4 if chance > 0.95 else 1))
    runs = whole(simulations, "--simulations", least=100, most=1_000_000 // asked.truth.size)

    rule, goal = asked.rule, (asked.truth, asked.claim, chance, runs, np.random.default_rng(seed))
    free = replace(rule, planned=False) if isinstance(rule, Rule) else rule
    first = simulate.rolls_until_verdict(free, *goal)
    needed = {
        "looking": simulate.quantile(first, chance),
        "one_look": simulate.rolls_for_one_look(free, *goal),
    }
    if isinstance(rule, Rule):
        needed["planned"] = simulate.rolls_for_one_look(replace(rule, planned=True), *goal)
    result = PlanResult(asked, chance, needed, first, seed)
    if result.rolls is None:
        if planned and asked.claim == "fair" and chance > 0.9:
            advice = (
                f"A planned test accuses up to {percent(rule.risk)} of fair dice, so ask for less --power."
            )
        else:
            advice = (
                f"Ask for less --power, or a larger {'--tolerance' if asked.claim == 'fair' else 'bias'}."
            )
        most = f"{simulate.MOST_ROLLS:.0e}"
        raise InputError(
            f"No number of {asked.unit} up to {most} gives {_chance(chance)} {asked.aim}. {advice}"
        )
    return result


def _cell(rolls: int | None) -> str:
    return "out of reach" if rolls is None else about(rolls, 3)


def _chance(power: float) -> str:
    return f"{'an' if percent(power).startswith(('8', '11', '18')) else 'a'} {percent(power, 3)} chance"
