"""Two rates or two dice, in words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.core.results import Block, Description, Table
from pyanalysis.core.words import from_log, percent, to_precision
from pyanalysis.fairness import wording
from pyanalysis.fairness.judged_counts import LOG_HINT
from pyanalysis.fairness.simulate import growth_until
from pyanalysis.fairness.wording import about, share_text

if TYPE_CHECKING:
    from pyanalysis.fairness.comparisons.result import VersusResult


def describe_versus(result: VersusResult) -> Description:
    pair, read = result.pair, f"Read {result.summary}."
    noun = "trial" if pair.is_rate else "roll"
    if not pair.totals.all():
        return Description(f"Undecided: one of the two has no {noun}s.", [read])
    blocks: list[Block] = [read, _difference(result)]
    if len(result.faces) > 2 and (result.details or pair.values is None):
        blocks.append(_faces(result))
    blocks += [wording.RANGE_IS_NO_VERDICT] * (result.verdict == "undecided" and _excludes_zero(result))
    if result.details:
        blocks.append(
            f"The evidence for a difference is {from_log(result.log_evidence)} to 1. A verdict of "
            "different needs "
            f"{1 / pair.risk:,.0f} to 1. It holds however the {noun}s were shared out between the two."
        )
    if result.streaky:
        blocks.append(wording.not_random(noun, f", for {wording.names(result.streaky)}"))
    advice = (
        [wording.go_on(pair, f"{noun}s"), *_what_it_takes(result, noun)]
        if result.verdict == "undecided"
        else []
    )
    if advice and pair.tolerance is None:
        advice.append("To prove them the same, say how much is too little to matter, as in --tolerance 10%.")
    return Description(
        _headline(result), [*blocks, " ".join([*advice, wording.promise(pair, result.details)])]
    )


def _headline(result: VersusResult) -> str:
    pair, (a, b), (low, high) = result.pair, result.names, result.interval
    what, tolerance = "rates" if pair.is_rate else "dice", percent(pair.tolerance or 0, 4)
    shows_mean = pair.values is not None and (result.verdict != "different" or low * high > 0)
    if shows_mean:
        first, second = (_number(mean, high - low) for mean in result.seen)
        seen = f"{b} averaged {second}, and {a} {first}."
    else:
        position = result.clearest_first[0]
        width = float(np.ptp(result.face_intervals[position]))
        first, second = (share_text(share, width) for share in pair.seen[:, position])
        seen = (
            f"The rate was {first} for {a}, and {second} for {b}."
            if pair.is_rate
            else f"Face {result.faces[position]} came up {first} of the time for {a}, and {second} for {b}."
        )
    if result.verdict == "same":
        return f"Same to within {tolerance}: the two {what} are shown to be that close. {seen}"
    if result.verdict == "different":
        way = "higher" if result.difference > 0 else "lower"
        how = (
            f"{b} has a {way} rate than {a}"
            if pair.is_rate
            else f"{b} rolls {way} than {a}"
            if shows_mean
            else "these dice do not roll alike"
        )
        return f"Different{f', but by less than {tolerance}' * bool(pair.within_tolerance)}: {how}. {seen}"
    if _looks_different(result):
        return f"Undecided: the two {what} look different, but that is not yet proved. {seen}"
    return f"Undecided: luck could explain the gap between the two {what}. {seen}"


def _excludes_zero(result: VersusResult) -> bool:
    return result.interval[0] * result.interval[1] > 0


def _looks_different(result: VersusResult) -> bool:
    return result.log_evidence >= LOG_HINT or _excludes_zero(result)


def _what_it_takes(result: VersusResult, noun: str) -> list[str]:
    pair, counts = result.pair, result.pair.counts
    alike = np.outer(pair.totals, counts.sum(axis=0) / counts.sum())
    growths = {}
    # Among many faces, most of a gap that luck could explain is luck, and would not stay.
    if len(result.faces) == 2 or _looks_different(result):
        growths["If the gap stays as it is, proof of a difference"] = growth_until(
            lambda by: replace(pair, counts=by * counts).is_different
        )
    if pair.tolerance is not None:
        growths["If they are really alike, proof of that"] = growth_until(
            lambda by: replace(pair, counts=counts + (by - 1) * alike).within_tolerance
        )
    return [
        f"{claim} takes roughly {about(max(1, (growth - 1) * counts.sum()), 1)} more {noun}s between the two."
        for claim, growth in growths.items()
        if growth and not result.streaky
    ]


def _difference(result: VersusResult) -> str:
    (a, b), (low, high) = result.names, result.interval
    scale, unit = (1, "") if result.measure == "mean" else (100, " percentage points")
    subject = "average roll" if result.measure == "mean" else result.measure
    seen = _signed([scale * result.difference], scale * (high - low))
    return (
        f"The difference in the {subject}, {b} minus {a}, was {seen}{unit}. It could really be "
        f"{_signed([scale * low, scale * high], scale * (high - low))}, with "
        f"{wording.sure(result.pair)} confidence."
    )


def _faces(result: VersusResult) -> Table:
    rows = [
        [
            str(result.faces[position]),
            *(share_text(share, high - low) for share in result.pair.seen[:, position]),
            _signed([100 * low, 100 * high], 100 * (high - low)),
        ]
        for position, (low, high) in result.face_intervals.items()
    ]
    title = f"The {len(rows)} faces that differ most:" if len(rows) < len(result.faces) else ""
    return Table(title, ["Face", *result.names, "The difference could be, in points"], rows)


def _number(value: float, width: float) -> str:
    return to_precision(value, min(10 * width, 10))


def _signed(values: Iterable[float], width: float) -> str:
    return " to ".join("+" * bool(value > 0) + _number(value, width) for value in values)
