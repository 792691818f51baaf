"""A user's simulator: loading it, calling it, and checking what it returns."""

import hashlib
import json
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.draws.chains import flat_names
from pyanalysis.draws.rounding import Floats

type Simulator = Callable[[np.random.Generator], tuple[Mapping[str, Any], Mapping[str, Any]]]


@dataclass(frozen=True, eq=False)
class Simulation:
    """True values and the data drawn from them, by Stan's names."""

    parameters: dict[str, Floats]
    data: dict[str, Any]
    log_likelihood: Callable[[Mapping[str, Any]], Floats] | None = None
    """Of these data, where the model can give it without Stan."""

    @classmethod
    def of(cls, returned: Any) -> "Simulation":
        """From what a simulator returned. It is copied, as a simulator may reuse its arrays."""
        is_pair = isinstance(returned, tuple | list) and len(returned) == 2
        if not (is_pair and all(isinstance(part, Mapping) for part in returned)):
            raise InputError(f"A simulator returns two dicts, (parameters, data), not {returned!r:.80}.")
        parameters, data = returned
        return cls(
            {str(name): _true_value(name, value) for name, value in parameters.items()},
            {str(name): _plain(name, value) for name, value in data.items()},
        )

    @property
    def names(self) -> list[str]:
        """One for each scalar, such as `theta[2]`."""
        return [flat for name, value in self.parameters.items() for flat in flat_names(name, value.shape)]

    @property
    def digest(self) -> str:
        truth = {name: value.tolist() for name, value in self.parameters.items()}
        return hashlib.sha256(json.dumps([truth, self.data], sort_keys=True).encode()).hexdigest()[:16]


def load_simulator(simulator: Simulator | PathLike) -> Simulator:
    """From a function, or `FILE.py:NAME`."""
    if callable(simulator):
        return simulator
    file, _, name = str(simulator).rpartition(":")
    if not (file and name.isidentifier()):
        raise InputError(f"--simulator takes FILE.py:NAME, a file and a function in it, not {simulator}.")
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise InputError(f"There is no simulator at {file}.")
    module = sys.modules["pyanalysis_simulator"] = ModuleType("pyanalysis_simulator")
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # it may import its neighbours, as a script can
    with users_code(f"Loading {file}"):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    if not callable(function := getattr(module, name, None)):
        raise InputError(f"{file} has no function named {name}.")
    return function


@contextmanager
def users_code(what: str) -> Iterator[None]:
    """Turn its errors into one of ours, and keep what it prints out of our results."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        # The first frames are this one and our caller's.
        theirs = traceback.extract_tb(error.__traceback__)[2:3]
        where = "".join(f" at line {frame.lineno} of {Path(frame.filename).name}" for frame in theirs)
        raise InputError(f"{what} raised {type(error).__name__}{where}: {error}") from error


def _true_value(name: str, value: Any) -> Floats:
    try:
        array = np.array(value)
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise InputError(f"The simulator's {name} must be a finite number or an array of them: {value!r:.80}")
    return array.astype(float)


def _plain(name: str, value: Any) -> Any:
    try:
        return json.loads(json.dumps(value, default=lambda array: np.asarray(array).tolist()))
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"The simulator's {name} must be a number or an array: {value!r:.80}") from None
