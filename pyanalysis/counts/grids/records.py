"""JSON, JSON Lines and lines of `key=value`: each list of records is a table."""

import json
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import Column, Grid, columns_of
from pyanalysis.counts.limits import MOST_COLUMNS

type Record = dict[str, Any]

FIELD = re.compile(r'(?<!\S)([a-zA-Z_][\w.]*)=("[^"]*"|[^\s,;]*)')
BEFORE_FIELDS = re.compile(r"[^,;\t|]*\d:\d\d(:\d\d,\d{3})?[^,;\t|]*")  # a time, a level and a message


def are_fields(text: str) -> bool:
    """Whether this is a program's log, as in `10:02:17 INFO chest=7 rarity=rare`."""

    def is_logged(line: str) -> bool:
        rest, fields = FIELD.subn("", line[:500])
        return bool(fields and BEFORE_FIELDS.fullmatch(rest)) if rest.strip() else fields > 1

    lines = text[:20_000].splitlines()[:100]
    return sum(map(is_logged, lines)) > max(2, len(lines) / 2)


def field_grid(text: str) -> Grid:
    def record(line: str) -> Record:
        last = {} if "=" in (word := line.split()[-1]) or '"' in word else {"last word": word}
        return {name: value.strip('"') for name, value in FIELD.findall(line)} | last

    return Grid(_columns([record(line) for line in text.splitlines() if line.strip()]))


def record_grids(text: str) -> dict[str, Grid]:
    """By the keys that lead to each list."""
    found: dict[str, list[Record]] = {}
    try:
        lines = [line for line in text.split("\n") if line.strip()]
        are_lines = len(lines) > 1 and all(
            line[0] in "[{" and line.rstrip()[-1] in "]}" for line in lines[:2]
        )
        whole = [*map(json.loads, lines)] if are_lines else json.loads(text)
        if isinstance(whole, list) and all(isinstance(row, list) for row in whole):
            return {"": Grid(columns_of(whole))}
        for path, record in _records(whole, "", None):
            found.setdefault(path, []).append(record)
        # A record that lacks the inner list, as a modifier among dice does, is no row of that table.
        paths = [path for path in found if not any(other.startswith(f"{path}.") for other in found)]
        return {path: Grid(_columns(found[path])) for path in paths}
    except (ValueError, TypeError, RecursionError, AttributeError) as error:
        raise InputError(f"The text starts as JSON does, but is no list of records: {error}.") from error


def _columns(records: list[Record]) -> list[Column]:
    if len(records) == 1:  # each die's list of rolls, or each face's count
        lists = {name: cells for name, cells in records[0].items() if isinstance(cells, list)}
        if not lists:
            return columns_of((name.rpartition(".")[2], count) for name, count in records[0].items())
        if {"columns", "data"} <= lists.keys():  # as pandas splits a table
            return columns_of([lists["columns"], *lists["data"]])
        records = [dict(zip(lists, row, strict=True)) for row in zip_longest(*lists.values())]
    names = islice(dict.fromkeys(name for record in records for name in record), MOST_COLUMNS + 1)
    return [Column.of_cells(name, [record.get(name) for record in records]) for name in names]


def _records(node: Any, path: str, outer: Record | None) -> Iterator[tuple[str, Record]]:
    """A record inside another, as a pull is inside a ten-pull, also gets the outer one's fields."""
    if isinstance(node, list):
        for item in node:
            yield from _records(item or {}, path, outer or {})
        return
    fields = dict(_flattened(node))
    lists = {key: v for key, v in fields.items() if isinstance(v, list) and dict in map(type, v)}
    own = {key: value for key, value in fields.items() if key not in lists}
    if not lists:
        yield path, (outer or {}) | own
    for key, value in lists.items():
        yield from _records(value, f"{path}.{key}".lstrip("."), None if outer is None else outer | own)


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        yield from (
            _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
        )
