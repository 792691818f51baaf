"""Back ends that are written in Python, run so that a fit can hang or crash and cost only itself."""

import pickle
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NoReturn, Self

import numpy as np

from pyanalysis.backends.pickling import pickled
from pyanalysis.backends.protocol import Backend, Profile, Values
from pyanalysis.backends.runner import ProcessFailed, Runner, hung
from pyanalysis.backends.settings import Settings
from pyanalysis.core.errors import InputError
from pyanalysis.core.progress import say
from pyanalysis.core.seeds import stream
from pyanalysis.core.users_code import prints_aside, users_code
from pyanalysis.draws import Draws


@dataclass(frozen=True)
class Isolated(Backend):
    backend: Backend | bytes
    """Pickled for the runner's worker processes, or as it is, to run in this thread."""
    label: str
    known: Profile
    settings: Settings
    independent: bool = False
    runner: Runner | None = None

    @classmethod
    def of(
        cls, backend: Backend, settings: Settings, *, jobs: int | None, on_a_cluster: bool = False
    ) -> Self:
        """One job stays in the user's process, where a debugger works. So does what cannot be pickled."""
        here = cls(backend, backend.name, backend.profile(), settings, backend.independent)
        if jobs == 1:
            return here
        try:
            return replace(here, backend=pickled(backend))
        except Exception as error:  # pickling can raise anything
            trouble = f"Cannot send {backend.name} to other processes ({error})."
            if on_a_cluster:
                raise InputError(trouble) from error
            say(f"{trouble} Its fits will run one at a time.")
            return here

    @property
    def name(self) -> str:
        return self.label

    @property
    def stays_here(self) -> bool:
        return not isinstance(self.backend, bytes)

    def on(self, runner: Runner) -> Self:
        return replace(self, runner=runner)

    def profile(self) -> Profile:
        return self.known

    def fit(self, data: Values, seed: np.random.SeedSequence, size: int, thin: int = 1) -> Draws:
        return self._call("fit", self.settings.warmup + size * thin, data, seed, size, thin)

    def values_at(self, data: Values, seed: np.random.SeedSequence, parameters: Values) -> Draws:
        return self._call("values_at", 1, data, seed, parameters)

    def sample(self, seed: np.random.SeedSequence, *, chains: int, draws: int) -> Draws:
        """Chains side by side, on the model's own data."""

        def chain(number: int) -> Draws:
            return self.fit({}, stream(seed, number), draws)

        assert self.runner
        return Draws.join(
            [*map(chain, range(chains))] if self.stays_here else self.runner.map(chain, range(chains))
        )

    def _call(self, method: str, iterations: int, *arguments: Any) -> Draws:
        what, seconds = f"The fit by {self.name}", self.settings.seconds_for(iterations)
        try:
            if not isinstance(self.backend, bytes):
                return _here(self.backend, method, seconds, *arguments)
            assert self.runner
            return self.runner.call(what, _in_a_worker, self.backend, method, seconds, *arguments)
        except _TimeIsUp:
            raise hung(what, seconds) from None
        except ProcessFailed as error:
            raise hung(what, seconds) if error.ended_by(signal.SIGALRM) else error from None


class _TimeIsUp(BaseException):
    """Not an Exception, so that the user's code does not catch it."""


def _here(backend: Backend, method: str, seconds: float, *arguments: Any) -> Draws:
    def interrupt(*_: object) -> NoReturn:
        raise _TimeIsUp

    with prints_aside():
        backend.prepare()
        with _alarm(seconds, interrupt):
            return getattr(backend, method)(*arguments)


def _in_a_worker(payload: bytes, method: str, seconds: float, *arguments: Any) -> Draws:
    backend = _loaded(payload)
    backend.prepare()
    # The default action ends the process, even deep in compiled code and even if our parent was killed.
    with _alarm(seconds, signal.SIG_DFL):
        return getattr(backend, method)(*arguments)


@lru_cache(maxsize=1)
def _loaded(payload: bytes) -> Backend:
    with users_code("Loading your code in another process, which --jobs 1 avoids,"):
        return pickle.loads(payload)


@contextmanager
def _alarm(seconds: float, handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # only that one gets signals
        yield
        return
    earlier_handler = signal.signal(signal.SIGALRM, handler)
    earlier_timer = signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *earlier_timer)
        signal.signal(signal.SIGALRM, earlier_handler)
