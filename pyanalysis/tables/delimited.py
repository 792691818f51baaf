"""Text whose cells are separated by commas, semicolons, tabs or bars."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyanalysis.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

DELIMITERS = "\t;,|"
PLAIN_HEADER = re.compile(r"(?:[^\W\d]| )+([,;])(?:[^\W\d]| |\1)+")


def delimiter_of(lines: Sequence[str]) -> str | None:
    """From a sample of the lines. The standard library's sniffer gives up on titles and on short rows."""
    if not any(mark in line for line in lines for mark in DELIMITERS):
        return None  # spares a slow import
    if (header := PLAIN_HEADER.fullmatch(lines[0])) and len({line.count(header[1]) for line in lines}) == 1:
        return header[1]

    from clevercsv import Detector

    dialect = Detector().detect("\n".join(lines), delimiters=list(DELIMITERS))
    return (dialect and dialect.delimiter) or None


def frame_of(text: str, delimiter: str, **options: Any) -> pd.DataFrame:
    """`options` are those of `pandas.read_csv`."""
    import pandas as pd

    try:
        data = io.BytesIO(text.encode(errors="replace"))
        return pd.read_csv(data, sep=delimiter, skipinitialspace=True, **options)
    except ValueError as error:
        raise InputError(
            f"The data are not a table: look for a stray quotation mark or separator ({str(error).strip()})."
        ) from error
