"""From a DataFrame or a Series to a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts.limits import MOST_COLUMNS, MOST_DISTINCT
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tables.table import Table
from pyanalysis.counts.tables.tidy import tidy

if TYPE_CHECKING:
    import pandas as pd


def frame_table(data: pd.DataFrame | pd.Series) -> Table:
    frame = data.to_frame() if data.ndim == 1 else data
    if frame.shape[1] > MOST_COLUMNS:
        raise InputError(f"The table is past the limit of {MOST_COLUMNS:,} columns.")
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    has_header = list(frame.columns) != list(range(len(names)))
    columns = [series_column(name, frame.iloc[:, place]) for place, name in enumerate(names)]
    # An index is data where it names faces or dice, as that of value_counts() does.
    index = frame.index
    if any(index.names) or index.dtype.kind not in "iu" or names == ["count"]:
        levels = index.to_frame(index=False)
        unnamed = "face" if names == ["count"] else ""
        columns[:0] = [series_column(str(n or unnamed), levels.iloc[:, i]) for i, n in enumerate(index.names)]
    return tidy(columns, named=has_header)


def series_column(name: str, series: pd.Series) -> Column:
    try:
        cells = series.astype("category").array
    except TypeError as error:
        raise InputError(f"Column {name!r} must hold one number or word a cell ({error}).") from error
    distinct, codes = cells.categories, cells.codes
    if len(distinct) > MOST_DISTINCT:
        raise InputError(
            f"A column is past the limit of {MOST_DISTINCT:,} different values. Remove any index or times."
        )
    if codes.min(initial=0) < 0:  # pandas' code for a missing value
        codes = np.where(codes < 0, len(distinct), codes.astype(np.int32))
    has_blanks = codes.max(initial=-1) == len(distinct)
    return Column.of_codes(name, distinct.tolist() + [None] * bool(has_blanks), codes)
