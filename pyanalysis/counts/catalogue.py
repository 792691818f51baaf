"""The published data sets that DATA may name."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType

from pyanalysis.core.files import shipped


@dataclass(frozen=True)
class Published:
    """`data` and `fair` are as a user would type them; `fair` is None for equal shares."""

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
