"""Stan's own log density on the unconstrained scale, which is what bridge sampling integrates."""

import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyanalysis.backends.runner import ProcessFailed, ProcessHung
from pyanalysis.backends.stan.sampling import ALL_DIGITS, Target, chain_ids
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.draws import Draws

_POINTS_TRIED = 12
_NEWTON_KEEPS_CONSTANTS_UP_TO = (2, 39)


def unconstrained_chain(target: Target, chain_id: int, draws: int) -> tuple[Draws, NDArray[np.float64]]:
    """One chain, and the same draws on the unconstrained scale, as (draw, dimension)."""
    with target.workspace() as folder:
        diagnostics = folder / "diagnostics.csv"
        target.run_chain(folder, chain_id, draws, f"sig_figs={ALL_DIGITS}", f"diagnostic_file={diagnostics}")
        return target.read(folder / "output.csv"), unconstrained_points(target.read(diagnostics))


def unconstrained_points(states: Draws) -> NDArray[np.float64]:
    """From one chain's diagnostic file."""
    # Positions come first, then as many momenta and gradients.
    columns = [i for i, name in enumerate(states.names) if not name.endswith("__")]
    return states.values[0][:, columns[: len(columns) // 3]]


def log_density(target: Target, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The density that Stan samples from, at each row. It is −∞ where the program rejects the point."""
    found: list[float] = []
    with target.workspace() as folder:
        # CmdStan stops at a rejected point, so we go on from the one after it.
        while len(found) < len(points):
            # CmdStanPy's writer streams number by number, which takes ten times as long.
            (folder / "points.json").write_text(json.dumps({"params_r": points[len(found) :].tolist()}))
            method = ["log_prob", f"unconstrained_params={folder}/points.json"]
            rejected = []
            try:
                target.run(folder, method, f"sig_figs={ALL_DIGITS}", iterations=len(points))
            except ProcessFailed as error:
                if isinstance(error, ProcessHung) or "Exception" not in error.output:
                    raise
                rejected = [-np.inf]
            values = pd.read_csv(folder / "output.csv", comment="#", usecols=["lp__"])["lp__"]
            found += [*values, *rejected]
            if not rejected and len(found) < len(points):
                raise RunError("Stan's output is incomplete. Is the disk full?")
    return np.nan_to_num(found, nan=-np.inf, neginf=-np.inf, posinf=np.inf)


def dropped_constant(target: Target, seed: np.random.SeedSequence) -> float:
    """What `~` and `_lupdf` leave out of the density that Stan samples from.

    Newton's method reports its starting point's density with the constants in, so the gap to a draw's
    `lp__` is the constant. It must be the same at every draw that we try.
    """
    program = target.executable.program
    if not re.search(r"~|_lup[dm]f", program.code):
        return 0.0
    parameters = list(target.executable.variables["parameters"])
    tried = target.chain(chain_ids(seed, 1)[0], _POINTS_TRIED, digits=ALL_DIGITS)
    sampled = tried.variable("lp__")[0]
    starts = [{name: tried.variable(name)[0, i] for name in parameters} for i in range(tried.length)]
    gaps = np.array(target.runner.map(lambda start: _full_log_density(target, start), starts)) - sampled
    rounding = 1e-6 + 1e-12 * np.abs(sampled).max()
    # In a CmdStan newer than we know, no gap at all could mean that Newton's method drops them too.
    version = tuple(map(int, target.executable.cmdstan_version.split(".")[:2]))
    believable = version <= _NEWTON_KEEPS_CONSTANTS_UP_TO or np.abs(gaps).max() > rounding
    if not (np.ptp(gaps) < 100 * rounding and believable):
        raise InputError(
            f"Cannot recover the constants that `~` drops in {program.name}. "
            "Write each `y ~ normal(...)` as `target += normal_lpdf(y | ...)`, which keeps them."
        )
    return float(np.median(gaps))


def _full_log_density(target: Target, parameters: Mapping[str, Any]) -> float:
    from cmdstanpy import write_stan_json

    with target.workspace() as folder:
        write_stan_json(f"{folder}/start.json", parameters)
        method = ["optimize", "algorithm=newton", "jacobian=1", "iter=1", "save_iterations=1"]
        target.run(folder, [*method, f"init={folder}/start.json"], f"sig_figs={ALL_DIGITS}")
        return float(pd.read_csv(folder / "output.csv", comment="#", nrows=1)["lp__"][0])
