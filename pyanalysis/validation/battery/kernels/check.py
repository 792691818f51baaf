"""One kernel on one target: rounds of fresh chains, until the answer is known."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyanalysis.core.verdicts import Verdict, verdict_of
from pyanalysis.core.words import counted
from pyanalysis.targets.density import Target
from pyanalysis.validation.battery.kernels.changes import BELOW, Changes
from pyanalysis.validation.battery.kernels.evidence import Evidence
from pyanalysis.validation.battery.kernels.quantities import COORDINATES, LOG_DENSITY
from pyanalysis.validation.battery.kernels.walker import Impossible, Kernel, Walker

CHAINS, STEPS = 20_000, 5
MOST_ROUNDS = 8
WILD_SHARE = 0.05
"""Of the budget, for single impossible points. The rest is for the bets."""
COARSEST_RESOLUTION, HOPELESS_RESOLUTION = 0.5, 10
MORE_STEPS, MOST_STEPS = 4, 80
"""A slow kernel's next round has so many times the steps, up to this number."""
FAR_ENOUGH = 0.7
"""In sd. Once the log density moves this far, more chains tell more than more steps."""
NEAR_THE_BAR = 20
STILL = 1e-5
"""In sd. Rounding to single precision moves a point by less."""
REORDERS = "the kernel changes the order of the rows, which hides errors: return each row where it was given"


@dataclass(frozen=True, eq=False)
class KernelCheck:
    findings: tuple[str, ...]
    doubts: tuple[str, ...]
    chains: int
    steps: int
    """In the last round."""
    moved: float = np.nan
    """The root mean square change of a coordinate over those steps, in sd."""
    evidence: Evidence | None = None
    """None if one point settled it."""

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    def to_dict(self) -> dict[str, Any]:
        own = ("verdict", "findings", "doubts", "chains", "steps", "moved")
        theirs = {"resolution": "resolution", "least_shift": "least_shift", "log_evidence": "log_wealth"}
        figures = {key: getattr(self.evidence, name, np.nan) for key, name in theirs.items()}
        return {key: getattr(self, key) for key in own} | figures


def log_bar(budget: float) -> float:
    return float(-np.log((1 - WILD_SHARE) * budget))


def ignores_rng(kernel: Kernel, target: Target, seed: np.random.SeedSequence, chains: int) -> bool:
    with suppress(Impossible):  # the check itself will say so
        return Walker(kernel, target, seed, rarest=0).repeats_itself(chains)
    return False


def as_deterministic(check: KernelCheck) -> KernelCheck:
    """With a fixed seed, a kernel is one fixed map. That is mostly shown wrong, and must never pass."""
    news = "the kernel takes the same step whatever `rng` gives, as with a fixed seed"
    findings = tuple(f"{finding} ({news})" for finding in check.findings)
    return replace(check, findings=findings, doubts=() if findings else (news,))


def check_kernel(
    kernel: Kernel, target: Target, seed: np.random.SeedSequence, budget: float, chains: int, steps: int
) -> KernelCheck:
    """`budget` bounds the chance of failing a right kernel. Each round is planned from earlier ones alone."""
    # Starts are looked at as well as ends. Later calls come only after the bets have already won.
    walker = Walker(kernel, target, seed, WILD_SHARE * budget / (2 * MOST_ROUNDS * chains))
    total: Changes | None = None
    try:
        for rounds in range(1, MOST_ROUNDS + 1):
            last = walker.walk(chains, steps)
            total = total + last if total else last
            evidence = Evidence(walker.quantities, total, log_bar(budget))
            if evidence.log_wealth >= evidence.log_bar or rounds == MOST_ROUNDS:
                break
            is_coarse = COARSEST_RESOLUTION < evidence.resolution < HOPELESS_RESOLUTION
            if is_coarse and last.moved[LOG_DENSITY] < FAR_ENOUGH and steps * MORE_STEPS <= MOST_STEPS:
                steps *= MORE_STEPS
            elif evidence.log_wealth <= 0:  # we play on only while the bets are ahead
                break
        is_proved = evidence.log_wealth >= evidence.log_bar and _stands(walker, evidence, chains, steps)
    except Impossible as proof:
        return KernelCheck((str(proof),), (), rounds * chains, steps)
    moved = float(np.sqrt(np.mean(last.moved[COORDINATES] ** 2)))
    if is_proved:
        return KernelCheck((evidence.finding(),), (), evidence.changes.chains, steps, moved, evidence)
    doubts = (REORDERS,) if walker.reorders_rows else tuple(_doubts(evidence, moved, steps))
    return KernelCheck((), doubts, evidence.changes.chains, steps, moved, evidence)


def _stands(walker: Walker, evidence: Evidence, chains: int, steps: int) -> bool:
    """Rows that share their random numbers err together, though each alone may be right."""
    side = np.sign(evidence.changes.sums[evidence.plainest])
    return walker.rows_are_independent(chains) or walker.separate_calls_agree(evidence.plainest, side, steps)


def _doubts(evidence: Evidence, moved: float, steps: int) -> Iterator[str]:
    still = np.array(evidence.quantities.names[COORDINATES])[evidence.changes.moved[COORDINATES] < STILL]
    distance = f"{moved if moved > STILL else 0:.2g} sd in {counted(steps, 'step')}"
    if evidence.log_wealth >= evidence.log_bar:
        yield (
            f"{evidence.finding()}, but the rows of one call share random numbers, so that may be chance: "
            "draw each row's own proposal, uniform and choice of move"
        )
    elif evidence.log_wealth >= evidence.log_bar - np.log(NEAR_THE_BAR):
        yield f"{evidence.finding()}, unless chance explains it: try more --chains"
    elif not evidence.resolution <= COARSEST_RESOLUTION:
        if evidence.changes.moved[LOG_DENSITY] >= FAR_ENOUGH:
            yield f"{counted(evidence.changes.chains, 'chain')} are too few for an error to show"
        elif moved >= FAR_ENOUGH:
            yield f"the kernel moves {distance}, but hardly changes the log density"
        else:
            yield f"the kernel hardly moves ({distance}), so an error could not show"
    elif not evidence.changes.sums[:, BELOW].any():
        yield REORDERS
    elif still.size:
        others = f", nor {counted(still.size - 1, 'other coordinate')}" * (still.size > 1)
        yield f"the kernel never moved {still[0]}{others}: if it picks which to move at random, raise --steps"
