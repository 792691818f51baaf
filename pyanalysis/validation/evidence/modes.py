"""Has the posterior a mode that the chains never found?"""

from dataclasses import replace

import numpy as np

from pyanalysis.backends.runner import ProcessFailed
from pyanalysis.backends.stan.points import as_values, of_variables, spread_out
from pyanalysis.backends.stan.sampling import Target, chain_ids
from pyanalysis.backends.stan.steps import States, written_start
from pyanalysis.draws import Draws
from pyanalysis.validation.evidence.marginal import Integral

SCOUTS = 24
WARMUP, LENGTH = 100, 30
RADII = (2, 5)
NEGLIGIBLE = -10
"""In log mass beside the known mode's. A few draws can misjudge it by several units."""


def other_modes(
    target: Target, found: Integral, prior: Draws | None, seed: np.random.SeedSequence
) -> list[str]:
    """Short chains start from draws of the `prior`, and at random."""
    target = replace(target, settings=replace(target.settings, warmup=WARMUP, adapt_delta=0.8)).switched(
        quiet=True
    )
    starts: list = []
    if prior is not None:
        points = spread_out(of_variables(prior, target.executable.variables["parameters"]), SCOUTS // 2)
        starts += [as_values(points, row) for row in range(points.size)]
    starts += [RADII[i % len(RADII)] for i in range(SCOUTS - len(starts))]

    def scout(task: tuple[int, dict | float]) -> str | None:
        with target.workspace() as folder:
            states = folder / "states.csv"
            try:
                start = written_start(task[1], folder)
                target.run_chain(folder, task[0], LENGTH, f"diagnostic_file={states}", start)
            except ProcessFailed:  # no start there is allowed
                return None
            return _elsewhere(found, target.read(states))

    apart = list(filter(None, target.runner.map(scout, zip(chain_ids(seed, SCOUTS), starts, strict=True))))
    return [
        f"{len(apart)} of {SCOUTS} short chains from other starts settled at another value of {name}, so the "
        "posterior has a mode that the estimate leaves out"
        for name in apart[:1]
    ]


def _elsewhere(found: Integral, diagnostics: Draws) -> str | None:
    """The coordinate in which a scout kept clear of the known draws, if its place could hold real mass."""
    known = found.coordinates.values.reshape(found.coordinates.size, -1)
    seen, spread = States.of(diagnostics).coordinates.values[0], known.std(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        gaps = np.maximum(seen.min(axis=0) - known.max(axis=0), known.min(axis=0) - seen.max(axis=0)) / spread
        # A short chain understates widths, so only those that are larger count.
        wider = np.log(np.maximum(seen.std(axis=0) / spread / 2, 1)).sum()
    log_mass = diagnostics.column("lp__").mean() - found.draws.column("lp__").mean() + wider
    is_real = log_mass > NEGLIGIBLE - found.draws.column("lp__").std()
    return found.coordinates.names[np.nanargmax(gaps)] if is_real and np.nanmax(gaps) > 0 else None
