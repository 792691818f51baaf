"""The evidence as the rolls came in, for plots."""

from dataclasses import dataclass

import numpy as np

from pyanalysis.fairness.rule import Rule
from pyanalysis.reference.numerics import Floats

MOST_POINTS = 300


@dataclass(frozen=True, eq=False)
class History:
    """It starts at no rolls and ends at all of them. Evidence at or above log(`bar`) accuses."""

    rolls: np.ndarray
    log_evidence: Floats
    bar: float


def history_of_rolls(rule: Rule, sequence: np.ndarray) -> History:
    """From single rolls, as positions in the rule's shares."""
    pieces = np.split(sequence, _thinned(sequence.size)[:-1])
    return history_of_batches(rule, np.array([np.bincount(p, minlength=rule.shares.size) for p in pieces]))


def history_of_batches(rule: Rule, batches: np.ndarray) -> History:
    """From counts, with one row a batch of rolls."""
    so_far = np.cumsum(np.vstack([np.zeros(rule.shares.size, dtype=np.int64), batches]), axis=0)
    _, distinct = np.unique(so_far.sum(axis=1), return_index=True)
    shown = so_far[distinct[_thinned(distinct.size - 1)]]
    return History(shown.sum(axis=1), rule.log_evidence(shown), rule.bar)


def _thinned(last: int) -> np.ndarray:
    return np.linspace(0, last, min(last, MOST_POINTS) + 1).round().astype(int)
