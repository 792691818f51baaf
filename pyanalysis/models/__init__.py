"""The built-in models. A model is `stan/NAME.stan` plus a module here, NAME.py, that sets `MODEL`."""

from pyanalysis.models.cases import Case, load_cases, model_named, model_names, suite
from pyanalysis.models.protocol import Model

__all__ = ["Case", "Model", "load_cases", "model_named", "model_names", "suite"]
