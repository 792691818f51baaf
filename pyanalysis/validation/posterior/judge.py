"""From the ledger to a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyanalysis.core.verdicts import Verdict, verdict_of
from pyanalysis.core.words import percent
from pyanalysis.draws import Draws
from pyanalysis.stats.diagnostics import MOST_DIVERGENT
from pyanalysis.validation.posterior.ledger import Ledger
from pyanalysis.validation.posterior.quantity import QuantityCheck
from pyanalysis.validation.posterior.scores import LOCATION

LEAST_ESS = 400
COARSEST_RESOLUTION = 0.5


@dataclass(frozen=True, eq=False)
class PosteriorCheck:
    findings: tuple[str, ...]
    """What is provably wrong."""
    doubts: tuple[str, ...]
    """What stands in the way of a pass."""
    draws: int
    divergences: int
    quantities: tuple[QuantityCheck, ...] = ()
    resolution: float = np.inf
    preview: Draws | None = field(default=None, repr=False)
    """Some of the draws of each quantity, with their divergences, for pictures."""

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    @property
    def diverges(self) -> bool:
        return self.divergences > MOST_DIVERGENT * self.draws

    @property
    def ess(self) -> float:
        return min((float(quantity.ess[LOCATION]) for quantity in self.quantities), default=np.nan)

    @property
    def rhat(self) -> float:
        return float(np.max([quantity.rhat for quantity in self.quantities] or np.nan))

    def to_dict(self) -> dict[str, Any]:
        fields = ("verdict", "findings", "doubts", "resolution", "draws", "ess", "rhat", "divergences")
        quantities = {quantity.name: quantity.to_dict() for quantity in self.quantities}
        return {key: getattr(self, key) for key in fields} | {"quantities": quantities}


def findings(quantities: Sequence[QuantityCheck], parameters: Sequence[str]) -> list[str]:
    """Parameters before derived quantities, and the plainest errors first."""
    ranked = sorted(quantities, key=lambda q: (q.name not in parameters, -np.abs(q.t).max()))
    return [finding for quantity in ranked if (finding := quantity.finding)]


def doubts(ledger: Ledger, check: PosteriorCheck, wanted: float | None) -> Iterator[str]:
    if not check.findings:  # a run that fails stops early, so too few draws are no news
        yield from _too_few(check, wanted or COARSEST_RESOLUTION)
    if high := [q for q in check.quantities if not q.rhat <= _highest_rhat(ledger, q)]:
        worst = max(high, key=lambda quantity: quantity.rhat)
        yield f"R-hat is {worst.rhat:.3f} for {worst.name}: the chains disagree"
    if check.diverges:
        yield f"{check.divergences:,} of {check.draws:,} draws diverged, which is more than 1 in 1,000"
    for name, value in sorted(ledger.strays.items()):
        yield f"{name} has a draw of {value:.6g}, far outside all the reference's draws"
    if ledger.too_coarse:
        yield f"the draws have too few digits to show the spread of {ledger.too_coarse[0]}: save more"


def _too_few(check: PosteriorCheck, wanted: float) -> Iterator[str]:
    if not check.ess >= LEAST_ESS:
        yield f"the ESS is {check.ess:,.0f}, and a pass needs {LEAST_ESS}"
    elif not check.resolution <= wanted:
        reached = percent(check.resolution) if check.resolution < 1 else "over 100%"
        yield f"{check.draws:,} draws allow a resolution of {reached}, and a pass needs {percent(wanted)}"


def _highest_rhat(ledger: Ledger, quantity: QuantityCheck) -> float:
    """1.01, or up to 1.05 where the ESS is so small that correct chains often pass 1.01 by chance."""
    halves = 2 * ledger.chains
    batch_ess = quantity.ess.min() / ledger.totals[quantity.name].batches
    return float(np.clip(1 + (halves + 8 * np.sqrt(halves)) / (2 * batch_ess), 1.01, 1.05))
