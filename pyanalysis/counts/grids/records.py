"""JSON and JSON Lines: each list of records is a table."""

import json
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import Column, columns_of
from pyanalysis.counts.limits import MOST_COLUMNS

type Record = dict[str, Any]


def record_grids(text: str) -> dict[str, list[Column]]:
    """By the keys that lead to each list."""
    found: dict[str, list[Record]] = {}
    try:
        documents = list(_documents(text))
        whole = documents if len(documents) > 1 else documents[0]
        if isinstance(whole, list) and all(isinstance(row, list) for row in whole):
            return {"": columns_of(whole)}
        for path, record in _records(whole, "", None):
            found.setdefault(path, []).append(record)
    except (ValueError, RecursionError, AttributeError) as error:
        raise InputError(f"The text starts as JSON does, but is no list of records: {error}.") from error
    return {path: _grid(records) for path, records in found.items()}


def _grid(records: list[Record]) -> list[Column]:
    if len(records) == 1:  # each die's list of rolls, or each face's count
        if lists := {name: cells for name, cells in records[0].items() if isinstance(cells, list)}:
            if rows := [
                cells for cells in lists.values() if cells and all(isinstance(c, list) for c in cells)
            ]:
                return columns_of([lists.get("columns", []), *rows[0]])
            columns = columns_of(zip_longest(*lists.values()))
            return [column.renamed(name) for name, column in zip(lists, columns, strict=False)]
        nested = [(name.rpartition(".")[2], count) for name, count in records[0].items() if "." in name]
        return columns_of(nested or records[0].items())
    names = islice(dict.fromkeys(name for record in records for name in record), MOST_COLUMNS + 1)
    return [Column.of_cells(name, [record.get(name) for record in records]) for name in names]


def _documents(text: str) -> Iterator[Any]:
    decoder, end, text = json.JSONDecoder(), 0, text.strip()
    while end < len(text):
        while text[end].isspace():
            end += 1
        document, end = decoder.raw_decode(text, end)
        yield document


def _records(node: Any, path: str, outer: Record | None) -> Iterator[tuple[str, Record]]:
    """A record inside another, as a pull is inside a ten-pull, also gets the outer one's fields."""
    if isinstance(node, list):
        for item in node:
            yield from _records(item or {}, path, outer or {})
        return
    if (
        outer is None
        and len(node) > 3
        and all(isinstance(value, dict) for value in node.values())
        and len({tuple(value) for value in node.values()}) == 1
    ):
        yield from _records(list(node.values()), path, None)  # records by their ids
        return
    fields = dict(_flattened(node))
    lists = {key: value for key, value in fields.items() if _holds_records(value)}
    own = {key: value for key, value in fields.items() if key not in lists}
    if not lists:
        yield path, (outer or {}) | own
    for key, value in lists.items():
        yield from _records(value, f"{path}.{key}".lstrip("."), None if outer is None else outer | own)


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)
