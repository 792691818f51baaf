"""From a path, or standard input, to its text or to the sheets of its workbook."""

import gzip
import io
import re
import sys
import zlib
from pathlib import Path

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.tables.workbooks import WORKBOOK_MARKS, Sheets, sheets_of

GZIP_MARK = b"\x1f\x8b"
# What editors and spreadsheets write. Offered every encoding, the library misjudges short files.
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
CONTROL_CHARACTER = re.compile("[\x01-\x08\x0e-\x19]")


def read_file(path: PathLike, most_bytes: int) -> str | Sheets:
    """Told apart by content, whatever the file is called. Lines of text end in `\\n`."""
    name = "Standard input" if path == "-" else str(path)
    data = _contents(path, name, most_bytes)
    if data.startswith(WORKBOOK_MARKS):
        return sheets_of(data, name)

    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if decoded is None or CONTROL_CHARACTER.search(text := str(decoded), 0, 10_000):
        raise InputError(f"{name} is not text. Save it as CSV in UTF-8, or as xlsx.")
    for old, new in (("\r\n", "\n"), ("\r", "\n"), ("\0", ""), ("\ufeff", "")):
        if old[0] in text:  # looking for one character is far quicker than replacing
            text = text.replace(old, new)
    return text


def _contents(path: PathLike, name: str, most_bytes: int) -> bytes:
    too_big = InputError(f"{name} is past the limit of {most_bytes // 10**6:,} MB.")
    try:
        if path == "-":
            data = sys.stdin.buffer.read(most_bytes + 1)
        else:
            path = Path(path).expanduser()
            if path.is_dir():
                raise InputError(f"{name} is a folder: name a file in it.")
            if (size := path.stat().st_size) > most_bytes:
                raise too_big
            with path.open("rb") as file:
                data = file.read((size or most_bytes) + 1)  # a pipe has no size to check beforehand
        if data.startswith(GZIP_MARK):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.") from error
    if len(data) > most_bytes:
        raise too_big
    return data
