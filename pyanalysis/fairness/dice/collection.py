"""Are these dice all fair? One verdict on a collection, and one on each group in it.

All the accusations share one risk. The collection is tested at the whole risk, a group at its dice's part of
it and a die at its own part, and nothing is accused unless what holds it is (Meinshausen 2008).
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import betaln

from pyanalysis.fairness import planned
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.dice.spread import Spread, spread_of
from pyanalysis.fairness.mixture import log_mean, log_sum
from pyanalysis.fairness.rule import Verdict

ALONE = 2 / 3  # of the evidence goes to one die being off, and the rest to all being a little off
LEAN = 1 / 5  # of the rest goes to all of them rolling low, or all high


@dataclass(frozen=True, eq=False)
class Collection:
    name: str
    size: int
    verdict: Verdict
    """`biased` means not all fair, and `fair` that every die is."""
    log_evidence: float
    p_value: float | None
    bar: float
    spread: Spread
    groups: tuple["Collection", ...] = ()

    def to_dict(self) -> dict[str, Any]:
        shown = ("name", "size", "verdict", "log_evidence", "p_value", "bar")
        return {name: getattr(self, name) for name in shown} | {
            "spread": self.spread.mean,
            "spread_interval": self.spread.interval,
            "groups": [group.to_dict() for group in self.groups],
        }


def judge_together(dice: Sequence[Die]) -> tuple[Collection, tuple[Die, ...]]:
    """The collection, and its dice as they stand in it. Groups are the user's, or else the sizes of dice."""
    members = sorted_by(dice, lambda die: die.data.group)
    if not 1 < len(members) < len(dice):
        members = sorted_by(dice, lambda die: f"{die.counts.size:,}-sided")
    whole, judged = _judged("all", dice, len(dice), may_accuse=True)
    if 1 < len(members) < len(dice):
        may_accuse = whole.verdict == "biased"
        parts = [_judged(name, own, len(dice), may_accuse=may_accuse) for name, own in members.items()]
        whole = replace(whole, groups=tuple(group for group, _ in parts))
        judged = {die: new for _, own in parts for die, new in own.items()}
    return whole, tuple(judged[die] for die in dice)


def log_evidence(alone: np.ndarray, uneven: np.ndarray, lean: np.ndarray | None, picked: int = 0) -> Any:
    """The log e-value against all dice being fair. Leading axes broadcast.

    `alone` has each die's log evidence. `uneven` and `lean` are each prior's and each bet's, summed over the
    dice. `picked` is how many dice were left out for their results.
    """
    size = alone.shape[-1]
    together = log_mean(uneven)
    if lean is not None:
        together = np.logaddexp(math.log1p(-LEAN) + together, math.log(LEAN) + log_mean(lean))
    parts = [log_sum(alone) - math.log(size + picked), together - _log_choices(size, picked)]
    return log_sum(np.stack(parts, axis=-1), np.array([ALONE, 1 - ALONE]))


def sorted_by[Key: Hashable](dice: Sequence[Die], key: Callable[[Die], Key]) -> dict[Key, list[Die]]:
    found = defaultdict(list)
    for die in dice:
        found[key(die)].append(die)
    return found


def _judged(
    name: str, dice: Sequence[Die], in_all: int, may_accuse: bool
) -> tuple[Collection, dict[Die, Die]]:
    rule = dice[0].rule
    picked = max(0, rule.picked_from - in_all) if len(dice) == in_all else 0
    bar = 1 / rule.risk if len(dice) == in_all else max(in_all, rule.picked_from) / len(dice) / rule.risk
    # A group that was picked from a larger lot, die by die, has no evidence but its dice's own.
    is_tainted = rule.picked_from > in_all > len(dice)
    evidence = _log_evidence(dice, picked, is_tainted)
    p_value = _p_value(dice, picked, is_tainted) if rule.planned else None
    is_biased = may_accuse and (evidence >= math.log(bar) if p_value is None else p_value <= 1 / bar)

    kinds = sorted_by(dice, lambda die: die.alike)
    spread = spread_of([(np.array([d.counts for d in own]), kind.rule.shares) for kind, own in kinds.items()])
    judged = {die: replace(die, spread=spread) for die in dice}
    if not is_biased and any(die.verdict == "biased" for die in dice):
        # A die that reached this higher bar would have convicted all that holds it.
        among = math.ceil(max(in_all, rule.picked_from) / ALONE)
        judged = {die: replace(new, rule=replace(die.rule, among=among)) for die, new in judged.items()}
    all_fair = all(die.verdict == "fair" for die in judged.values())
    verdict: Verdict = "biased" if is_biased else "fair" if all_fair else "undecided"
    return Collection(name, len(dice), verdict, evidence, p_value, bar, spread), judged


def _log_evidence(dice: Sequence[Die], picked: int, is_tainted: bool) -> float:
    alone = np.array([die.log_evidence for die in dice])
    if np.isinf(alone.max()):
        return math.inf
    if is_tainted:
        return float(log_mean(alone)) + math.log(ALONE)
    leans = [die.alike.lean_factors[die.row] for die in dice if die.alike.lean_factors is not None]
    lean = np.sum(leans, axis=0) if leans else None
    if lean is not None and dice[0].rule.direction:
        return float(log_evidence(alone, lean, None, picked))
    uneven = np.sum([die.alike.uneven_factors[die.row] for die in dice], axis=0)
    return float(log_evidence(alone, uneven, lean, picked))


def _p_value(dice: Sequence[Die], picked: int, is_tainted: bool) -> float:
    p_values = [die.p_value or 0 for die in dice]
    choices = math.exp(min(700, _log_choices(len(dice), picked)))
    together = (
        1.0 if is_tainted else max(planned.ROUNDING, float(planned.combined_p_value(p_values))) * choices
    )
    return min(1.0, (len(dice) + picked) * min(p_values) / ALONE, together / (1 - ALONE))


def _log_choices(size: int, left_out: int) -> float:
    """The log of the number of ways to pick these dice."""
    return -math.log(size + left_out + 1) - float(betaln(size + 1, left_out + 1))
