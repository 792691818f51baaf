"""A user's own function, `(data, rng, size) -> draws`."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyanalysis.backends.protocol import Backend, FitFailed, Profile, Values
from pyanalysis.core.errors import InputError
from pyanalysis.core.results import versions
from pyanalysis.core.users_code import check_arguments, users_code
from pyanalysis.draws import Draws
from pyanalysis.draws.readers import read_draws

MOST_KEPT = 4
"""Times `size`. Further draws would only slow the ranking."""

type Fitter = Callable[[Values, np.random.Generator, int], Any]


@dataclass(frozen=True)
class FunctionBackend(Backend):
    function: Fitter
    wanted: tuple[str, ...]
    """The scalars that it should give, which tell the axes of its arrays apart."""

    def __post_init__(self) -> None:
        check_arguments(
            self.function, ("data", "rng", "size"), "A fitter takes data, a NumPy generator and a size"
        )

    @property
    def name(self) -> str:
        name = getattr(self.function, "__name__", "<lambda>")
        return "your fitter" if name == "<lambda>" else name

    def profile(self) -> Profile:
        return Profile({"fitter": self.name}, versions())

    def fit(self, data: Values, seed: np.random.SeedSequence, size: int, thin: int = 1) -> Draws:
        rng = np.random.default_rng(seed)
        with users_code("The fitter", raises=FitFailed):
            returned = self.function(copy.deepcopy(data), rng, size * thin)
        try:
            draws = read_draws(returned, self.wanted).resampled(rng)
        except InputError as error:
            raise InputError(f"The fitter must return draws by name. {error}") from None
        # It may give several chains, or a number of draws of its own choosing.
        spaced = np.linspace(0, draws.size, min(MOST_KEPT * size, draws.size), endpoint=False).astype(int)
        return draws.with_values(draws.values.reshape(1, draws.size, len(draws.names))[:, spaced])
