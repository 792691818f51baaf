"""Stan's own log density, at given points."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from stanio import dump_stan_json

from pyanalysis.backends.protocol import DataRefused
from pyanalysis.backends.runner import ProcessFailed, ProcessHung
from pyanalysis.backends.stan.points import as_csv, as_values, of_variables, read_columns, rows
from pyanalysis.backends.stan.sampling import ALL_DIGITS, Target
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats

_AFTER_A_REJECTION = 100
_SECONDS_FOR_NEWTON, _FEWEST_POINTS = 1, 3
_NEWTON_KEEPS_CONSTANTS_UP_TO = (2, 39)


def log_density(target: Target, points: Floats | Draws, *, jacobian: bool | None = None) -> Floats:
    """At each point. It is −∞ where the program rejects the point.

    An array is on the unconstrained scale, and gets the density that Stan samples from. `Draws` are values
    of the parameters, and by default get their density, with no Jacobian.
    """
    heights = _evaluated(target, points, jacobian, with_gradient=False)[1][:, 0]
    return np.nan_to_num(heights, nan=-np.inf, neginf=-np.inf, posinf=np.inf)


def gradients(target: Target, points: Draws, *, jacobian: bool = False) -> Draws:
    """On the unconstrained scale, under the coordinates' names. NaN where the program rejects the point."""
    names, values = _evaluated(target, points, jacobian, with_gradient=True)
    return Draws(tuple(name.removeprefix("g_") for name in names[1:]), values[None, :, 1:])


def _evaluated(
    target: Target, points: Floats | Draws, jacobian: bool | None, *, with_gradient: bool
) -> tuple[tuple[str, ...], Floats]:
    count = points.size if isinstance(points, Draws) else len(points)
    options = [f"jacobian={int(not isinstance(points, Draws) if jacobian is None else jacobian)}"]
    names: tuple[str, ...] = ("lp__",)
    found: dict[range, Floats] = {}
    with target.workspace() as folder:
        waiting = [range(count)]
        while waiting:
            if not (part := waiting.pop()):
                continue
            method = ["log_prob", *options, _written(points, part, folder)]
            refusal = _refusal(target, folder, method, len(part))
            if "cannot unconstrain" in refusal:  # CmdStan does not say which point is out of bounds
                waiting += [part[: len(part) // 2], part[len(part) // 2 :]] * (len(part) > 1)
                continue
            done = read_columns(folder / "output.csv", None if with_gradient else ["lp__"])
            names, found[part[: done.size]] = done.names, done.values[0]
            if not refusal and done.size < len(part):
                raise RunError("Stan's output is incomplete. Is the disk full?")
            # It stops at a rejected point. Where there is one there are more, so the rest go in short runs.
            rest = part[done.size + 1 :]
            waiting += [
                rest[start : start + _AFTER_A_REJECTION] for start in range(0, len(rest), _AFTER_A_REJECTION)
            ]
    values = np.full((count, len(names)), np.nan)
    for part, rows_found in found.items():
        values[part.start : part.stop] = rows_found
    return names, values


def _written(points: Floats | Draws, part: range, folder: Path) -> str:
    chosen = slice(part.start, part.stop)
    if isinstance(points, Draws):
        is_whole = points.chains == 1 and len(part) == points.size
        (folder / "points.csv").write_text(as_csv(points if is_whole else rows(points, chosen)))
        return f"constrained_params={folder}/points.csv"
    (folder / "points.json").write_text(json.dumps({"params_r": points[chosen].tolist()}))
    return f"unconstrained_params={folder}/points.json"


def _refusal(target: Target, folder: Path, method: list[str], count: int) -> str:
    """What Stan said, if it stopped at a point."""
    try:
        target.run(folder, method, f"sig_figs={ALL_DIGITS}", iterations=count)
    except ProcessFailed as error:
        if isinstance(error, ProcessHung) or not re.search("Exception|Mismatch|Error during", error.output):
            raise
        if not re.search("cannot unconstrain|Error during log_prob", error.output):
            name = target.executable.program.name
            raise DataRefused(f"The data do not fit {name}. Stan says:\n{error.output}") from None
        return error.output
    return ""


def dropped_constant(target: Target, draws: Draws) -> float:
    """What `~` and `_lupdf` leave out of the density that Stan samples from.

    Newton's method reports its starting point's density with the constants in, so the gap to Stan's usual
    density is the constant. It must be the same at each of the `draws`.
    """
    program = target.executable.program
    if not re.search(r"~|_lup[dm]f", program.code):
        return 0.0
    points = of_variables(rows(draws), target.executable.variables["parameters"])
    sampled = log_density(target, points, jacobian=True)
    starts: list[Mapping[str, Any]] = [as_values(points, row) for row in range(points.size)]
    gaps = _full_log_densities(target, starts) - sampled
    if not (is_found := np.isfinite(gaps)).any():
        raise RunError(
            f"Cannot recover the constants that `~` drops: Stan's optimiser stops on {program.name} at "
            "every draw tried."
        )
    gaps, rounding = gaps[is_found], 1e-6 + 1e-12 * np.abs(sampled[is_found]).max()
    # In a CmdStan newer than we know, no gap at all could mean that Newton's method drops them too.
    version = tuple(map(int, target.executable.cmdstan_version.split(".")[:2]))
    believable = version <= _NEWTON_KEEPS_CONSTANTS_UP_TO or np.abs(gaps).max() > rounding
    if not (np.ptp(gaps) < 100 * rounding and believable):
        raise InputError(
            f"Cannot recover the constants that `~` drops in {program.name}. "
            "Write each `y ~ normal(...)` as `target += normal_lpdf(y | ...)`, which keeps them."
        )
    return float(np.median(gaps))


def _full_log_densities(target: Target, starts: list[Mapping[str, Any]]) -> Floats:
    """Newton's step may land where the program never ends, so each gets little time unless all need more."""
    hurried = replace(
        target, settings=replace(target.settings, timeout=min(_SECONDS_FOR_NEWTON, target.settings.timeout))
    )
    found = np.array(target.runner.map(partial(_full_log_density, hurried), starts))
    missing = np.flatnonzero(np.isnan(found))[: max(0, _FEWEST_POINTS - np.isfinite(found).sum())]
    found[missing] = target.runner.map(partial(_full_log_density, target), [starts[i] for i in missing])
    return found


def _full_log_density(target: Target, parameters: Mapping[str, Any]) -> float:
    """NaN if Stan stops before it says, as it does at any error in the generated quantities."""
    target = target.switched(quiet=False)
    with target.workspace() as folder:
        (folder / "start.json").write_text(dump_stan_json(parameters))
        method = ["optimize", "algorithm=newton", "jacobian=1", "iter=1", "save_iterations=1"]
        try:
            target.run(folder, [*method, f"init={folder}/start.json"], f"sig_figs={ALL_DIGITS}")
        except ProcessFailed as error:
            if isinstance(error, ProcessHung) or not (folder / "output.csv").exists():
                return np.nan
        return float(next(iter(read_columns(folder / "output.csv", ["lp__"]).values.ravel()), np.nan))
