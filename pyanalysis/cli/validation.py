"""The commands `exact`, `fit`, `compare`, `faults` and `doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from pyanalysis.cli.shared import (
    By,
    Column,
    Csv,
    Jobs,
    Json,
    Layout,
    Report,
    Seed,
    Sheet,
    Sides,
    Success,
    call,
    option,
)
from pyanalysis.core.errors import InputError

_MODEL = "beta-binomial, dirichlet, softmax or collection."
_DATA = "A file, - for standard input, 44/300, a tally such as 166,166,164, or a name such as foletta."

Model = Annotated[str, typer.Argument(metavar="MODEL", help=_MODEL)]
OptionalModel = Annotated[str | None, typer.Argument(metavar="MODEL", help=_MODEL)]
Data = Annotated[str, typer.Argument(metavar="DATA", help=_DATA)]
Prior = Annotated[str | None, option("SHAPES", "A,B for beta-binomial; A, or one a face, for dirichlet. [1]")]
Fair = Annotated[str | None, option("R|SHARES", "What the Bayes factor tests: 0.2, or 9:3:3:1. [equal]")]
Scale = Annotated[str | None, option("S", "Of the prior on sigma, in softmax and collection. [0.5]")]
Stopping = Annotated[str | None, option("trials|successes", "What ended the runs, once or run by run.")]
Warmup = Annotated[int | None, option("N", "Warm-up iterations a chain.")]
AdaptDelta = Annotated[float | None, option("P", "Stan's target acceptance rate.")]
Algorithm = Annotated[str | None, option("NAME", "Stan's nuts, pathfinder, laplace or advi. [nuts]")]
Timeout = Annotated[float | None, option("SECONDS", "For a chain, for each 2,000 iterations.")]


def exact(
    model: Model,
    data: Data,
    prior: Prior = None,
    fair: Fair = None,
    scale: Scale = None,
    stopping: Stopping = None,
    level: Annotated[str | None, option("P", "Of the intervals. [0.95]")] = None,
    sides: Sides = None,
    column: Column = None,
    by: By = None,
    success: Success = None,
    layout: Layout = None,
    sheet: Sheet = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """The exact posterior and Bayes factor."""
    call("exact", **locals())


def fit(
    model: Model,
    data: Data,
    prior: Prior = None,
    fair: Fair = None,
    scale: Scale = None,
    stopping: Stopping = None,
    save: Annotated[Path | None, option("FILE.nc", "Save the draws for ArviZ.")] = None,
    chains: Annotated[int | None, option("N", "How many chains. [4]")] = None,
    samples: Annotated[int | None, option("N", "Draws a chain. [1000]")] = None,
    warmup: Warmup = None,
    adapt_delta: AdaptDelta = None,
    timeout: Timeout = None,
    sides: Sides = None,
    column: Column = None,
    by: By = None,
    success: Success = None,
    layout: Layout = None,
    sheet: Sheet = None,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Stan's posterior, with diagnostics and the exact values beside it."""
    call("fit", **locals())


def compare(
    model: OptionalModel = None,
    data: Annotated[str | None, typer.Argument(metavar="DATA", help=_DATA)] = None,
    more_draws: Annotated[list[str] | None, typer.Argument(metavar="FILE", hidden=True)] = None,
    draws: Annotated[
        list[str] | None, option("FILE...", "Judge these draws: CmdStan CSV, netCDF or a table.")
    ] = None,
    stan: Annotated[Path | None, option("FILE", "Judge this Stan program.")] = None,
    stan_data: Annotated[Path | None, option("FILE.json", "Any further data that it needs.")] = None,
    rename: Annotated[list[str] | None, option("YOURS=OURS", "Such as p=theta. May be repeated.")] = None,
    resolution: Annotated[
        str | None, option("R", "The error in a mean or sd that a pass rules out. [0.03]")
    ] = None,
    tolerance: Annotated[
        str | None, option("T", "For an approximation: the error in a mean or sd that is allowed.")
    ] = None,
    prior: Prior = None,
    fair: Fair = None,
    scale: Scale = None,
    stopping: Stopping = None,
    algorithm: Algorithm = None,
    warmup: Warmup = None,
    adapt_delta: AdaptDelta = None,
    timeout: Timeout = None,
    sides: Sides = None,
    column: Column = None,
    by: By = None,
    success: Success = None,
    layout: Layout = None,
    sheet: Sheet = None,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Does MCMC agree with the exact answer? With no arguments, the whole suite.

    Exits with 0 for pass, 1 for fail and 3 for inconclusive.
    """
    # An option takes one word, so the files after the first arrive as arguments.
    if more_draws and not draws:
        raise InputError(
            f"compare takes one MODEL and one DATA, so {more_draws[0]!r} is one too many. "
            "A program goes after --stan, and draws after --draws."
        )
    draws = draws and [*draws, *(more_draws or [])]
    del more_draws
    call("compare", **locals())


def faults(
    runs: Annotated[int | None, option("N", "How many times to plant each fault. [20]")] = None,
    long: Annotated[
        bool, typer.Option("--long", help="Repeat the subtlest fault too. It takes a while.")
    ] = False,
    only: Annotated[str | None, option("TEXT", "Only the faults whose name or kind holds this.")] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Which planted faults does the checker catch, and how often does it cry wolf?"""
    call("faults", **locals())


def doctor(json: Json = False) -> None:
    """Show the toolchain and the cache in use, and what to do about a problem."""
    call("doctor", **locals())
