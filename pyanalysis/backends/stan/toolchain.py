"""Find the user's CmdStan, or bring one with its compiler from conda-forge."""

import os
import re
import shutil
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import platformdirs

from pyanalysis.backends.runner import ProcessFailed, Runner
from pyanalysis.backends.stan import conda_forge
from pyanalysis.core.errors import RunError
from pyanalysis.core.progress import say

SECONDS_TRUSTED = 30
"""Checking our install's files takes 0.15 s, and one command asks for it several times."""
OUR_VERSION = "2.39"
OLDEST_VERSION = (2, 36)  # the first with sum_to_zero_vector


@dataclass(frozen=True)
class Toolchain:
    home: Path
    version: str
    origin: str
    environment: dict[str, str]
    """What a compile needs on top of the user's environment."""

    @property
    def stanc(self) -> Path:
        return self.home / "bin" / "stanc"


def cache_folder() -> Path:
    chosen = os.environ.get("PYANALYSIS_CACHE") or platformdirs.user_cache_dir("pyanalysis")
    return Path(chosen).expanduser().resolve()


def our_prefix() -> Path:
    return cache_folder() / f"cmdstan-{OUR_VERSION}"


def existing_toolchain() -> Toolchain | None:
    """The CmdStan that a run would use, if it would not have to install one."""
    if home := os.environ.get("CMDSTAN"):
        return _at(Path(home).expanduser().resolve(), "the CMDSTAN variable")
    if (active := os.environ.get("CONDA_PREFIX")) and Path(active, "bin", "cmdstan").is_dir():
        return _at(Path(active, "bin", "cmdstan"), "the active conda environment")
    return _ours() if conda_forge.is_intact(our_prefix()) else None


def toolchain() -> Toolchain:
    choices = (os.environ.get("CMDSTAN"), os.environ.get("CONDA_PREFIX"), our_prefix())
    found = _checked(choices, int(time.monotonic() / SECONDS_TRUSTED))
    return found if found.stanc.exists() else _checked.__wrapped__(choices, 0)


@lru_cache(maxsize=1)
def _checked(choices: object, period: int) -> Toolchain:
    """The arguments only say when to look again."""
    if found := existing_toolchain():
        return found
    _install(our_prefix())
    return _ours()


def _ours() -> Toolchain:
    return _at(our_prefix() / "bin" / "cmdstan", "pyanalysis's cache")


def _at(home: Path, origin: str) -> Toolchain:
    makefile = home / "makefile"
    found = makefile.is_file() and re.search(r"CMDSTAN_VERSION := ((\d+)\.(\d+)\S*)", makefile.read_text())
    remedy = "Point it at another CmdStan, or unset it and pyanalysis will install its own."
    if not found or not (home / "bin" / "stanc").is_file():
        raise RunError(f"There is no built CmdStan in {home}, which comes from {origin}. {remedy}")
    if (int(found[2]), int(found[3])) < OLDEST_VERSION:
        oldest = ".".join(map(str, OLDEST_VERSION))
        raise RunError(f"CmdStan {found[1]}, from {origin}, is older than {oldest}. {remedy}")
    return Toolchain(home, found[1], origin, _conda_compiler(home.parent))


def _conda_compiler(tools: Path) -> dict[str, str]:
    """A CmdStan from conda links only with the compiler beside it, whether or not conda is active."""
    for compiler in [*tools.glob("*-conda-*-g++"), *tools.glob("*-apple-*-clang++")]:
        return {"CXX": compiler.name, "PATH": f"{tools}{os.pathsep}{os.environ.get('PATH', '')}"}
    return {}


def _install(prefix: Path) -> None:
    say(f"Installing CmdStan {OUR_VERSION} and its compiler from conda-forge into {prefix} (1 GB, once).")
    command = [sys.executable, "-P", conda_forge.__file__, f"cmdstan {OUR_VERSION}.*", prefix]
    try:
        Runner().run("The installer", command, has_children=True)
    except ProcessFailed as error:
        raise RunError(
            f"Could not install CmdStan from conda-forge: {error.output.strip() or error}\n"
            "Check the network and the free disk space, or set CMDSTAN to a CmdStan that you have."
        ) from None
    finally:
        # Leave no half-made install, unless it is another run's and still under way.
        with suppress(OSError), conda_forge.lock_on(prefix).acquire(blocking=False):
            if not conda_forge.is_intact(prefix):
                shutil.rmtree(prefix)
