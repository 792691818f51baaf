"""News of long work, on standard error."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_LINES = 10

_showing = threading.Lock()


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield `advance(amount)`, safe from any thread: a bar on a terminal, an occasional line in a log."""
    if not _showing.acquire(blocking=False):  # this is a part of larger work, which has the bar
        yield lambda amount: None
        return
    try:
        yield from _shown(label, total)
    finally:
        _showing.release()


def _shown(label: str, total: float) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    lock = threading.Lock()
    last_line = time.monotonic()
    bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    task = bar.add_task(escape(label), total=total)

    def advance(amount: float) -> None:
        nonlocal last_line
        with lock:
            bar.advance(task, amount)
            if bar.disable and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                say(f"{label}: {bar.tasks[0].percentage:.0f}%")

    with bar:
        yield advance
