"""The command `sbc`."""

from pathlib import Path
from typing import Annotated

import typer

from pyanalysis.cli.shared import Csv, Jobs, Json, Report, Seed, Sides, call, option
from pyanalysis.cli.validation import (
    AdaptDelta,
    Algorithm,
    Fair,
    OptionalModel,
    Prior,
    Scale,
    Timeout,
    Warmup,
)


def sbc(
    model: OptionalModel = None,
    stan: Annotated[Path | None, option("FILE", "Calibrate this Stan program.")] = None,
    stan_data: Annotated[
        Path | None,
        option("FILE.json", "Its data. With proper priors and a y_rep, it then needs no simulator."),
    ] = None,
    fitter: Annotated[
        str | None, option("FILE.py:NAME", "Calibrate this function: def NAME(data, rng, size) -> draws.")
    ] = None,
    simulator: Annotated[
        str | None,
        option("FILE.py:NAME", "Its simulator: def NAME(rng) -> (parameters, data), or a .stan file."),
    ] = None,
    simulations: Annotated[int | None, option("N", "How many data sets to fit. [1000]")] = None,
    algorithm: Algorithm = None,
    tolerance: Annotated[
        str | None, option("T", "Pass if each shift in sd, and each sd's relative error, is within this.")
    ] = None,
    quantity: Annotated[
        list[str] | None, option("NAME", "Also rank this variable of the program. May be repeated.")
    ] = None,
    log_lik: Annotated[bool, typer.Option(help="Rank the log likelihood.")] = True,
    out: Annotated[Path | None, option("DIR", "Keep the run here, to resume or extend it.")] = None,
    save_data: Annotated[Path | None, option("DIR", "Write the data of lost and divergent fits.")] = None,
    size: Annotated[int | None, option("N", "Rolls or trials in a MODEL's data sets. [100]")] = None,
    sides: Sides = None,
    prior: Prior = None,
    fair: Fair = None,
    scale: Scale = None,
    warmup: Warmup = None,
    samples: Annotated[int | None, option("N", "Draws a fit, before thinning. [500]")] = None,
    adapt_delta: AdaptDelta = None,
    timeout: Timeout = None,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Fit on this Dask cluster.")] = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Simulation-based calibration: is a model or a method right, where there is no exact answer?

    Exits with 0 for pass, 1 for fail and 3 for inconclusive.
    """
    call("sbc", **locals())
