"""The three verdicts, and the error rates behind them."""

from collections.abc import Iterable, Sequence
from typing import Literal, Protocol

type Verdict = Literal["pass", "fail", "inconclusive"]

BUDGET = 0.001
"""The chance that a whole run fails a correct sampler, however much it tests."""
POWER = 0.95
"""The chance of catching an error of the size that a pass rules out."""


def verdict_of(findings: Sequence[str], doubts: Sequence[str]) -> Verdict:
    """A finding is something shown to be wrong. A doubt only stands in the way of a pass."""
    return "fail" if findings else "inconclusive" if doubts else "pass"


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return "fail" if "fail" in found else "pass" if found == {"pass"} else "inconclusive"


class _Judged(Protocol):
    @property
    def verdict(self) -> Verdict: ...


def assert_passed[Judged: _Judged](result: Judged) -> Judged:
    __tracebackhide__ = True  # pytest then points at the user's line
    if result.verdict != "pass":
        raise AssertionError(repr(result))
    return result
