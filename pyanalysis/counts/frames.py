"""From a DataFrame to its cells."""

from typing import Any

from pyanalysis.counts.columns import Column


def frame_table(data: Any) -> list[Column]:
    frame = data.to_frame() if data.ndim == 1 else data
    return [Column.of_cells(str(name), list(frame[name])) for name in frame]
