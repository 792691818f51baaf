"""Short runs with no warm-up: standing still at a point, walking from it, and generating quantities."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from stanio import dump_stan_json

from pyanalysis.backends.runner import ProcessFailed
from pyanalysis.backends.stan.points import as_csv, read_columns
from pyanalysis.backends.stan.sampling import ALL_DIGITS, Target
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats

type Start = Mapping[str, Any] | float
"""Values of the parameters, or the radius within which Stan picks them at random."""


@dataclass(frozen=True)
class Steps:
    """NUTS with fixed settings, which makes it reversible."""

    size: float = 1e-300
    """By default, too small to move."""
    depth: int = 1
    inverse_metric: Floats | None = None


@dataclass(frozen=True)
class States:
    """What Stan sees of each draw."""

    coordinates: Draws
    """On the unconstrained scale."""
    gradients: Floats

    @classmethod
    def of(cls, diagnostics: Draws) -> "States":
        """From a diagnostic file, where positions come first, then as many momenta and gradients."""
        names = diagnostics.parameter_names
        values, size = diagnostics.select(names).values, len(names) // 3
        return cls(Draws(names[:size], values[:, :, :size]), -values[:, :, 2 * size :])


def stepped(
    target: Target,
    starts: Sequence[Start],
    variables: Collection[str] | None,
    *,
    steps: Steps | None = None,
    length: int = 1,
    first_id: int = 1,
) -> Draws:
    """A chain from each start, all in one process. Random starts must share their radius."""
    with _run(target, starts, steps or Steps(), length, first_id, with_states=False) as outputs:
        return Draws.join([read_columns(file, variables, length) for file in outputs("output")])


def states_from(
    target: Target,
    starts: Sequence[Start],
    variables: Collection[str] = (),
    *,
    steps: Steps | None = None,
    length: int = 1,
    first_id: int = 1,
) -> tuple[Draws, States]:
    """`stepped`, with what Stan sees of each draw."""
    with _run(target, starts, steps or Steps(), length, first_id, with_states=True) as outputs:
        draws = Draws.join([read_columns(file, variables, length) for file in outputs("output")])
        return draws, States.of(Draws.join([read_columns(file, rows=length) for file in outputs("states")]))


@contextmanager
def _run(
    target: Target, starts: Sequence[Start], steps: Steps, length: int, first_id: int, *, with_states: bool
) -> Iterator[Callable[[str], list[Path]]]:
    """Yields a function that gives each chain's file of a kind."""
    count = len(starts)
    with target.workspace() as folder:
        method = [
            "sample",
            f"num_chains={count}",
            "num_warmup=0",
            f"num_samples={length}",
            "adapt",
            "engaged=0",
        ]
        method += ["algorithm=hmc", "engine=nuts", f"max_depth={steps.depth}", f"stepsize={steps.size!r}"]
        if steps.inverse_metric is not None:
            (folder / "metric.json").write_text(dump_stan_json({"inv_metric": steps.inverse_metric}))
            method.append(f"metric_file={folder}/metric.json")
        # CmdStan finds each chain's files by its id.
        endings = [f"_{first_id + i}" for i in range(count)] if count > 1 else [""]
        inits = [written_start(start, folder, ending) for start, ending in zip(starts, endings, strict=True)]
        method += [f"id={first_id}", inits[0]]
        output = [f"sig_figs={ALL_DIGITS}", *[f"diagnostic_file={folder}/states.csv"] * with_states]
        target.run(folder, method, *output, iterations=count * length)
        yield lambda kind: [folder / f"{kind}{ending}.csv" for ending in endings]


def generated(target: Target, points: Draws, variables: Collection[str]) -> Draws:
    """These generated quantities at each point, or NaN after an error. One call always draws the same."""
    target = target.switched(quiet=False)
    with target.workspace() as folder:
        (folder / "points.csv").write_text(as_csv(points))
        method = ["generate_quantities", f"fitted_params={folder}/points.csv"]
        try:
            target.run(folder, method, f"sig_figs={ALL_DIGITS}", iterations=points.size)
        except ProcessFailed as error:
            if "doesn't generate any" not in error.output:  # as when they all have size 0
                raise
            return Draws((), np.empty((1, points.size, 0)))
        return read_columns(folder / "output.csv", variables, points.size)


def written_start(start: Start, folder: Path, ending: str = "") -> str:
    """CmdStan's argument for it."""
    if not isinstance(start, Mapping):
        return f"init={start}"
    (folder / f"start{ending}.json").write_text(dump_stan_json(start))
    return f"init={folder}/start.json"
