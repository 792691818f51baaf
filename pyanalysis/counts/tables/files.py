"""From a path, or standard input, to a table, or to one table for each die that it names."""

import io
import re
import sys
import warnings
import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.counts.limits import MOST_BYTES, MOST_COLUMNS, MOST_WORKBOOK_BYTES
from pyanalysis.counts.request import Request
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tables.sections import sections
from pyanalysis.counts.tables.table import Table
from pyanalysis.counts.tables.text import text_table
from pyanalysis.counts.tables.tidy import tidy
from pyanalysis.counts.values import key, quoted

FORMATS = "Save it as text, CSV, TSV or xlsx."
# What editors and spreadsheets write. Offered every encoding, the library misjudges short files.
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
CONTROL_CHARACTER = re.compile("[\x01-\x08\x0e-\x19]")


def file_tables(path: PathLike, request: Request) -> dict[str, Table]:
    """Each table by the name of its die. A file that is one table has it under the empty name."""
    name = "Standard input" if path == "-" else str(path)
    data = _contents(path, name)
    if data.startswith(b"PK\x03\x04"):
        return _workbook_tables(data, name, request)

    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if decoded is None or CONTROL_CHARACTER.search(text := str(decoded), 0, 10_000):
        raise InputError(f"{name} is not text. {FORMATS}")
    if not text or text.isspace():
        raise InputError(f"{name} is empty.")
    return _named_tables(text, request) or {"": text_table(text, request)}


def _named_tables(text: str, request: Request) -> dict[str, Table]:
    if request.column or request.by or request.layout == "columns":
        return {}
    found = sections(text, names_above=request.success is None)
    has_digit_strings = any(re.search(r"\d{4}", part) for _, part in found)

    def table_of(part: str) -> Table:
        if re.fullmatch(r"\d{1,3}", part):  # one roll or three: the other rows tell
            return Table({0: Column.of_cells("column A", part if has_digit_strings else [part])}, False)
        # Under one name, lines of numbers are one die's rolls whatever separates them.
        return replace(text_table(part, request), spaced=True)

    tables = {name: table_of(part) for name, part in found}
    if len({table.has_header and len(table.columns) > 1 for table in tables.values()}) > 1:
        return {}  # one table, with a title above its header and a remark among its rows
    return tables


def _contents(path: PathLike, name: str) -> bytes:
    too_big = InputError(f"{name} is past the limit of {MOST_BYTES // 10**6} MB. Give a tally of it instead.")
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            path = Path(path).expanduser()
            if path.is_dir():
                raise InputError(f"{name} is a folder: name a file in it.")
            if path.stat().st_size > MOST_BYTES:
                raise too_big
            with path.open("rb") as file:
                data = file.read(MOST_BYTES + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from error
    if len(data) > MOST_BYTES:
        raise too_big
    return data


def _workbook_tables(data: bytes, name: str, request: Request) -> dict[str, Table]:
    """The sheet with the most data, and those laid out like it. Any others are usually notes."""
    sheets = {
        title: columns for title, columns in _sheets(data, name).items() if any(c.filled for c in columns)
    }
    if not sheets:
        raise InputError(f"{name} is empty.")
    chosen = max(sheets, key=lambda title: sum(c.filled + sum(c.numbers.values()) for c in sheets[title]))
    columns = sheets[chosen]
    rows = zip(*(column.cells() for column in columns if column.filled), strict=True)
    text = "\n".join("\t".join("" if cell is None else str(cell) for cell in row) for row in rows)
    tables, read = _named_tables(text, request), [chosen]
    if not tables:
        tables = _sheets_like(chosen, sheets)
        read = list(tables)
        tables = tables if len(tables) > 1 else {"": tables[chosen]}
    if unread := [title for title in sheets if title not in read]:
        for table in tables.values():
            table.notes.append(
                f"read sheet {quoted(read)}, not {quoted(unread)} (save one as CSV to read it)"
            )
    return tables


def _sheets_like(chosen: str, sheets: dict[str, list[Column]]) -> dict[str, Table]:
    def outline(table: Table) -> list[tuple[str, bool]]:
        return [(key(column.name), column.is_numeric) for column in table.columns]

    model, alike = tidy(sheets[chosen]), {}
    if not model.has_header and not any(column.is_numeric for column in model.columns):
        return {chosen: model}  # a sheet of notes would look the same
    for title, columns in sheets.items():
        with suppress(InputError):  # it holds no table
            table = model if title == chosen else tidy(columns)
            if outline(table) == outline(model):
                alike[title] = table
    return alike


def _sheets(data: bytes, name: str) -> dict[str, list[Column]]:
    import openpyxl

    rows = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            if sum(part.file_size for part in archive.infolist()) > MOST_WORKBOOK_BYTES:
                raise ValueError(f"it unpacks past the limit of {MOST_WORKBOOK_BYTES // 10**6} MB")
            warnings.simplefilter("ignore")  # about charts and styles, which do not matter here
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs record them wrongly
                rows[sheet.title] = [row[: MOST_COLUMNS + 1] for row in sheet.values]
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(f"Cannot read {name} as a workbook: {error}. {FORMATS}") from error
    return {title: [Column.of_cells("", cells) for cells in zip_longest(*rows[title])] for title in rows}
