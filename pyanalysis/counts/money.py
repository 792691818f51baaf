"""Amounts and chances as people write them: `$1,250.00`, `1,50 €`, `100x`, `1 in 250`."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import number
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.values import THOUSAND_OR_ONE, Value, quoted

AMOUNT = re.compile(r"(-?)[^\d\s.,-]{0,4} ?(-?)(\d[\d.,'’ ]*|[.,]\d+) ?[^\d\s.,]{0,8}")
HUNDREDTHS = re.compile(r"\d ?(p|c|¢|ct|cents?)\)?$", re.IGNORECASE)
CURRENCY = re.compile(r"[$€£¥₹₽₩]")
UNIT_IN_NAME = re.compile(rf"{CURRENCY.pattern}|(?<=[(\[])(credit|coin|cent|pence)")
SHORTHAND = re.compile(r"\d ?[kmb]$", re.IGNORECASE)
NOTHING = ("-", "–", "—")


def amounts(*columns: Column) -> list[NDArray[np.float64]]:
    """NaN for a blank. The columns share one decimal mark."""
    texts = [value for column in columns for value in column.counts if isinstance(value, str)]
    has_commas = any(re.search(r",(\d\d?|\d{4,})(?![\d.,])|(?<!\d)0,\d", text) for text in texts)
    has_points = any(re.search(r"\.(\d\d?|\d{4,})(?![\d.,])|,\d{3}\.", text) for text in texts)
    has_points |= any(isinstance(value, float) for column in columns for value in column.counts)
    if has_commas and has_points:
        raise InputError("Some amounts have a decimal point, and some a decimal comma. Use one of them.")
    if not (has_commas or has_points) and (vague := list(filter(THOUSAND_OR_ONE.fullmatch, texts))):
        raise InputError(
            f"The point in {quoted(vague[:1])} could mark thousands or decimals. Write it as 1000 or 1.0."
        )
    _check_units(columns, texts)
    found = []
    for column in columns:
        own = [
            _amount(value, column.name, has_commas) if value in column.counts else np.nan
            for value in column.values
        ]
        found.append(np.array(own, dtype=float)[column.codes])
    return found


def _check_units(columns: Sequence[Column], texts: list[str]) -> None:
    units = {match[0] for column in columns if (match := UNIT_IN_NAME.search(column.name.lower()))}
    units |= {match[0] for text in texts if (match := CURRENCY.search(text))}
    if any(map(HUNDREDTHS.search, texts)) and any(any(column.numbers) for column in columns):
        units |= {"cents or pence", "bare numbers"}
    if len(units) > 1:
        raise InputError(f"The amounts are in different units: {quoted(sorted(units))}. Convert them to one.")


def chance_of(cell: Value) -> float:
    text = re.sub(r"^1 ?(in|:) ?(.*)", lambda match: "1/" + match[2].replace(",", ""), str(cell))
    if (chance := number(text.replace(",", "."), "Each chance in the paytable")) < 0:
        raise InputError(f"A chance in the paytable is negative: {cell}.")
    return chance


def _amount(value: Value, name: str, has_commas: bool) -> float:
    if not isinstance(value, str):
        return np.nan if value is None else value
    if value in NOTHING:
        return 0
    match = None if SHORTHAND.search(value) else AMOUNT.fullmatch(value.replace("−", "-"))
    digits = re.sub(r"[.'’ ]" if has_commas else "[,'’ ]", "", match[3]).replace(",", ".") if match else ""
    if not match or digits.count(".") > 1:
        raise InputError(
            f"{name!r} holds {quoted([value])}, which is no amount. Correct it, or remove its row."
        )
    sign = -1 if match[1] or match[2] or value.startswith("(") else 1
    return sign * float(digits) / (100 if HUNDREDTHS.search(value) else 1)
