import runpy
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def planted(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks" / "planted_kernels.py")))
