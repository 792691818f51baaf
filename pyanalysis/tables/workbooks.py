"""The visible sheets of an xlsx, xls or ods file."""

import io
import re
import zipfile
from collections.abc import Sequence
from string import ascii_uppercase
from xml.etree import ElementTree

from pyanalysis.core.errors import InputError

type Sheets = dict[str, Sequence[Sequence[object]]]
"""Each sheet's rows, from cell A1, by its title. None is an empty cell."""

ZIP_MARK, XLS_MARK = WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_UNPACKED_BYTES = 500_000_000
MOST_CELLS = 20_000_000

# The library shows such a formula as an empty cell. One whose value is empty text is marked t="str".
XLSX_FORMULA_ALONE = rb'<c (?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
ODS_FORMULA_ALONE = rb"<table:table-cell (?![^>]*value-type)[^>]*table:formula=[^>]*(?:/>|></table:)"
FORMULA_ALONE = re.compile(XLSX_FORMULA_ALONE + b"|" + ODS_FORMULA_ALONE)
FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')


def sheets_of(data: bytes, name: str) -> Sheets:
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    sheets: Sheets = {}
    try:
        sources = _xml_of_sheets(data) if data.startswith(ZIP_MARK) else []
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for place, sheet in enumerate(book.sheets_metadata):
            if sheet.visible != SheetVisibleEnum.Visible:
                continue
            if sources:
                _check(sources[place], sheet.name)
            cells = book.get_sheet_by_index(place, load_merged_cells=False)
            rows = cells.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            if rows:
                sheets[sheet.name] = [[c.value if type(c) is CellError else c for c in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"Cannot read {name} as a workbook: {str(error).rstrip('.')}.") from error
    return sheets


def letter(place: int) -> str:
    """A spreadsheet's name for a column, counted from 0: A to Z, then AA."""
    return (letter(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]


def _xml_of_sheets(data: bytes) -> list[bytes]:
    """In the workbook's order."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise ValueError(f"it unpacks past the limit of {MOST_UNPACKED_BYTES // 10**6} MB")
        if "content.xml" in archive.namelist():
            return archive.read("content.xml").split(b"<table:table ")[1:]
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("it is some other kind of zip file. Unpack it, or save it as xlsx or CSV")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.get("Id"): "xl/" + link.get("Target", "").split("xl/")[-1] for link in links}
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        return [archive.read(parts[to]) for s in sheets for tag, to in s.items() if tag.endswith("}id")]


def _check(xml: bytes, title: str) -> None:
    if (b"<f" in xml or b"table:formula" in xml) and FORMULA_ALONE.search(xml):
        raise ValueError(
            f"sheet {title!r} has a formula with no stored value. Open it in a spreadsheet, and save it again"
        )
    # The library fills the whole rectangle, so one far cell could take all the memory.
    columns, height = set(), b"0"
    for cell in FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        height = cell[2]
    last = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    width = sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(last)))
    if width * int(height) > MOST_CELLS:
        raise ValueError(f"sheet {title!r} spans more than {MOST_CELLS:,} cells")
