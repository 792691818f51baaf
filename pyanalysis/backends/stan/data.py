"""Data for a Stan program, as users give them."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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
