"""Arrays as JSON holds them."""

import json
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """A copy in dicts, lists and numbers."""
    return json.loads(json.dumps(value, default=lambda array: np.asarray(array).tolist()))
