"""Where many small tasks run: on this machine's cores, or on a Dask cluster."""

import itertools
import pickle
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

from pyanalysis.backends.pickling import pickled
from pyanalysis.backends.runner import ProcessFailed, Runner
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.core.progress import say

type Task[Value] = Callable[[Runner], Value]
"""It must pickle, and name no file: it may run on another machine, with that machine's `Runner`."""

TASKS_A_SLOT = 3
SECONDS_TO_CONNECT = 15
SECONDS_FOR_A_WORKER = 300
SECONDS_BETWEEN_LOOKS = 1


@dataclass(frozen=True)
class Executor:
    submit: Callable[[Task[Any]], Future[Any]]
    slots: Callable[[], int]
    """How many tasks can run at once. A cluster may grow and shrink, and this waits while it has none."""
    collect: Callable[[Future[Any]], Any] = Future.result

    def completed[Value](self, tasks: Iterable[Task[Value]]) -> Iterator[Value]:
        """The tasks' values as they come. Only a few tasks exist at a time, so memory stays flat."""
        waiting = iter(tasks)
        running: set[Future[Value]] = set()
        while True:
            room = max(0, TASKS_A_SLOT * self.slots() - len(running))
            running |= {self.submit(task) for task in itertools.islice(waiting, room)}
            if not running:
                return
            done, running = wait(running, SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED)
            yield from map(self.collect, done)

    def value[Value](self, future: Future[Value]) -> Value:
        while not wait([future], SECONDS_BETWEEN_LOOKS).done:
            self.slots()
        return self.collect(future)


@contextmanager
def executor(
    jobs: int | None = None, scheduler: str | None = None, *, in_this_thread: bool = False
) -> Iterator[Executor]:
    """Leaving the block abandons the tasks that are left."""
    if jobs is not None and scheduler is not None:
        raise InputError("--jobs counts this machine's processes, so it does not go with --scheduler.")
    if in_this_thread:
        yield Executor(partial(_at_once, Runner(jobs)), lambda: 1)
        return
    with _on_this_machine(jobs) if scheduler is None else _on_a_cluster(scheduler) as chosen:
        yield chosen


def _at_once[Value](runner: Runner, task: Task[Value]) -> Future[Value]:
    done: Future[Value] = Future()
    done.set_result(task(runner))
    return done


@contextmanager
def _on_this_machine(jobs: int | None) -> Iterator[Executor]:
    runner = Runner(jobs)
    # Threads are enough, as the work is in other processes. The spare ones read output meanwhile.
    threads = ThreadPoolExecutor(2 * runner.jobs)
    try:
        yield Executor(lambda task: threads.submit(task, runner), lambda: runner.jobs)
    finally:
        runner.close()
        threads.shutdown(cancel_futures=True)


@contextmanager
def _on_a_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise RunError("--scheduler needs Dask: pip install 'pyanalysis[dask]'") from None
    try:
        get_address_host_port(address)  # a Client that finds a bad address itself cannot be closed
    except (ValueError, TypeError, NotImplementedError):
        raise InputError(f"--scheduler takes an address such as tcp://HOST:8786, not {address!r}.") from None

    @contextmanager
    def dasks_errors() -> Iterator[None]:
        try:
            yield
        except (InputError, RunError):
            raise
        except Exception as error:  # they share no base class
            raise RunError(f"The Dask cluster at {address} failed: {type(error).__name__}: {error}") from None

    def submit(task: Task[Any]) -> Future[Any]:
        with dasks_errors():
            return pool.submit(_on_a_worker, pickled(task))

    def collect(future: Future[Any]) -> Any:
        with dasks_errors():
            return future.result()

    @lru_cache(maxsize=1)
    def threads_at(second: int) -> int:
        with dasks_errors():
            if not client.nthreads():
                say(f"The Dask cluster at {address} has no workers. Waiting up to {SECONDS_FOR_A_WORKER} s.")
                try:
                    client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
                except TimeoutError:
                    raise RunError(f"No worker came to the Dask cluster at {address}.") from None
            return max(1, sum(client.nthreads().values()))

    with dasks_errors():
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    try:
        pool = client.get_executor(pure=False)
        yield Executor(submit, lambda: threads_at(int(time.monotonic())), collect)
    finally:
        client.close()


@cache
def _runner_of(thread: int) -> Runner:
    """It outlives a task, and so does its Python process with the model that it has compiled."""
    return Runner(1)


def _on_a_worker(task: bytes) -> Any:
    try:
        return pickle.loads(task)(_runner_of(threading.get_ident()))
    except ProcessFailed as error:  # only its words need to travel back
        raise RunError(str(error)) from None
