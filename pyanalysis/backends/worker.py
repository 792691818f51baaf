"""A Python process that calls functions for us, one at a time.

`multiprocessing` would run the user's script again, or fork a process whose threads JAX cannot survive, and
it cannot start inside a Dask worker.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

from pyanalysis.core.errors import InputError, RunError

_STANDARD_ERROR = 2
# There is a worker for each core, so their libraries' own threads would only fight.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Worker:
    def __init__(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=_STANDARD_ERROR,  # what users print stays out of our results
                env=_ONE_THREAD
                | os.environ
                | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                pass_fds=[theirs.fileno()],
                process_group=0,
            )

    def call[Value](self, function: Callable[..., Value], *arguments: Any) -> Value:
        """Raises EOFError or ConnectionError if the process ends first."""
        self._pipe.send((function, arguments))
        value, error = self._pipe.recv()
        if error:
            raise error
        return value

    def close(self) -> None:
        """Once its process has been killed."""
        self._pipe.close()
        self.process.wait()


def _serve(pipe: Connection) -> None:
    os.set_inheritable(pipe.fileno(), False)
    with suppress(EOFError, ConnectionError):  # our parent has ended
        while True:
            function, arguments = pipe.recv()
            try:
                pipe.send((function(*arguments), None))
            except (InputError, RunError) as error:
                pipe.send((None, error))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
