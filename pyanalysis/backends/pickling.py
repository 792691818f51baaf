"""Users' functions and models as bytes, for a process that may not have their files."""

import io
import marshal
import sys
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle

from pyanalysis.core.users_code import is_users


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # cloudpickle drops the name of a function's file, which an error needs to show the user's line.
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def pickled(value: object) -> bytes:
    """Scripts, tests and notebooks travel whole. Packages travel by name, and must be there to import."""
    already = cloudpickle.list_registry_pickle_by_value()
    scripts = [
        module
        for name, module in sys.modules.copy().items()
        if _is_script(getattr(module, "__dict__", {}).get("__file__"))
        and module.__name__ == name
        and name not in already
    ]
    for module in scripts:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(file := io.BytesIO()).dump(value)
        return file.getvalue()
    finally:
        for module in scripts:
            cloudpickle.unregister_pickle_by_value(module)


@cache
def _is_script(file: str | None) -> bool:
    return bool(file and is_users(file) and not Path(file).with_name("__init__.py").exists())
