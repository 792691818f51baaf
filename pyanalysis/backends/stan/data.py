"""Data for a Stan program, as users give them."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike

# CmdStan takes a bare Inf, which Python spells Infinity. The first branch steps over strings.
_BARE_INF = re.compile(r'("(?:\\.|[^"\\])*")|\bInf\b')


def read_data(data: Mapping[str, Any] | PathLike | None) -> dict[str, Any]:
    """From a mapping, or a JSON file as CmdStan takes it."""
    if data is None or isinstance(data, Mapping):
        return dict(data or {})
    try:
        raw = Path(data).expanduser().read_bytes()
        text = raw.decode(json.detect_encoding(raw))
        return dict(json.loads(_BARE_INF.sub(lambda found: found[1] or "Infinity", text)))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"Cannot read Stan data, a JSON object of names and values, from {data}: {error}"
        ) from None


def as_arrays(data: Mapping[str, Any]) -> dict[str, Any]:
    """Lists of numbers as arrays, which are far quicker to write again. Tuples stay as they are."""
    return {name: _array(name, value) for name, value in data.items()}


def _array(name: str, value: Any) -> Any:
    if isinstance(value, tuple | dict):
        return value
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unlike length, which Stan will name
        return value
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "c" or any(isinstance(it, tuple | dict) for it in array.flat):
        return value
    for element in array.ravel().tolist():
        try:
            float(element)  # CmdStan also takes "NaN" and "Inf" in quotes
        except (TypeError, ValueError):
            raise InputError(
                f"Stan's data hold numbers alone, and {name} has {json.dumps(element, default=str)}."
            ) from None
    return array.astype(float)
