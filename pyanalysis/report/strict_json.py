"""JSON that any parser accepts: NaN and infinities become null."""

import json
import math
from collections.abc import Mapping
from typing import Any

from pyanalysis.report.result import Result


def as_json(result: Result) -> str:
    return json.dumps(_plain(result.to_dict()), indent=2, allow_nan=False)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
