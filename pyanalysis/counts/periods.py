"""A dated log, cut in two at the day of a patch."""

import warnings
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.values import is_date, quoted

PERIOD = "period (from --since)"


def with_periods(table: Table, since: str) -> Table:
    """With a further column that says `before` or `since`, and with the earlier period's rows first."""
    dated = [c for c in table.columns if c.words and all(map(is_date, [*c.words][:20]))]
    if not (column := next(iter([c for c in dated if c.is_named(headings.DATE)] or dated), None)):
        raise InputError("--since needs a column of dates, such as 2025-03-12. Or add a column for --by.")
    is_later = _is_later(column, since)
    if is_later.all() or not is_later.any():
        side = "before" if is_later.all() else "on or after"
        raise InputError(f"No row of {column.name!r} is {side} {since}.")
    periods = Column(
        PERIOD, (f"the days before {since}", f"the days since {since}"), is_later.astype(np.int8)
    )
    places, rows = table.places | {max(table.places) + 1: periods}, np.argsort(is_later, stable=True)
    return replace(table, places={place: column.take(rows) for place, column in places.items()})


def _is_later(column: Column, since: str) -> NDArray[np.bool_]:
    """03/04 may be in March or April. The reading counts under which all are dates, and best in order."""
    readings = [it for day_first in (False, True) if (it := _times(column, since, day_first)) is not None]
    if not readings:
        raise InputError(
            f"--since {since} and {column.name!r} ({quoted(column.words, most=1)}) must be dates with a "
            "year, each row's written alike. 2025-03-12 is always understood."
        )
    in_order = [times for times in readings if (np.diff(times) >= 0).all() or (np.diff(times) <= 0).all()]
    first, *others = (times >= 0 for times in in_order or readings)
    if any((first != other).any() for other in others):
        raise InputError(
            f"In {column.name!r} or --since, the day or the month could come first. Write it as 2025-03-12."
        )
    return first


def _times(column: Column, since: str, day_first: bool) -> NDArray[np.float64] | None:
    """Each row's seconds from `since`. A row with no date has that of the row above."""
    import pandas as pd

    def parsed(texts: list[str]) -> pd.DatetimeIndex:
        with warnings.catch_warnings(action="ignore"):
            if texts[0][:4].isdigit():
                return pd.to_datetime(texts, format="mixed", utc=True)
            return pd.to_datetime(texts, dayfirst=day_first, utc=True)

    try:
        dates, (start,) = parsed([*column.words]), parsed([since])
    except (ValueError, OverflowError):
        return None
    if column.numbers or dates.hasnans or not start.year > 1900 or dates.year.min() < 1900:
        return None
    seconds = dict(zip(column.words, (dates - start).total_seconds(), strict=True))
    times = np.array([seconds.get(str(value), np.nan) for value in column.values])[column.codes]
    return pd.Series(times).ffill().bfill().to_numpy()
