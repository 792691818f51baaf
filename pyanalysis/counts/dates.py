"""What a log's dates are used for: cutting it at a patch, and checking the order of its rows."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Column, Rows
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.values import is_date, quoted

type Seconds = NDArray[np.float64]

PERIODS = ("the earlier part", "the later part")
DAY_FIRST = (False, True)
"""03/04 may be in March or in April, so dates are read both ways."""


def period_column(since: str) -> str:
    return f"before or since {since}"


def with_periods(table: Table, since: str) -> Table:
    """With a further column that names each row's period, and with the rows in order of time."""
    if not (column := _date_column(table)):
        raise InputError("--since needs a column of dates, such as 2025-03-12. Or add a column for --by.")
    times = _times_from(since, column)
    is_later = times >= 0
    if is_later.all() or not is_later.any():
        side = "before" if is_later.all() else "on or after"
        raise InputError(f"No row of {column.name!r} is {side} {since}.")
    periods = Column(period_column(since), PERIODS, is_later.astype(np.int8))
    return _sorted(replace(table, places=table.places | {max(table.places) + 1: periods}), times)


def in_other_order(table: Table, groups: Sequence[Rows]) -> Table | None:
    """Where the newest rows come first, those of one moment may run either way. This is the other way.

    Rows that are in no order of time are refused.
    """
    column = _date_column(table)
    readings = [it for way in DAY_FIRST if column and (it := _times(column, way)) is not None]
    in_order = [times for times in readings if all(_is_in_order(times[rows]) for rows in groups)]
    if column and readings and not in_order:
        raise InputError(f"Pity depends on the order of the pulls, but {column.name!r} jumps back and forth.")
    steps = [np.diff(times[rows]) for times in in_order[:1] for rows in groups]
    return _sorted(table, in_order[0]) if any((it < 0).any() and (it == 0).any() for it in steps) else None


def _date_column(table: Table) -> Column | None:
    dated = [c for c in table.columns if c.words and all(map(is_date, [*c.words][:20]))]
    return next(iter([column for column in dated if column.is_named(headings.DATE)] or dated), None)


def _sorted(table: Table, keys: np.ndarray) -> Table:
    rows = np.argsort(keys, stable=True)
    return replace(table, places={place: column.take(rows) for place, column in table.places.items()})


def _is_in_order(times: Seconds) -> bool:
    return bool((np.diff(times) >= 0).all() or (np.diff(times) <= 0).all())


def _times_from(since: str, column: Column) -> Seconds:
    pairs = ((_times(column, way), _parsed([since], way)) for way in DAY_FIRST)
    readings = [times - start for times, start in pairs if times is not None and start is not None]
    if not readings:
        raise InputError(
            f"--since {since} and {column.name!r} ({quoted(column.words, most=1)}) must be dates with a "
            "year, each row's written alike. 2025-03-12 is always understood."
        )
    first, *others = [*filter(_is_in_order, readings)] or readings
    if any(((first >= 0) != (other >= 0)).any() for other in others):
        raise InputError(
            f"In {column.name!r} or --since, the day or the month could come first. Write it as 2025-03-12."
        )
    return first


def _times(column: Column, day_first: bool) -> Seconds | None:
    """A row with no date has that of the row above."""
    import pandas as pd

    if column.numbers or (parsed := _parsed([*column.words], day_first)) is None:
        return None
    seconds = dict(zip(column.words, parsed, strict=True))
    times = np.array([seconds.get(str(value), np.nan) for value in column.values])[column.codes]
    return pd.Series(times).ffill().bfill().to_numpy()


def _parsed(texts: list[str], day_first: bool) -> Seconds | None:
    """None unless all are dates with a year. pandas would take a bare time to be today's."""
    import pandas as pd

    style = {"format": "mixed"} if texts[0][:4].isdigit() else {"dayfirst": day_first}
    try:
        with warnings.catch_warnings(action="ignore"):
            dates = pd.to_datetime(texts, utc=True, **style)
    except (ValueError, OverflowError):
        return None
    if dates.hasnans or dates.year.min() <= 1900 or ":" in texts[0][:3]:
        return None
    return (dates - pd.Timestamp(0, tz="UTC")).total_seconds().to_numpy()
