"""`doctor`: the toolchain and the cache in use. It installs and changes nothing."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyanalysis.backends.stan.programs import intact_manifest
from pyanalysis.backends.stan.toolchain import cache_folder, existing_toolchain, our_prefix
from pyanalysis.core.errors import RunError
from pyanalysis.core.results import Description, Table, versions
from pyanalysis.core.words import counted
from pyanalysis.report.result import Result

if TYPE_CHECKING:
    import pandas as pd

GB = 10**9


@dataclass(frozen=True)
class Item:
    name: str
    found: str
    remedy: str | None = None
    """Set only for a problem that would stop a run."""


@dataclass(frozen=True, repr=False)
class Health(Result):
    items: tuple[Item, ...]
    versions: dict[str, str]

    @property
    def verdict(self) -> str:
        return "broken" if any(item.remedy for item in self.items) else "ready"

    def describe(self) -> Description:
        remedies = [item.remedy for item in self.items if item.remedy]
        headline = f"{counted(len(remedies), 'problem')} would stop Stan." if remedies else "Ready."
        rows = [[item.name, item.found] for item in self.items] + [
            list(pair) for pair in self.versions.items()
        ]
        return Description(headline, [*remedies, Table("", ["what", "in use"], rows)])

    def to_dict(self) -> dict[str, Any]:
        return {"verdict": self.verdict} | asdict(self)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.items)


def doctor() -> Health:
    """What a run would use, and what to do about anything that would stop it."""
    return Health((*_toolchain(), *_folders()), versions("arviz", "cmdstanpy"))


def _toolchain() -> Iterator[Item]:
    try:
        tools = existing_toolchain()
    except RunError as error:
        yield Item("CmdStan", "not usable", str(error))
        return
    if tools is None:
        state = "damaged or half installed" if our_prefix().exists() else "none yet"
        yield Item("CmdStan", f"{state}: the first run that needs it installs it from conda-forge")
        yield _room("room to install", cache_folder(), 2 * GB, "PYANALYSIS_CACHE")
        return
    yield Item("CmdStan", f"{tools.version} in {tools.home}, from {tools.origin}")
    environment = os.environ | tools.environment
    for name, program in [("compiler", environment.get("CXX", "c++").split()[0]), ("make", "make")]:
        path = shutil.which(program, path=environment.get("PATH"))
        remedy = f"Install {program}, or unset CMDSTAN so that pyanalysis brings its own."
        yield Item(name, path or "missing", None if path else remedy)


def _folders() -> Iterator[Item]:
    yield _room("cache", cache_folder(), GB // 20, "PYANALYSIS_CACHE")
    manifests = [intact_manifest(entry) for entry in (cache_folder() / "models").glob("*/")]
    damaged = f", and {manifests.count(None)} damaged that will be built again" if None in manifests else ""
    yield Item("compiled programs", f"{len(manifests) - manifests.count(None)}{damaged}")
    yield _room("scratch", Path(tempfile.gettempdir()), GB // 2, "TMPDIR")


def _room(name: str, folder: Path, needed: int, variable: str) -> Item:
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    free = shutil.disk_usage(existing).free
    usable = existing.is_dir() and os.access(existing, os.W_OK) and free >= needed
    remedy = f"{folder} must be writable, with {needed / GB:g} GB free. Fix that, or change {variable}."
    return Item(name, f"{folder} ({free / GB:.1f} GB free)", None if usable else remedy)
