"""Files that ship with the package, and files that we write."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyanalysis.core.errors import InputError, NotSaved

type PathLike = str | os.PathLike[str]


def shipped(folder: str) -> Path:
    """`stan` or `data`: inside the package when it was built, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def destination(path: PathLike) -> Path:
    """A file to write later, checked now so that a slip does not cost the run."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a file to write.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: {folder} is not a folder that you may write in.")
    return path


def page_destination(path: PathLike) -> Path:
    """It must end in .html, so that `--report rolls.csv`, with its name forgotten, destroys nothing."""
    file = destination(path)
    if file.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is a web page, so its name must end in .html, and {file} does not.")
    return file


@contextmanager
def saving(result: object) -> Iterator[None]:
    """A file that cannot be written must not cost the result."""
    try:
        yield
    except (OSError, InputError) as error:
        raise NotSaved(f"The result could not be saved: {error}", result) from error


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block completes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pyanalysis-") as scratch:
        draft = Path(scratch, path.name)
        try:
            yield draft
        except OSError as error:
            error.filename = error.filename or str(path)  # a full disk does not say which file
            raise
        draft.replace(path)
