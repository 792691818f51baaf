"""The command `study`."""

from typing import Annotated

import typer

from pyanalysis.cli.shared import Csv, Jobs, Json, Report, Seed, call

Name = Annotated[
    str, typer.Argument(metavar="NAME", help="speedrun, casino, sharpshooter, classics, power or collection.")
]


def study(
    name: Name,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """A worked study. Add --report for its pictures.

    Exits with 1 if a Stan fit in it fails against the exact answer, and 3 if one is inconclusive.
    """
    call("study", **locals())
