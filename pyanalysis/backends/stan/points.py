"""Values of a program's variables, to and from CmdStan's files, at thousands of small runs a minute."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from stanio import parse_header

from pyanalysis.core.errors import RunError
from pyanalysis.draws import Draws
from pyanalysis.draws.stan_csv import bracketed


def declared_name(column: str) -> str:
    """`z` for `z[2]`, and for the parts of a complex number or a tuple."""
    return re.split(r"[\[.:]", column, maxsplit=1)[0]


def of_variables(draws: Draws, variables: Collection[str]) -> Draws:
    return draws.select([name for name in draws.names if declared_name(name) in variables])


def rows(draws: Draws, chosen: Any = slice(None)) -> Draws:
    """Some of the draws of all the chains, as one chain."""
    return draws.with_values(draws.values.reshape(draws.size, -1)[chosen][None])


def spread_out(draws: Draws, count: int) -> Draws:
    return rows(draws, np.linspace(0, draws.size - 1, min(count, draws.size)).astype(int))


def read_columns(file: Path, variables: Collection[str] | None = None, rows: int | None = None) -> Draws:
    """One of our own runs. Pandas would take as long to start as Stan took to run."""
    with file.open(errors="replace") as text:
        lines = (line for line in text if line[0] != "#" and not line.isspace())
        names = _columns(next(lines, ""))
        kept = [i for i, (_, variable) in enumerate(names) if variables is None or variable in variables]
        try:
            first = next(lines, None)
            values = (
                np.empty((0, 1))
                if first is None
                else np.loadtxt(chain([first], lines), delimiter=",", usecols=kept or [0], ndmin=2)
            )
        except ValueError:
            values = None
    if values is None or rows not in (None, len(values)):  # Stan exits with 0 when it cannot write
        raise RunError("Stan's output is incomplete. Is the disk full?")
    return Draws(tuple(names[i][0] for i in kept), values[:, : len(kept)].reshape(1, len(values), len(kept)))


@lru_cache(maxsize=8)
def as_csv(points: Draws) -> str:
    """For `fitted_params` and `constrained_params`, which take the parameters in Stan's order."""
    lines = (",".join(map(repr, [0, *row])) for row in points.values[0].tolist())
    return "\n".join([f"lp__,{_header(points)}", *lines, ""])


def as_values(points: Draws, row: int) -> dict[str, Any]:
    """One point, in the shapes that `init` takes."""
    variables = parse_header(_header(points))
    values = {name: variable.extract_reshape(points.values[0, row]) for name, variable in variables.items()}
    # CmdStan misreads an array of one tuple, and takes a tuple of arrays in its place.
    lone = {
        name: value[0]
        for name, value in values.items()
        if value.shape == (1,) and isinstance(value.tolist()[0], tuple)
    }
    return values | {name: tuple(np.array([part]) for part in value) for name, value in lone.items()}


@lru_cache(maxsize=16)
def _columns(header: str) -> list[tuple[str, str]]:
    return [(bracketed(column), declared_name(column)) for column in header.strip().split(",") if column]


def _header(points: Draws) -> str:
    return ",".join(re.sub(r"[\[,]", ".", name).replace("]", "") for name in points.names)
