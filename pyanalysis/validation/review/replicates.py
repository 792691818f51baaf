"""Is each replicate drawn from the likelihood?"""

from collections.abc import Mapping, Sequence

import numpy as np

from pyanalysis.backends.stan.source.flow import Variable, names
from pyanalysis.backends.stan.source.replicates import is_direct
from pyanalysis.core.verdicts import worst
from pyanalysis.core.words import listed
from pyanalysis.draws import Draws
from pyanalysis.validation.parts import NO_OUTCOME, Parts
from pyanalysis.validation.review.check import Check, skipped
from pyanalysis.validation.review.data import LeftOut
from pyanalysis.validation.review.pair import Pair


def check_replicates(
    parts: Parts,
    draws: Draws,
    replicates: Mapping[Variable, Variable],
    left_out: LeftOut,
    doubts: Sequence[str],
    *,
    most: int,
    risk: float,
    rng: np.random.Generator,
) -> Check:
    if not replicates:
        return skipped(_why_none(parts))
    checks = [
        Pair(parts, outcome, replicates, left_out).check(draws, doubts, most, risk / len(replicates), rng)
        for outcome in sorted(replicates, key=lambda it: (it.line, it.name))
    ]
    verdicts = [check.verdict for check in checks if check.verdict != "skipped"]
    verdict = worst(verdicts) if verdicts else "skipped"
    findings = [finding for check in checks if check.verdict == verdict for finding in check.findings]
    return Check(
        verdict,
        findings,
        "; ".join(it.summary for it in checks),
        [chart for it in checks for chart in it.charts],
    )


def _why_none(parts: Parts) -> str:
    split = parts.split
    if not split.outcomes:
        return NO_OUTCOME
    outcome = names(split.outcomes)[0]
    which = outcome if len(split.outcomes | split.perhaps_outcomes) == 1 else "OUTCOME"
    drawn = [it.name for it in split.outline.of_block("generated quantities") if it.assigned.is_random]
    if not any(is_direct(split, it) for it in split.outcomes) and drawn:
        return (
            f"the likelihood is of a function of {listed(names(split.outcomes))}, so a replicate's scale "
            "is unknown. "
            f"If one is on the scale of {outcome}, say --replicate {outcome}=NAME"
        )
    if drawn:
        return (
            "no generated quantity is certainly a replicate. If "
            f"{'one of ' * (len(drawn) > 1)}{listed(drawn)} is, say --replicate {which}=NAME"
        )
    return f"the program has no replicate. Draw {outcome}_rep with an `_rng` in `generated quantities`"
