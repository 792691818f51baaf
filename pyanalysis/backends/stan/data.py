"""Data for a Stan program, as users give them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike


def read_data(data: Mapping[str, Any] | PathLike | None) -> dict[str, Any]:
    """From a mapping, or a JSON file as CmdStan takes it."""
    if data is None or isinstance(data, Mapping):
        return dict(data or {})
    try:
        return dict(json.loads(Path(data).expanduser().read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"Cannot read Stan data, a JSON object of names and values, from {data}: {error}"
        ) from None
