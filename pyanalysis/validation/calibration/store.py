"""The folder behind `--out`: one file that says what the run is, and a journal that only grows."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike, atomic, destination

FORMAT, VERSION = "pyanalysis-sbc", 1
HEADER, JOURNAL, LOCK = "sbc.json", "journal.jsonl", ".pyanalysis-lock"


@dataclass(frozen=True)
class Store:
    """With no folder, it holds nothing and keeps nothing."""

    folder: Path | None = None

    @property
    def run(self) -> dict[str, Any]:
        """What the stored run is. Empty for a new folder."""
        return _header(self.folder).get("run", {}) if self.folder else {}

    @property
    def has_ranks(self) -> bool:
        return any(entry.get("ranks") for entry in self.entries())

    def begin(self, run: dict[str, Any], **notes: Any) -> None:
        """Go on with the stored run if it is this one, and refuse if it is another. `notes` may differ."""
        if self.folder is None:
            return
        run, stored = json.loads(json.dumps(run)), self.run
        # Until some fit has given ranks there is nothing to keep, so a false start can be corrected.
        if not self.has_ranks:
            (self.folder / JOURNAL).unlink(missing_ok=True)
            with atomic(self.folder / HEADER) as draft, draft.open("w") as file:
                json.dump({"format": FORMAT, "version": VERSION, "run": run | notes}, file, indent=2)
                file.flush()
                os.fsync(file.fileno())
        elif changed := [key for key in run | stored if key not in notes and run.get(key) != stored.get(key)]:
            key = changed[0]
            raise self.refusal(f"{key} (it was {stored.get(key)!s:.80}, and is now {run.get(key)!s:.80})")

    def refusal(self, what: str) -> InputError:
        return InputError(
            f"{self.folder} holds a run with a different {what}. Runs are never mixed: "
            "undo the change, or give another --out."
        )

    def entries(self) -> Iterator[dict[str, Any]]:
        """The journal's whole lines. A torn or damaged one is skipped, so its work is done again."""
        if self.folder is None or not (self.folder / JOURNAL).exists():
            return
        with (self.folder / JOURNAL).open("rb") as lines:
            for line in lines:
                try:
                    entry = json.loads(line)
                    intact = entry.pop("crc32") == _checksum(entry)
                except (ValueError, LookupError, TypeError, AttributeError):
                    continue
                if intact:
                    yield entry

    def add(self, entry: dict[str, Any]) -> None:
        if self.folder is None:
            return
        with (self.folder / JOURNAL).open("a+b") as journal:
            journal.seek(max(0, journal.tell() - 1))
            after_a_torn_line = journal.read(1) not in (b"", b"\n")
            line = json.dumps(entry | {"crc32": _checksum(entry)})
            journal.write(b"\n" * after_a_torn_line + line.encode() + b"\n")


@contextmanager
def opened(out: PathLike | None) -> Iterator[Store]:
    """The store in this folder, for this run alone."""
    if out is None:
        yield Store()
        return
    folder = Path(out).expanduser()
    _header(destination(folder / HEADER).parent)  # before we put so much as a lock there
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another run is using {folder}.") from None
    with held:
        yield Store(folder)


def _header(folder: Path) -> dict[str, Any]:
    # A run that was killed while it wrote the header leaves only our scratch files.
    if not folder.exists() or all(path.name.startswith(".pyanalysis-") for path in folder.iterdir()):
        return {}
    try:
        header = json.loads((folder / HEADER).read_bytes())
    except (OSError, ValueError):
        header = None
    ours = isinstance(header, dict) and header.get("format") == FORMAT
    if ours and header.get("version") != VERSION:
        raise InputError(
            f"{folder} is in version {header.get('version')} of the format, and this pyanalysis reads "
            f"version {VERSION}. Give another --out."
        )
    if not (ours and isinstance(header.get("run"), dict)):
        raise InputError(f"{folder} holds other files, and no readable {HEADER}. Give --out a new folder.")
    return header


def _checksum(entry: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(entry).encode())
