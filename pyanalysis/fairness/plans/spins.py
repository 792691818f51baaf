"""A plan for a machine's payout."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, number
from pyanalysis.core.words import percent
from pyanalysis.fairness import options
from pyanalysis.fairness.payouts.claim import Claimed, chosen_return
from pyanalysis.fairness.payouts.rule import PayoutRule
from pyanalysis.fairness.plans.scenario import Scenario
from pyanalysis.reference.numerics import Floats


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
                "Say what to plan for: --actual 80% to expose a machine that really pays that, or "
                "--tolerance 10% to show one fair."
            )
        aim = f"of showing that {machine} is fair to within {percent(rule.tolerance, 4)}"
        return Scenario(rule, chances, chances, "fair", aim)
    scale = (
        1 + number(bias or 0, "--bias") if actual is None else chosen_return(actual, "--actual") / claim.fair
    )
    if scale == 1 or rule.direction == ("low" if scale > 1 else "high"):
        raise InputError("That is no bias, or none that --direction would accuse.")
    if not prizes[chances > 0].min() < scale * claim.fair < prizes[chances > 0].max():
        raise InputError(
            f"These prizes cannot make a return of {scale * claim.fair:.0%}. Write --bias as -15%."
        )
    aim = f"of exposing {machine} that really pays {percent(scale * claim.fair, 4)}"
    aim += ", rigged in the way that is hardest to see" * (prizes.size > 2)
    return Scenario(rule, chances, _best_hidden(prizes, chances, scale * claim.fair), "biased", aim)


def _best_hidden(prizes: Floats, chances: Floats, paid: float) -> Floats:
    """Of all chances with this return, the nearest to the paytable's in Kullback-Leibler divergence.

    They are an exponential tilt, which changes the large, rare prizes most.
    """

    def tilted(log_slope: float) -> Floats:
        with np.errstate(divide="ignore"):
            return softmax(np.log(chances) + sign * np.exp(log_slope) * prizes)

    sign = np.sign(paid - prizes @ chances)
    return tilted(brentq(lambda log_slope: prizes @ tilted(log_slope) - paid, -100, 100))
