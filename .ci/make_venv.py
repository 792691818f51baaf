"""Create the virtual environment named on the command line, on Python 3.12 or later.

Runs on Python 3.10 or later. Where that is too old for ArviZ, a newer one comes from conda-forge.
"""

import asyncio
import subprocess
import sys
import tempfile
import venv
from pathlib import Path


def python_from_conda_forge(prefix: Path) -> Path:
    print("This python3 is older than 3.12: fetching a newer one from conda-forge.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        venv.create(scratch, with_pip=True, symlinks=True)
        helper = Path(scratch, "bin", "python")
        subprocess.run([helper, "-m", "pip", "install", "-qq", "py-rattler"], check=True)
        subprocess.run([helper, __file__, "--install-python", prefix], check=True)
    return prefix / "bin" / "python"


async def install_python(prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], ["python 3.13.*"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    target = Path(sys.argv[-1]).resolve()
    if "--install-python" in sys.argv:
        asyncio.run(install_python(target))
    else:
        new_enough = sys.version_info >= (3, 12)
        python = sys.executable if new_enough else python_from_conda_forge(target / "base")
        subprocess.run([python, "-m", "venv", target], check=True)
