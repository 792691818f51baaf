"""Find the user's CmdStan, or bring one with its compiler from conda-forge."""

import asyncio
import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from pyanalysis.core.errors import RunError
from pyanalysis.core.files import atomic
from pyanalysis.core.progress import say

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
    return _at(our_prefix() / "bin" / "cmdstan", "pyanalysis's cache") if _is_intact(our_prefix()) else None


def toolchain() -> Toolchain:
    if found := existing_toolchain():
        return found
    with FileLock(f"{our_prefix()}.lock"):
        if not _is_intact(our_prefix()):  # another run may have installed it while we waited
            _install(our_prefix())
    return toolchain()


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


def _is_intact(prefix: Path) -> bool:
    """The inventory is written last, so it also tells a finished install from a killed one."""
    try:
        inventory = json.loads((prefix / "inventory.json").read_text())
        return all(os.lstat(f"{prefix}/{name}").st_size == size for name, size in inventory.items())
    except (OSError, ValueError):
        return False


def _install(prefix: Path) -> None:
    say(f"Installing CmdStan {OUR_VERSION} and its compiler from conda-forge into {prefix} (1 GB, once).")
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        # A thread of its own, because a notebook's thread already runs an event loop.
        ThreadPoolExecutor(1).submit(asyncio.run, _fetch(prefix)).result()
    except Exception as error:  # rattler's errors share no base class
        shutil.rmtree(prefix, ignore_errors=True)
        raise RunError(
            f"Could not install CmdStan from conda-forge: {error}\n"
            "Check the network and the free disk space, or set CMDSTAN to a CmdStan that you have."
        ) from error
    shutil.rmtree(prefix / "downloads")
    _escape_spaces(prefix)
    files = (folder / name for folder, _, names in prefix.walk() for name in names)
    # make rewrites its dependency lists (.d) as it pleases.
    sizes = {str(path.relative_to(prefix)): path.lstat().st_size for path in files if path.suffix != ".d"}
    with atomic(prefix / "inventory.json") as draft:
        draft.write_text(json.dumps(sizes))


def _escape_spaces(prefix: Path) -> None:
    """conda writes its prefix unquoted into one option of CmdStan's and one of the linker's."""
    for file in [prefix / "bin/cmdstan/make/local", *prefix.glob("lib/gcc/*/*/specs")]:
        text = file.read_text(encoding="utf-8")
        for option in (f"TBB_INC={prefix}", f"-rpath {prefix}"):
            text = text.replace(option, option.replace(str(prefix), str(prefix).replace(" ", "\\ ")))
        file.write_text(text, encoding="utf-8")


async def _fetch(prefix: Path) -> None:
    import rattler

    downloads = prefix / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [f"cmdstan {OUR_VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
