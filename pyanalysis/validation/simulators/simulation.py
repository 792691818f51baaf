"""One draw of a simulator: true values, and the data that they gave."""

import copy
import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyanalysis.backends.protocol import Values
from pyanalysis.core.errors import InputError
from pyanalysis.core.plain import plain
from pyanalysis.draws.chains import flat_names
from pyanalysis.stats.ranks import Floats


@dataclass(frozen=True, eq=False)
class Simulation:
    parameters: dict[str, Floats]
    data: dict[str, Any]
    """As the simulator gave them."""
    log_likelihood: Callable[[Values], Floats] | None = None
    """Of these data, where the simulator's model gives it."""

    @classmethod
    def of(cls, returned: Any) -> "Simulation":
        """From what a simulator returned. It is copied, as a simulator may reuse its arrays."""
        is_pair = isinstance(returned, tuple | list) and len(returned) == 2
        if not (is_pair and all(isinstance(part, Mapping) for part in returned)):
            raise InputError(f"A simulator returns two dicts, (parameters, data), not {returned!r:.80}.")
        parameters, data = returned
        return cls(
            {str(name): _true_value(name, value) for name, value in parameters.items()},
            {str(name): _datum(name, value, copy.deepcopy) for name, value in data.items()},
        )

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: value.shape for name, value in self.parameters.items()}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """One for each scalar, such as `theta[2]`."""
        return tuple(flat for name, shape in self.shapes.items() for flat in flat_names(name, shape))

    @property
    def truth(self) -> Floats:
        """In the order of `names`."""
        return np.concatenate([[], *(value.ravel() for value in self.parameters.values())])

    @property
    def plain_data(self) -> dict[str, Any]:
        return {name: _datum(name, value, plain) for name, value in self.data.items()}

    @property
    def data_digest(self) -> str:
        return Simulation({}, self.data).digest

    @cached_property
    def digest(self) -> str:
        truth = {name: value.tolist() for name, value in self.parameters.items()}
        return hashlib.sha256(json.dumps([truth, self.plain_data], sort_keys=True).encode()).hexdigest()[:16]


def _true_value(name: str, value: Any) -> Floats:
    try:
        array = np.array(value)
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise InputError(f"The simulator's {name} must be a finite number or an array of them: {value!r:.80}")
    return array.astype(float)


def _datum(name: str, value: Any, copied: Callable[[Any], Any]) -> Any:
    try:
        return copied(value)
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"The simulator's {name} must be a number or an array: {value!r:.80}") from None
