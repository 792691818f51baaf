"""The back end for a model that a user hands us. PyMC and NumPyro are optional, and load only here."""

import sys
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from typing import Any

from pyanalysis.backends.protocol import Backend, Values
from pyanalysis.backends.settings import Settings
from pyanalysis.core.errors import InputError, RunError


def model_backend(model: object, settings: Settings) -> Backend | None:
    """For a PyMC model, or a `Backend` as it is. None for anything else."""
    if isinstance(model, getattr(sys.modules.get("pymc"), "Model", ())):
        refuse_algorithm(settings)
        from pyanalysis.backends.pymc import PyMCBackend

        return PyMCBackend(model, settings)
    if isinstance(model, Backend):
        refuse_algorithm(settings)
        return model
    return None


def numpyro_backend(
    function: Callable[..., Any], keywords: Values | None, settings: Settings, *, simulated: bool = False
) -> Backend:
    """Where its data will be `simulated`, an outcome needs no value among the `keywords`."""
    refuse_algorithm(settings)
    if not find_spec("numpyro"):
        raise RunError("A NumPyro model needs NumPyro: pip install 'pyanalysis[numpyro]'")
    if not callable(function) or not isinstance(keywords, Mapping | None):
        raise InputError("`numpyro` takes a model function, and `data` a dict of its keywords.")
    from pyanalysis.backends.numpyro import NumPyroBackend, with_outcomes

    keywords = dict(keywords or {})
    return NumPyroBackend.of(function, with_outcomes(function, keywords) if simulated else keywords, settings)


def refuse_algorithm(settings: Settings) -> None:
    if settings.is_approximate:
        raise InputError("--algorithm is for Stan programs. Anything else brings its own.")
