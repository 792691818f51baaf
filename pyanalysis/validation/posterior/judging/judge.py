"""From the tests to a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pyanalysis.core.verdicts import Verdict, verdict_of
from pyanalysis.core.words import percent, rounded_up
from pyanalysis.draws import Draws
from pyanalysis.validation.posterior.judging.findings import finding
from pyanalysis.validation.posterior.judging.quantity import QuantityCheck
from pyanalysis.validation.posterior.judging.running_totals import RunningTotals
from pyanalysis.validation.posterior.scoring.dependence import Pair

LEAST_ESS = 400
MOST_DIVERGENT = 0.001
COARSEST_RESOLUTION = 0.5


@dataclass(frozen=True, eq=False)
class PosteriorCheck:
    findings: tuple[str, ...]
    """What is shown to be wrong."""
    doubts: tuple[str, ...]
    """What stands in the way of a pass."""
    draws: int
    divergences: int | None
    """None if the draws do not say."""
    parameters: tuple[QuantityCheck, ...] = ()
    derived: tuple[QuantityCheck, ...] = ()
    dependence: tuple[QuantityCheck, ...] = ()
    preview: Draws | None = field(default=None, repr=False)
    """Some of the draws of each quantity, with their divergences, for pictures."""

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    @property
    def quantities(self) -> tuple[QuantityCheck, ...]:
        return self.parameters + self.derived

    @property
    def tested(self) -> tuple[QuantityCheck, ...]:
        return self.quantities + self.dependence

    @cached_property
    def suspects(self) -> list[QuantityCheck]:
        """Those that name the culprit come first, and among them the plainest errors."""
        pairs = [it for it in self.dependence if isinstance(it.joint, Pair)]
        wholes = [it for it in self.dependence if it not in pairs]
        groups = [
            [it for it in group if it.is_suspect] for group in (self.parameters, self.derived, pairs, wholes)
        ]
        return [it for group in groups for it in sorted(group, key=lambda it: -it.excess.max())]

    @cached_property
    def resolution(self) -> float:
        return max((it.resolution for it in self.parameters), default=np.inf)

    @property
    def finest_resolution(self) -> float:
        return max(it.finest_resolution for it in self.parameters)

    @cached_property
    def largest_unseen(self) -> tuple[float, float]:
        """The most probability that a parameter's tail, and any range of it, could hold and be missed."""
        tail, anywhere = np.max([it.largest_unseen for it in self.parameters] or [(1, 1)], axis=0)
        return float(tail), float(anywhere)

    @property
    def diverges(self) -> bool:
        return (self.divergences or 0) > MOST_DIVERGENT * self.draws

    @property
    def ess(self) -> float:
        return min((float(quantity.ess.min()) for quantity in self.tested), default=np.nan)

    @property
    def rhat(self) -> float:
        return float(np.max([quantity.rhat for quantity in self.tested] or np.nan))

    def to_dict(self) -> dict[str, Any]:
        fields = ("verdict", "findings", "doubts", "resolution", "draws", "ess", "rhat", "divergences")
        return {key: getattr(self, key) for key in fields} | {
            "largest_unseen": dict(zip(("tail", "anywhere"), self.largest_unseen, strict=True)),
            "quantities": {it.name: it.to_dict() for it in self.quantities},
            "dependence": {it.name: it.to_dict() for it in self.dependence},
        }


def findings(check: PosteriorCheck) -> list[str]:
    proved = [it for it in check.suspects if it.proved]
    # A wrong margin spoils any dependence, and one wrong dependence shows in several ways.
    joint = [] if any(it.proved for it in check.parameters) else [it for it in proved if it.joint][:1]
    return [finding(it) for it in proved if not it.joint or it in joint]


def doubts(check: PosteriorCheck, running: RunningTotals, wanted: float | None) -> Iterator[str]:
    if not check.findings:  # a run that fails stops early, so too few draws are no news
        yield from _too_few(check, wanted or COARSEST_RESOLUTION)
    if high := [it for it in check.tested if not it.rhat <= _highest_rhat(it, running.chains)]:
        worst = max(high, key=lambda it: (not it.joint, it.rhat))
        if np.isnan(worst.rhat):
            yield f"{worst.name} varies too little for R-hat to say whether the chains agree"
        else:
            yield f"R-hat is {worst.rhat:.3f} for {worst.name}: the chains disagree"
    if check.diverges:
        yield f"{check.divergences:,} of {check.draws:,} draws diverged, which is more than 1 in 1,000"
    if running.pile:
        yield running.pile
    for name in running.scorer.too_coarse[:1]:
        yield f"the draws have too few digits to show the spread of {name}: save more"
    if check.suspects and not check.findings:
        yield f"{finding(check.suspects[0])}, unless slow mixing or chance explains it"
    elif not check.findings and (
        unsure := [it for it in check.tested if it.largest_error > it.tolerance > 0]
    ):
        worst = max(unsure, key=lambda it: it.largest_error)
        size = percent(rounded_up(worst.largest_error))
        yield f"the error in {worst.name} may be up to {size}, which is over the tolerance"


def _too_few(check: PosteriorCheck, wanted: float) -> Iterator[str]:
    if not check.ess >= LEAST_ESS:
        yield f"the ESS is {check.ess:,.0f}, and a pass needs {LEAST_ESS}"
    elif not check.resolution <= wanted:
        if check.finest_resolution > wanted:
            draws, reached = "the reference's draws", check.finest_resolution
        else:
            draws, reached = f"{check.draws:,} draws", check.resolution
        size = percent(reached) if reached < 1 else "over 100%"
        yield f"{draws} allow a resolution of {size}, and a pass needs {percent(wanted)}"


def _highest_rhat(quantity: QuantityCheck, chains: int) -> float:
    """1.01, or up to 1.05 where the ESS is so small that correct chains often pass 1.01 by chance."""
    halves = 2 * chains
    batch_ess = quantity.ess.min() / quantity.ours.totals.batches
    return float(np.clip(1 + (halves + 8 * np.sqrt(halves)) / (2 * batch_ess), 1.01, 1.05))
