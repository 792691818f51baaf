"""Run processes side by side, and leave none behind."""

import math
import os
import resource
import signal
import subprocess
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyanalysis.backends.worker import Worker
from pyanalysis.core.errors import RunError
from pyanalysis.core.options import chosen_jobs

LINES_OF_OUTPUT = 15
LONGEST_LINE = 400


class ProcessFailed(RunError):
    def __init__(self, what: str, how: str, output: str) -> None:
        self.what, self.how, self.output = what, how, output
        lines = [line.expandtabs()[:LONGEST_LINE] for line in output.splitlines() if line.strip()][
            -LINES_OF_OUTPUT:
        ]
        super().__init__("\n".join([f"{what} {how}." + (" Its last words:" if lines else ""), *lines]))

    def ended_by(self, *signals: signal.Signals) -> bool:
        return self.how.endswith(tuple(str(signal.strsignal(one)) for one in signals))


class ProcessHung(ProcessFailed):
    pass


class Runner:
    """At most `jobs` processes at once, however many threads ask. One failure in `map` stops them all."""

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = chosen_jobs(jobs)
        self._slots = threading.Semaphore(self.jobs)
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._idle: list[Worker] = []
        self._failure: BaseException | None = None

    def map[Item, Value](self, work: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        """`work` on each item, in threads. Calls may nest."""

        def guarded(item: Item) -> Value:
            try:
                self._refuse_if_stopped()
                return work(item)
            except BaseException as error:
                raise self.stop(error) from None

        items = list(items)
        if len(items) == 1:  # a user's function then runs where Ctrl-C reaches it
            return [guarded(items[0])]
        # One thread more than processes, so that the cores stay busy while a thread reads its output.
        with ThreadPoolExecutor(self.jobs + (self.jobs > 1)) as threads:
            try:
                return list(threads.map(guarded, items))
            except KeyboardInterrupt as interrupt:
                self.stop(interrupt)
                raise

    def run(
        self,
        what: str,
        command: Sequence[object],
        *,
        timeout: float | None = None,
        environment: Mapping[str, str] | None = None,
        folder: Path | None = None,
        has_children: bool = False,
    ) -> str:
        """Run a command to its end and return what it printed. `what` names it in an error."""
        with self._slots:
            with self._lock:
                self._refuse_if_stopped()
                process = subprocess.Popen(
                    [str(word) for word in command],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    env=environment,
                    cwd=folder,
                    process_group=0 if has_children else None,
                )
                self._running.add(process)
            with process:
                try:
                    _limit_cpu(process, timeout)
                    output = process.communicate(timeout=timeout)[0].decode(errors="replace")
                except subprocess.TimeoutExpired as late:
                    raise hung(what, late.timeout, (late.output or b"").decode(errors="replace")) from None
                finally:
                    with self._lock:
                        _kill(process)
                        self._running.remove(process)
        if process.returncode != 0:
            raise _ended(what, process.returncode, output)
        return output

    def call[Value](self, what: str, function: Callable[..., Value], *arguments: Any) -> Value:
        """Call a function in a Python process, which is kept for the next call until `stop`."""
        with self._slots:
            with self._lock:
                self._refuse_if_stopped()
                worker = self._idle.pop() if self._idle else Worker()
                self._running.add(worker.process)
            try:
                return worker.call(function, *arguments)
            except (EOFError, ConnectionError):
                raise _ended(what, worker.process.wait(), "") from None
            except KeyboardInterrupt as interrupt:
                raise self.stop(interrupt) from None
            finally:
                with self._lock:
                    self._running.remove(worker.process)
                    if self._failure or worker.process.poll() is not None:
                        worker.close()
                    else:
                        self._idle.append(worker)

    def stop(self, cause: BaseException) -> BaseException:
        """Kill every process, start no more, and return the first cause of stopping."""
        with self._lock:
            self._failure = self._failure or cause
            for process in self._running:
                _kill(process)
            while self._idle:
                _kill(self._idle[-1].process)
                self._idle.pop().close()
            return self._failure

    def close(self) -> None:
        self.stop(RunError("The run has ended."))

    def _refuse_if_stopped(self) -> None:
        if self._failure:
            raise self._failure


def hung(what: str, seconds: float, output: str = "") -> ProcessHung:
    return ProcessHung(what, f"did not finish in {seconds:.3g} s (--timeout allows more)", output)


def _ended(what: str, status: int, output: str) -> ProcessFailed:
    how = f"failed with status {status}" if status >= 0 else f"ended: {signal.strsignal(-status)}"
    return ProcessFailed(what, how, output)


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with suppress(ProcessLookupError):  # it leads no group
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()


def _limit_cpu(process: subprocess.Popen[bytes], timeout: float | None) -> None:
    """If we are killed outright, a program that never ends must still end. Linux only."""
    if timeout and hasattr(resource, "prlimit"):
        with suppress(ProcessLookupError, PermissionError):
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (math.ceil(timeout) + 5,) * 2)
