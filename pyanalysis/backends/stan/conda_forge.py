"""Install a package from conda-forge: `python conda_forge.py SPEC PREFIX`.

It runs as a process of its own, because rattler's threads cannot be interrupted cleanly.
"""

import asyncio
import json
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock


def is_intact(prefix: Path) -> bool:
    """The inventory is written last, so it also tells a finished install from a killed one."""
    try:
        inventory = json.loads((prefix / "inventory.json").read_text())
        return all(os.lstat(f"{prefix}/{name}").st_size == size for name, size in inventory.items())
    except (OSError, ValueError):
        return False


def lock_on(prefix: Path) -> FileLock:
    return FileLock(f"{prefix}.lock")


def install(spec: str, prefix: Path) -> None:
    with lock_on(prefix):
        if is_intact(prefix):  # another run installed it while we waited
            return
        shutil.rmtree(prefix, ignore_errors=True)
        asyncio.run(_fetch(spec, prefix))
        _escape_spaces(prefix)
        files = (folder / name for folder, _, names in prefix.walk() for name in names)
        # make rewrites its dependency lists (.d) as it pleases.
        sizes = {str(path.relative_to(prefix)): path.lstat().st_size for path in files if path.suffix != ".d"}
        (prefix / "inventory.json").write_text(json.dumps(sizes))


async def _fetch(spec: str, prefix: Path) -> None:
    import rattler

    downloads = prefix / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
    shutil.rmtree(downloads)


def _escape_spaces(prefix: Path) -> None:
    """conda writes its prefix unquoted into one option of CmdStan's and one of the linker's."""
    escaped = str(prefix).replace(" ", "\\ ")
    for file in [*prefix.glob("bin/cmdstan/make/local"), *prefix.glob("lib/gcc/*/*/specs")]:
        text = file.read_text(encoding="utf-8")
        for option in ("TBB_INC=", "-rpath "):
            text = text.replace(f"{option}{prefix}", f"{option}{escaped}")
        file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    try:
        install(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # rattler's errors share no base class
        print(error, flush=True)
        os._exit(1)  # its threads may still be running, and would panic at a normal exit
