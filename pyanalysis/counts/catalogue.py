"""The published data sets that DATA may name."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType

from pyanalysis.core.files import shipped


@dataclass(frozen=True)
class Published:
    """`data` and `fair` are as a user would type them, or `data` names a file beside the catalogue.

    `fair` is None for equal shares."""

    name: str
    data: str
    fair: str | None
    source: str


@cache
def published() -> Mapping[str, Published]:
    with (shipped("data") / "published.csv").open(encoding="utf-8", newline="") as file:
        entries = [
            Published(row["name"], row["data"], row["fair"] or None, row["source"])
            for row in csv.DictReader(file)
        ]
    return MappingProxyType({entry.name: entry for entry in entries})


def published_file(data: object) -> Path | None:
    entry = published().get(data.strip().lower()) if isinstance(data, str) else None
    return shipped("data") / entry.data if entry and entry.data.endswith(".csv") else None


def published_fair(data: object) -> str | None:
    """The fair value that goes with a published data set, unless a file of that name hides it."""
    if not isinstance(data, str) or (entry := published().get(data.strip().lower())) is None:
        return None
    return None if Path(data).is_file() else entry.fair
