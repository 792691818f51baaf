"""All that the checks know of an inference method. A new back end is one class that subclasses `Backend`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.draws import Draws

type Values = Mapping[str, Any]
"""Data, or values of parameters, by name."""
type Simulator = Callable[[np.random.Generator], tuple[Values, Values]]
"""Gives parameters from the prior, and data drawn given them."""


class DataRefused(InputError):
    """The model does not accept these data."""


class FitFailed(RunError):
    """This fit gave no draws, though a fit of other data might."""


@dataclass(frozen=True)
class Declared:
    """The variables of a model that declares them."""

    data: tuple[str, ...]
    """Those that every fit must be given."""
    parameters: tuple[str, ...]
    derived: Mapping[str, bool]
    """Those that follow from the parameters, and whether each is an array."""
    log_likelihood: str | None = None
    """The variable whose sum it is."""
    is_models_own: bool = False
    """That log likelihood is taken from the model itself, so it misses any data that the model misses."""


@dataclass(frozen=True)
class Profile:
    identity: Mapping[str, Any]
    """Whatever changes the draws, as JSON. A stored run resumes only while this is the same."""
    versions: Mapping[str, str] = field(default_factory=dict)
    declared: Declared | None = None


@runtime_checkable
class Backend(Protocol):
    """Only `name`, `profile` and `fit` are required."""

    @property
    def name(self) -> str:
        """What results call it."""

    @property
    def independent(self) -> bool:
        """Whether a fit's draws are. If not, its chain is thinned until they are as good as independent."""
        return False

    @property
    def in_python(self) -> bool:
        """Python gets processes of its own to run in, and `profile` cannot tell if its code has changed."""
        return True

    def profile(self) -> Profile: ...

    def fit(self, data: Values, seed: np.random.SeedSequence, size: int, thin: int = 1) -> Draws:
        """One chain of `size` draws past its warm-up, each `thin` iterations after the last."""

    def values_at(self, data: Values, seed: np.random.SeedSequence, parameters: Values) -> Draws:
        """The `declared` variables at these parameters, as one draw. `seed` is that of the fit."""
        raise RunError(f"{self.name} declares variables, but has no `values_at` to work them out.")

    def simulator(self) -> Simulator:
        """The model's own, if it can draw its parameters and data."""
        raise InputError(f"{self.name} cannot simulate its own data: give --simulator FILE.py:NAME.")

    def prepare(self) -> None:
        """Slow work, such as compiling, which each process does once and no timeout covers."""
        return

    def on(self, runner: Runner) -> Backend:
        """The same back end, starting any processes through this runner."""
        return self
