"""The commands on a user's own Stan programs: `review`, `same` and `evidence`."""

from pathlib import Path
from typing import Annotated

import typer

from pyanalysis.cli.shared import Csv, Jobs, Json, Report, Seed, call, option
from pyanalysis.cli.validation import AdaptDelta, Timeout, Warmup

StanData = Annotated[
    Path | None, typer.Argument(metavar="[DATA.json]", help="The data, as CmdStan takes them.")
]
Outcome = Annotated[list[str] | None, option("NAME", "The data that are modelled. May be repeated.")]


def review(
    program: Annotated[Path, typer.Argument(metavar="MODEL.stan", help="Your Stan program.")],
    data: StanData = None,
    simulator: Annotated[
        str | None,
        option("FILE.py:NAME", "def NAME(rng) -> (parameters, data), or a .stan file of _rng calls."),
    ] = None,
    outcome: Outcome = None,
    replicate: Annotated[
        list[str] | None, option("Y=Y_REP", "An outcome's replicate. May be repeated.")
    ] = None,
    held_out: Annotated[
        list[str] | None, option("NAME", "Data left out on purpose, as y or y[91:100]. May be repeated.")
    ] = None,
    simulations: Annotated[
        int | None, option("N", "The most replicates and simulations to try. [400]")
    ] = None,
    warmup: Warmup = None,
    samples: Annotated[int | None, option("N", "Draws a chain. [1000]")] = None,
    adapt_delta: AdaptDelta = None,
    timeout: Timeout = None,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Does my Stan program have a bug?

    Exits with 0 for pass, 1 for fail and 3 for inconclusive.
    """
    call("review", **locals())


def same(
    old: Annotated[Path, typer.Argument(metavar="OLD.stan", help="The program as it was.")],
    new: Annotated[Path, typer.Argument(metavar="NEW.stan", help="The rewrite.")],
    data: StanData = None,
    warmup: Warmup = None,
    samples: Annotated[
        int | None, option("N", "Draws a chain. [1000, or 2500 to compare posteriors]")
    ] = None,
    adapt_delta: AdaptDelta = None,
    timeout: Timeout = None,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Is my rewrite still the same model, and how much faster is it?

    Exits with 0 for pass, 1 for fail and 3 for inconclusive.
    """
    call("same", **locals())


def evidence(
    files: Annotated[
        list[str], typer.Argument(metavar="A.stan [B.stan ...] DATA.json", help="Programs, then their data.")
    ],
    outcome: Outcome = None,
    warmup: Warmup = None,
    adapt_delta: AdaptDelta = None,
    timeout: Timeout = None,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Which of my Stan programs do the data favour? Bayes factors, with their errors.

    Exits with 3 if a figure is in doubt.
    """
    options = dict(locals())
    call("evidence", *options.pop("files"), **options)
