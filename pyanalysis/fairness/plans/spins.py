"""A plan for a machine's payout."""

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, number
from pyanalysis.core.words import percent
from pyanalysis.fairness import options
from pyanalysis.fairness.payouts.claim import Claimed, chosen_return
from pyanalysis.fairness.payouts.rule import PayoutRule
from pyanalysis.fairness.plans.scenario import Scenario


def spins_scenario(
    claim: Claimed,
    bias: Number | None,
    actual: Number | None,
    tolerance: Number | None,
    direction: str | None,
    picked_from: int | None,
    risk: Number,
) -> Scenario:
    """Without the prizes' chances, it is for the slowest machine to judge: one with only a top prize."""
    assert claim.top_prize
    if claim.paytable and claim.paytable.chances is not None:
        prizes, chances, which = claim.paytable.prizes, claim.paytable.chances, "this paytable"
    else:
        prizes, chances = (
            np.array([0, claim.top_prize]),
            options.rate_shares(claim.fair / claim.top_prize)[::-1],
        )
        which = f"a top prize of {claim.top_prize:,g}"
    rule = PayoutRule(
        prizes,
        claim.fair,
        claim.top_prize,
        chances if claim.paytable else None,
        options.chosen_tolerance(tolerance),
        options.chosen_direction(direction),
        options.chosen_picked_from(picked_from),
        options.chosen_risk(risk),
    )
    machine = f"a {percent(claim.fair, 4)} machine with {which}"
    if bias is None and actual is None:
        if rule.tolerance is None:
            raise InputError(
                "Give the bias to detect, with --bias or --actual, or a --tolerance to show fair."
            )
        aim = f"of showing that {machine} is fair to within {percent(rule.tolerance, 4)}"
        return Scenario(rule, chances, chances, "fair", aim)
    scale = (
        1 + number(bias or 0, "--bias") if actual is None else chosen_return(actual, "--actual") / claim.fair
    )
    if scale == 1 or rule.direction == ("low" if scale > 1 else "high"):
        raise InputError("That is no bias, or none that --direction would accuse.")
    # Every prize but the smallest comes more or less often.
    moved = (scale * claim.fair - prizes[0]) / (claim.fair - prizes[0]) * chances[1:]
    if moved.min() < 0 or moved.sum() > 1:
        raise InputError(
            f"These prizes cannot make a return of {scale * claim.fair:.0%}. Write --bias as -15%."
        )
    aim = f"of exposing {machine} that really pays {percent(scale * claim.fair, 4)}"
    return Scenario(rule, chances, np.append(1 - moved.sum(), moved), "biased", aim)
