"""The commands `dice`, `rate`, `versus`, `payout` and `plan`."""

from typing import Annotated

import typer

from pyanalysis.cli.shared import (
    By,
    Column,
    Csv,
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

Face = Annotated[str | None, option("F", "A face that was suspected before the rolls.")]
Direction = Annotated[
    str | None, option("low|high", "Only this way of being off counts. Choose it beforehand.")
]
PickedFrom = Annotated[int | None, option("N", "It was singled out among N after the results were seen.")]
Planned = Annotated[
    bool, typer.Option("--planned", help="The count was fixed beforehand: use stronger one-look tests.")
]
ForecastSeed = Annotated[
    int, option("N", "For the forecast of what more data would buy. No verdict uses it.")
]
Risk = Annotated[str | None, option("P", "How often a verdict may be wrong. By default, 5%.")]
Details = Annotated[bool, typer.Option("--details", help="Also print the evidence and the other figures.")]
Check = Annotated[
    bool, typer.Option("--check", help="Exit with 1 if biased or different, and 3 if undecided.")
]
TopPrize = Annotated[str | None, option("X", "The most that a spin can win, as a multiple of its bet.")]
Paytable = Annotated[str | None, option("FILE", "Each prize, as a multiple of the bet, and its chance.")]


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
    fair: Annotated[
        str | None,
        option("SHARES", "red=18,black=18,green=1, a file of those, 9:3:3:1, 2d6 or 4dF. By default, equal."),
    ] = None,
    tolerance: Annotated[str, option("T", "How far a fair face may be off, as a part of its share.")] = "0.1",
    planned: Planned = False,
    face: Face = None,
    direction: Direction = None,
    picked_from: PickedFrom = None,
    risk: Risk = None,
    column: Column = None,
    by: By = None,
    layout: Layout = None,
    sheet: Sheet = None,
    seed: ForecastSeed = 0,
    details: Details = False,
    check: Check = False,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Is this die fair, or this bag of dice? The verdict holds however often you look."""
    call("dice", **locals())


def rate(
    data: Annotated[
        list[str],
        typer.Argument(
            metavar="DATA",
            help="Files, - for standard input, successes in trials such as 44/300, or published names.",
        ),
    ],
    fair: Annotated[
        list[str] | None, option("R", "What the rate should be: 0.2, 20% or 20/423. One a DATA.")
    ] = None,
    guarantee: Annotated[
        int | None, option("N", "Pity: a success is promised by this pull. --fair is the base chance.")
    ] = None,
    ramp: Annotated[
        str | None, option("N:STEP", "Soft pity: 74:6% adds 6 points at each pull from the 74th.")
    ] = None,
    prior: Annotated[
        str | None, option("NAME|A,B", "laplace (the default), jeffreys, or Beta shapes.")
    ] = None,
    strength: Annotated[
        str | None, option("S", "A prior around the fair rate, with smaller shape S.")
    ] = None,
    level: Annotated[str, option("P", "Of the highest-density interval.")] = "0.95",
    tolerance: Annotated[
        str | None, option("T", "How far a fair rate may be off, as a part of itself. Needed to say fair.")
    ] = None,
    direction: Direction = None,
    planned: Planned = False,
    picked_from: PickedFrom = None,
    risk: Risk = None,
    stopping: Annotated[
        str, option("trials|successes", "What ended each run. The answer is the same.")
    ] = "trials",
    column: Column = None,
    by: By = None,
    success: Success = None,
    layout: Layout = None,
    sheet: Sheet = None,
    seed: ForecastSeed = 0,
    details: Details = False,
    check: Check = False,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Is a drop rate or a pity system as published? Several data sets combine into one answer."""
    options = dict(locals())
    call("rate", *options.pop("data"), **options)


def versus(
    a: Annotated[
        str, typer.Argument(metavar="A", help="Successes in trials such as 44/300, a tally or a file.")
    ],
    b: Annotated[
        str | None, typer.Argument(metavar="B", help="Likewise. Leave it out if A holds both.")
    ] = None,
    tolerance: Annotated[
        str | None, option("T", "How far apart they may be, as a part of the smaller. Needed to say same.")
    ] = None,
    risk: Risk = None,
    sides: Sides = None,
    column: Column = None,
    by: By = None,
    since: Annotated[
        str | None, option("DATE", "Compare a log's rows before this date with the rest.")
    ] = None,
    success: Success = None,
    layout: Layout = None,
    sheet: Sheet = None,
    details: Details = False,
    check: Check = False,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Do two rates or two dice differ? Before and after a patch, or two players."""
    call("versus", **locals())


def payout(
    log: Annotated[str, typer.Argument(metavar="LOG", help="A file with each spin's bet and win, or -.")],
    fair: Annotated[str | None, option("R", "The return to player that is claimed, such as 92%.")] = None,
    top_prize: TopPrize = None,
    paytable: Paytable = None,
    bet: Annotated[str | None, option("COLUMN", "The amounts bet, if the header does not say.")] = None,
    win: Annotated[
        list[str] | None, option("COLUMN", "The amounts won. Repeat it to add columns up.")
    ] = None,
    machine: Annotated[str | None, option("NAME", "One machine of several in the log, or all.")] = None,
    tolerance: Annotated[
        str | None, option("T", "How far a fair return may be off, as a part of itself. Needed to say fair.")
    ] = None,
    direction: Direction = None,
    picked_from: PickedFrom = None,
    risk: Risk = None,
    sheet: Sheet = None,
    details: Details = False,
    check: Check = False,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Does a slot machine pay back what it claims?"""
    call("payout", **locals())


def plan(
    sides: Annotated[int | None, option("K", "How many faces the die has. By default, 6.")] = None,
    fair: Annotated[
        str | None, option("R|SHARES", "A rate such as 20%, or shares such as 9:3:3:1 or 2d6.")
    ] = None,
    bias: Annotated[
        str | None,
        option("B", "One face, or success, comes up this much too often: 20%, or -20% for too seldom."),
    ] = None,
    actual: Annotated[
        str | None, option("R|SHARES", "Instead of --bias: the true rate, or true ratios.")
    ] = None,
    power: Annotated[str, option("P", "The chance of reaching the verdict.")] = "0.8",
    tolerance: Annotated[str | None, option("T", "For a verdict of fair. For dice, 0.1 by default.")] = None,
    planned: Planned = False,
    face: Face = None,
    direction: Direction = None,
    picked_from: PickedFrom = None,
    top_prize: TopPrize = None,
    paytable: Paytable = None,
    risk: Risk = None,
    simulations: Annotated[int | None, option("N", "How many runs to simulate.")] = None,
    seed: Seed = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """How many rolls, trials or spins expose a given bias, or prove fairness?"""
    call("plan", **locals())
