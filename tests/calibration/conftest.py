import runpy
from functools import partial
from pathlib import Path

import pytest

import pyanalysis

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def correct():
    return runpy.run_path(str(HERE / "switches.py"))["correct"]


@pytest.fixture(scope="session")
def calibrate(correct):
    """`sbc` on the test program, with short chains."""
    settings = {"seed": 1, "warmup": 150, "samples": 400}
    return partial(pyanalysis.sbc, stan=HERE / "switches.stan", simulator=correct, **settings)


@pytest.fixture(scope="session")
def reference(calibrate):
    """The run that every other way of running must repeat."""
    return calibrate(simulations=80, jobs=2)


@pytest.fixture(scope="session")
def with_data(correct):
    """The correct simulator with some data changed, wherever `when(data)` holds."""

    def changed(when=lambda data: True, **changes):
        def simulator(rng):
            parameters, data = correct(rng)
            return parameters, data | changes if when(data) else data

        return simulator

    return changed
