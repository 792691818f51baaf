"""Is the program the simulator's model?"""

import math

from pyanalysis.core.words import counted, rounded_up
from pyanalysis.validation.review.check import Check, evidence_chart
from pyanalysis.validation.walks.judge import Walks


def check_simulator(walks: Walks) -> Check:
    series = {"Posterior": walks.posterior} | (
        {"Prior alone": walks.prior} if walks.prior and walks.prior.count else {}
    )
    summary = f"{counted(walks.posterior.count, 'simulation')} were walked on the posterior"
    summary += (
        f", but not on the prior alone, since {walks.no_prior}"
        if walks.no_prior
        else f", and {walks.prior.count if walks.prior else 0:,} on the prior alone"
    )
    findings, doubts = walks.findings, walks.doubts
    if not (findings or doubts) and math.isfinite(shift := max(it.least_shift for it in series.values())):
        summary += (
            f", enough to show a parameter that is off by about {rounded_up(shift):g} of its sd along a walk"
        )
    chart = evidence_chart(
        "Is the program the simulator's model?", "Simulations", {k: it.bets for k, it in series.items()}
    )
    return Check.of(findings, doubts, summary, [chart])
