"""Check Stan samplers and models against exact answers, and judge whether dice and rates are fair.

Names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyanalysis.core.errors import InputError as InputError
    from pyanalysis.core.errors import RunError as RunError

_HOMES = {
    "InputError": "core.errors",
    "RunError": "core.errors",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pyanalysis' has no attribute {name!r}")
    return getattr(import_module(f"pyanalysis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
