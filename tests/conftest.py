import os
import subprocess
import sys
from pathlib import Path

import pytest

# Tests run side by side, so BLAS threads would only fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def users_die(root):
    """A user's program for the Dirichlet model, with a switch for ways to go wrong."""
    return root / "tests" / "validation" / "users_die.stan"


@pytest.fixture(scope="session")
def command():
    """Start the real command, with further environment variables as keywords."""

    def start(*words, **environment):
        return subprocess.Popen(
            [sys.executable, "-m", "pyanalysis", *map(str, words)],
            env=os.environ | {name: str(value) for name, value in environment.items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command in this process. Gives its status, output and errors."""
    from pyanalysis.cli import main

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["pyanalysis", *map(str, words)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run
