"""Stan programs, compiled once into the user's cache."""

import hashlib
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from pyanalysis.backends.runner import ProcessFailed, Runner
from pyanalysis.backends.stan.source.gates import Gates, gated
from pyanalysis.backends.stan.toolchain import Toolchain, cache_folder, toolchain
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike, atomic
from pyanalysis.core.progress import say

type Variables = dict[str, dict[str, dict[str, object]]]
"""stanc's list, by block (`inputs`, `parameters`, ...) and name, of each `type` and `dimensions`."""

_COMMENT_OR_STRING = r'//[^\n]*|/\*[\s\S]*?\*/|"[^"]*"'

# CmdStanPy compiles with the process's own environment and working folder, so it gets a process.
_COMPILE = """
import sys, cmdstanpy
cmdstanpy.disable_logging()
try:
    cmdstanpy.compile_stan_file(sys.argv[1])
except ValueError as error:
    sys.exit(str(error))
"""


@dataclass(frozen=True)
class Program:
    """A program's whole text, includes and all, so that it can be compiled anywhere."""

    name: str
    source: str
    digest: str
    """Stored runs know the program by this."""
    has_gates: bool = False
    """It is compiled with a switch on each term of its density."""

    @property
    def code(self) -> str:
        """The source without its comments and strings."""
        return re.sub(_COMMENT_OR_STRING, "", self.source)

    @property
    def has_random_data(self) -> bool:
        """Whether `transformed data` calls an `_rng`."""
        block = re.search(
            r"\btransformed\s+data\b(.*?)(\b(parameters|model|generated)\b|$)", self.code, re.DOTALL
        )
        return bool(block and re.search(r"_rng\s*\(", block[1]))


@dataclass(frozen=True)
class Executable:
    program: Program
    path: Path
    cmdstan_version: str
    variables: Variables


def is_stan_file(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and str(given).lower().endswith(".stan")


def load_program(file: PathLike) -> Program:
    path = Path(file).expanduser()
    if not path.is_file():
        raise InputError(f"There is no Stan program at {path}.")
    if path.suffix.lower() == ".json":
        raise InputError(f"{path.name} looks like data. The Stan program comes first, and then its data.")
    source = path.read_text(encoding="utf-8-sig", errors="replace")
    whole = source
    if "#include" in source:
        # stanc would split the folder's name at a comma, so it runs in that folder.
        inline = ["--auto-format", "--canonicalize=includes", "--include-paths=."]
        whole = _stanc(path.name, source, inline, folder=path.parent)
    return Program(path.name, _included(source, path.parent), hashlib.sha256(whole.encode()).hexdigest())


def users_program(file: PathLike) -> Program:
    """With gates, unless Stan refuses them. Every command then shares one compile."""
    program = load_program(file)
    try:
        variables_of(with_gates := replace(program, has_gates=True))
    except (
        ValueError,
        LookupError,
        StopIteration,
        TypeError,
        AttributeError,
    ):  # our reader expects valid Stan
        variables_of(program)  # a slip is shown in the user's own text
        return program
    return with_gates


def _included(source: str, folder: Path) -> str:
    """Each included file goes on the line of its `#include`, so that all other lines keep their numbers."""

    def replaced(found: re.Match[str]) -> str:
        if not found["file"]:
            return found[0]
        text = (folder / found["file"].strip('"<>')).read_text(encoding="utf-8-sig", errors="replace")
        bare = re.sub(
            _COMMENT_OR_STRING, lambda it: it[0] if it[0][0] == '"' else " ", _included(text, folder)
        )
        return " ".join(bare.splitlines())

    return re.sub(rf'{_COMMENT_OR_STRING}|#include\s+(?P<file>"[^"]*"|\S+)', replaced, source)


@lru_cache(maxsize=32)
def variables_of(program: Program) -> Variables:
    """It takes no compile, so a slip in the data need not wait for one."""
    info = _stanc(program.name, _text(program), ["--info"])
    found = json.JSONDecoder().raw_decode(info, info.index("{\n"))[0]  # warnings may surround it
    gates = Gates().data if program.has_gates else {}
    return found | {"inputs": {name: it for name, it in found["inputs"].items() if name not in gates}}


def compiled(programs: Sequence[Program], runner: Runner) -> list[Executable]:
    """Compile, side by side, whichever programs the cache lacks."""
    tools = toolchain()
    return runner.map(lambda program: _cached(program, tools, runner), programs)


def _cached(program: Program, tools: Toolchain, runner: Runner) -> Executable:
    local = tools.home / "make" / "local"  # where CmdStan keeps its compile options
    key = [_text(program), local.read_text() if local.exists() else "", tools.version, str(tools.home)]
    entry = cache_folder() / "models" / hashlib.sha256(json.dumps(key).encode()).hexdigest()[:24]
    if not (manifest := intact_manifest(entry)):
        with FileLock(f"{entry}.lock"):
            manifest = intact_manifest(entry) or _build(program, entry, tools, runner)
    return Executable(program, entry / "model", tools.version, manifest["variables"])


def intact_manifest(entry: Path) -> dict | None:
    try:
        manifest = json.loads((entry / "manifest.json").read_text())
        intact = manifest["sha256"] == _digest(entry / "model") and os.access(entry / "model", os.X_OK)
    except (OSError, ValueError, LookupError):
        return None
    return manifest if intact else None


def _build(program: Program, entry: Path, tools: Toolchain, runner: Runner) -> dict:
    variables = variables_of(program)
    say(f"Compiling {program.name} (about half a minute, once).")
    with _scratch_copy(_text(program)) as source:
        # Flags of the make that started us, such as its variables, must not reach CmdStan's.
        inherited = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
        runner.run(
            f"Compiling {program.name}",
            [sys.executable, "-P", "-c", _COMPILE, source],
            environment=inherited
            | tools.environment
            | {"CMDSTAN": str(tools.home), "TMPDIR": str(source.parent)},
            has_children=True,
        )
        with atomic(entry / "model") as draft:
            shutil.copy(source.with_suffix(""), draft)
    manifest = {"name": program.name, "sha256": _digest(entry / "model"), "variables": variables}
    with atomic(entry / "manifest.json") as draft:
        draft.write_text(json.dumps(manifest))
    return manifest


def _text(program: Program) -> str:
    return gated(program.source) if program.has_gates else program.source


def _stanc(name: str, text: str, flags: list[str], folder: Path | None = None) -> str:
    with _scratch_copy(text) as source:
        try:
            return Runner().run("stanc", [toolchain().stanc.absolute(), *flags, source], folder=folder)
        except ProcessFailed as error:
            words = error.output.replace(str(source), name).strip()
            raise InputError(f"{name} is not a valid Stan program:\n{words}") from None


@contextmanager
def _scratch_copy(text: str) -> Iterator[Path]:
    parent = "/tmp" if " " in tempfile.gettempdir() else None  # make cannot build in a path with a space
    with tempfile.TemporaryDirectory(prefix="pyanalysis-", dir=parent) as scratch:
        source = Path(scratch, "model.stan")
        source.write_text(text, encoding="utf-8")
        yield source


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
