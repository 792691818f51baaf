"""`assert_fair`: a loot table or a generator, as a test."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, chosen_seed, whole
from pyanalysis.core.users_code import check_arguments
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.counts import Face, Fair, FairShares, Runs, Source, Tally, die_shares
from pyanalysis.counts.faces import NOTHING
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.values import key, quoted, value_of
from pyanalysis.fairness import options
from pyanalysis.fairness.dice.dice import dice
from pyanalysis.fairness.dice.result import DiceResult
from pyanalysis.fairness.rates.rate import rate
from pyanalysis.fairness.rates.result import RateResult

type Generator = Callable[[np.random.Generator, int], Any]

TAKES = (
    "If `drop()` gives one outcome, pass `lambda rng, size: [drop() for _ in range(size)]`. "
    "The function must take a random generator and the number of outcomes to return"
)
FIRST_BATCH, LARGEST_BATCH = 1000, 1_000_000
MOST_IN_ORDER = 1_100_000  # the order of later draws is not kept


def assert_fair(
    counts: Source | Generator,
    fair: Fair | None = None,
    *,
    tolerance: Number = options.DICE_TOLERANCE,
    risk: Number = BUDGET,
    sides: int | None = None,
    most_draws: int = 10**8,
    seed: int | None = None,
    **reading: Any,
) -> DiceResult | RateResult:
    """Raise `AssertionError` unless every outcome is shown to be within `tolerance` of its share.

    A right generator is accused at most `risk` of the time. One outside the tolerance passes no more often.

    Args:
        counts: Any DATA of `dice` or `rate`, or a function `(rng, size) -> outcomes`, which is called until a
            fault or the tolerance is proved, or for `most_draws`.
        fair: Shares as for `dice`, best by name, or the rate of `True`. By default, `sides` equal shares.
        reading: Options of the readers, such as `column`.
    """
    __tracebackhide__ = True  # pytest then points at the user's line
    if isinstance(fair, Mapping):  # None may stand for no drop
        fair = {NOTHING if name is None else name: share for name, share in fair.items()}
    # Half of the risk is for the shares, and half for the draws' independence.
    question: dict[str, Any] = {"fair": fair, "tolerance": tolerance, "risk": options.chosen_risk(risk) / 2}

    def judge(data: Source) -> DiceResult | RateResult:
        return (
            rate(data, **question, **reading)
            if options.is_a_rate(fair)
            else dice(data, sides=sides, **question, **reading)
        )

    if callable(counts):
        check_arguments(counts, ("rng", "size"), TAKES)
        if fair is None and sides is None:
            raise InputError("Say what the function should give, with `fair` or `sides`.")
        seed, most = chosen_seed(seed), whole(most_draws, "most_draws")
        result = _drawn(counts, judge, fair, sides, most, seed)
        advice = f"\n\nThe draws came from seed={seed}."
    else:
        result, advice = judge(counts), ""
    if result.verdict != "fair":
        raise AssertionError(repr(result) + advice)
    return result


def _drawn(
    generator: Generator,
    judge: Callable[[Source], Any],
    fair: Fair | None,
    sides: int | None,
    most: int,
    seed: int,
) -> DiceResult | RateResult:
    __tracebackhide__ = True
    is_rate, rng = options.is_a_rate(fair), np.random.default_rng(seed)
    shares = None if fair is None or is_rate else die_shares(fair, sides, allow_zero=True)
    numberings = [(0, 1)] if is_rate else _numberings(shares, sides)
    seen, kept = Counter[str](), list[tuple[list[str], np.ndarray]]()
    while True:
        size = min(max(FIRST_BATCH, seen.total()), LARGEST_BATCH, most - seen.total())
        names, codes = _batch(generator(rng, size), size)
        for name, count in zip(names, np.bincount(codes).tolist(), strict=True):
            seen[name] += count
        kept = [*kept, (names, codes)] if seen.total() <= MOST_IN_ORDER else []
        fitting = [faces for faces in numberings if seen.keys() <= set(map(_name, faces))]
        if not fitting:
            strays = [name for name in seen if name not in map(_name, numberings[0])]
            raise AssertionError(
                f"Biased: it gave {quoted(strays)}, which has no share. The draws came from seed={seed}."
            )
        results = [judge(_as_data(faces, seen, kept, is_rate)) for faces in fitting]
        if seen.total() >= most or all(map(_is_settled, results)):
            return results[0]


def _numberings(shares: FairShares | None, sides: int | None) -> list[Sequence[Face]]:
    """Shares without names may be numbered from 0 or from 1."""
    if shares and shares.faces:
        return [shares.faces]
    size = len(shares.shares) if shares else whole(sides or 0, "sides", least=2, most=MOST_FACES)
    return [range(size), range(1, size + 1)]


def _batch(outcomes: Any, size: int) -> tuple[list[str], np.ndarray]:
    """The distinct outcomes' names, and each outcome's position among them."""
    import pandas as pd

    if (
        not hasattr(outcomes, "__len__")
        or isinstance(outcomes, str)
        or getattr(outcomes, "ndim", 1) != 1
        or len(outcomes) != size
    ):
        raise InputError(f"The function must return a flat list or array of `size` outcomes, here {size:,}.")
    codes, distinct = pd.factorize(pd.Series(outcomes), use_na_sentinel=False)
    return [_name(outcome) for outcome in distinct.tolist()], codes


def _name(outcome: object) -> str:
    text = key(value_of(outcome))
    return {"true": "1", "false": "0", "": NOTHING, "nan": NOTHING}.get(text, text)


def _as_data(
    faces: Sequence[Face],
    seen: Counter[str],
    kept: list[tuple[list[str], np.ndarray]],
    is_rate: bool,
) -> Tally | Runs:
    places = {_name(face): place for place, face in enumerate(faces)}
    parts = [np.array([places[name] for name in names], dtype=np.int16)[codes] for names, codes in kept]
    sequence = np.concatenate(parts) if parts else None
    if is_rate:
        return Runs("draws", (seen.total(),), (seen["1"],), sequence)
    return Tally("draws", tuple(faces), tuple(seen[name] for name in places), sequence)


def _is_settled(result: DiceResult | RateResult) -> bool:
    first = result.dice[0] if isinstance(result, DiceResult) else result.sets[0]
    return result.verdict != "undecided" or first.is_streaky
