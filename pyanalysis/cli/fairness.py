"""The commands `dice`, `rate` and `plan`."""

from typing import Annotated

import typer

import pyanalysis
from pyanalysis.cli.shared import Csv, Json, Report, Seed, answer
from pyanalysis.core.errors import InputError


def _option(metavar: str, explanation: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=explanation)


Sides = Annotated[int | None, _option("K", "How many faces the die has.")]
Face = Annotated[str | None, _option("F", "A face that was suspected before the rolls.")]
Direction = Annotated[str | None, _option("low|high", "For a rate: only this way of being wrong matters.")]
PickedFrom = Annotated[int | None, _option("N", "It was singled out among N after the results were seen.")]
Planned = Annotated[
    bool, typer.Option("--planned", help="The count was fixed beforehand: use stronger one-look tests.")
]
Column = Annotated[list[str] | None, _option("NAME", "The column to read. May be repeated.")]
By = Annotated[list[str] | None, _option("NAME", "A column whose values split the rows. May be repeated.")]
Layout = Annotated[str | None, _option("rolls|tally|columns", "For data that can be read in two ways.")]
ForecastSeed = Annotated[
    int, _option("N", "For the forecast of what more data would buy. No verdict uses it.")
]


def dice(
    data: Annotated[
        str | None,
        typer.Argument(
            metavar="DATA",
            help="A file, - for standard input, a tally such as 166,166,164,157,161,186, "
            "or a published name. By default, four published dice.",
        ),
    ] = None,
    sides: Sides = None,
    fair: Annotated[str | None, _option("SHARES", "9:3:3:1, 2d6, 4dF or 2d20kh1. By default, equal.")] = None,
    tolerance: Annotated[
        str, _option("T", "How far a fair face may be off, as a part of its share.")
    ] = "0.1",
    planned: Planned = False,
    face: Face = None,
    picked_from: PickedFrom = None,
    column: Column = None,
    by: By = None,
    layout: Layout = None,
    seed: ForecastSeed = 0,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Is each die fair? The verdict holds however often you look."""
    answer(
        lambda: pyanalysis.dice(
            data,
            sides=sides,
            fair=fair,
            tolerance=tolerance,
            planned=planned,
            face=face,
            picked_from=picked_from,
            column=column,
            by=by,
            layout=layout,
            seed=seed,
        ),
        json,
        report,
        csv,
    )


def rate(
    data: Annotated[
        list[str],
        typer.Argument(
            metavar="DATA",
            help="Files, - for standard input, successes in trials such as 44/300, or published names.",
        ),
    ],
    fair: Annotated[
        list[str] | None, _option("R", "What the rate should be: 0.2, 20% or 20/423. One a DATA.")
    ] = None,
    prior: Annotated[
        str | None, _option("NAME|A,B", "laplace (the default), jeffreys, or Beta shapes.")
    ] = None,
    strength: Annotated[
        str | None, _option("S", "A prior around the fair rate, with smaller shape S.")
    ] = None,
    level: Annotated[str, _option("P", "Of the highest-density interval.")] = "0.95",
    tolerance: Annotated[
        str | None, _option("T", "How far a fair rate may be off, as a part of itself. Needed to say fair.")
    ] = None,
    direction: Direction = None,
    planned: Planned = False,
    picked_from: PickedFrom = None,
    stopping: Annotated[
        str, _option("trials|successes", "What ended each run. The answer is the same.")
    ] = "trials",
    column: Column = None,
    by: By = None,
    success: Annotated[str | None, _option("VALUE", "The value that counts as a success.")] = None,
    layout: Layout = None,
    seed: ForecastSeed = 0,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Is the rate what it should be? Several data sets combine into one answer."""
    if stopping not in ("trials", "successes"):
        raise InputError(f"--stopping must be trials or successes, not {stopping!r}.")
    answer(
        lambda: pyanalysis.rate(
            *data,
            fair=fair or None,
            prior=prior,
            strength=strength,
            level=level,
            tolerance=tolerance,
            direction=direction,
            planned=planned,
            picked_from=picked_from,
            column=column,
            by=by,
            success=success,
            layout=layout,
            seed=seed,
        ),
        json,
        report,
        csv,
    )


def plan(
    sides: Annotated[int | None, _option("K", "How many faces the die has. By default, 6.")] = None,
    fair: Annotated[
        str | None, _option("R|SHARES", "A rate such as 20%, or shares such as 9:3:3:1 or 2d6.")
    ] = None,
    bias: Annotated[
        str | None,
        _option("B", "One face, or success, comes up this much too often: 20%, or -20% for too seldom."),
    ] = None,
    actual: Annotated[
        str | None, _option("R|SHARES", "Instead of --bias: the true rate, or true ratios.")
    ] = None,
    power: Annotated[str, _option("P", "The chance of reaching the verdict.")] = "0.8",
    tolerance: Annotated[str | None, _option("T", "For a verdict of fair. For dice, 0.1 by default.")] = None,
    planned: Planned = False,
    face: Face = None,
    direction: Direction = None,
    picked_from: PickedFrom = None,
    simulations: Annotated[int | None, _option("N", "How many runs to simulate.")] = None,
    seed: Seed = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """How many rolls or trials expose a given bias, or show a fair die to be fair?"""
    answer(
        lambda: pyanalysis.plan(
            sides=sides,
            fair=fair,
            bias=bias,
            actual=actual,
            power=power,
            tolerance=tolerance,
            planned=planned,
            face=face,
            direction=direction,
            picked_from=picked_from,
            simulations=simulations,
            seed=seed,
        ),
        json,
        report,
        csv,
    )
