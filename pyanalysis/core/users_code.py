"""A user's own Python: loading it, and saying where it went wrong."""

import inspect
import runpy
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike

_OURS_AND_PYTHONS = (Path(__file__).parents[1], Path(sysconfig.get_path("stdlib")))
_lock, _outputs = threading.Lock(), list[TextIO]()


def load_function(given: Callable[..., Any] | PathLike, role: str) -> Callable[..., Any]:
    """From a function, or `FILE.py:NAME`. Its `role` is the name of its option."""
    if callable(given):
        return given
    file, _, name = str(given).rpartition(":")
    if not (file and name.isidentifier()):
        raise InputError(f"--{role} takes FILE.py:NAME, a file and a function in it, not {given}.")
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise InputError(f"There is no {role} at {file}.")
    # It may import its neighbours, as a script can, and its package, as a module can.
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    sys.path += [folder for folder in dict.fromkeys(map(str, (path.parent, root))) if folder not in sys.path]
    module = ".".join([*path.parent.relative_to(root).parts, "<run_path>"])
    with users_code(f"Loading {file}"), prints_aside():
        function = runpy.run_path(str(path), run_name=module).get(name)
    if not callable(function):
        raise InputError(f"{file} has no function named {name}.")
    return function


def check_arguments(function: Callable[..., Any], names: tuple[str, ...], takes: str) -> None:
    """It must take this many, and one that it calls by one of these `names` must be in that place."""
    try:
        theirs = list(inspect.signature(function).bind(*names).arguments)
    except (TypeError, ValueError):
        theirs = None
    if theirs is None or any(name in names and names.index(name) != i for i, name in enumerate(theirs)):
        if inspect.isclass(function):
            raise InputError(f"{function.__name__} is a class. Give an instance of it, or a function.")
        raise InputError(f"{takes}: ({', '.join(names)}).")


@contextmanager
def users_code(what: str, raises: type[Exception] = InputError) -> Iterator[None]:
    """Turn its errors into one of ours, which shows the last line of the user's that ran."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users(frame.filename)]
        where = "".join(
            f" at line {frame.lineno} of {Path(frame.filename).name}"
            + f" (`{frame.line}`)" * bool(frame.line)
            for frame in frames[-1:]
        )
        raise raises(f"{what} raised {type(error).__name__}{where}: {error}") from error


@contextmanager
def prints_aside() -> Iterator[None]:
    """Send what it prints to standard error. Threads that overlap would leave `redirect_stdout` in place."""
    with _lock:
        _outputs.append(sys.stdout)
        sys.stdout = sys.stderr
    try:
        yield
    finally:
        with _lock:
            output = _outputs.pop()
            if not _outputs:
                sys.stdout = output


def is_users(file: str) -> bool:
    path = Path(file)
    is_installed = {"site-packages", "dist-packages"} & set(path.parts)
    is_compiled = file.startswith("<frozen") or path.suffix in (".pyx", ".so")
    return not (is_installed or is_compiled or any(map(path.is_relative_to, _OURS_AND_PYTHONS)))
