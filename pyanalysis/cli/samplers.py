"""The command `battery`."""

from typing import Annotated

from pyanalysis.cli.shared import Csv, Json, Report, Seed, call, option


def battery(
    kernel: Annotated[
        str | None, option("FILE.py:NAME", "Check one step: def NAME(target, rng, points) -> points.")
    ] = None,
    sampler: Annotated[
        str | None, option("FILE.py:NAME", "Check whole runs: def NAME(target, rng, size) -> draws.")
    ] = None,
    only: Annotated[list[str] | None, option("NAME", "Try only this target. May be repeated.")] = None,
    skip: Annotated[list[str] | None, option("NAME", "Leave this target out. May be repeated.")] = None,
    chains: Annotated[int | None, option("N", "The points that a kernel gets at once. [20000]")] = None,
    steps: Annotated[int | None, option("N", "A kernel's steps from each exact draw. [5]")] = None,
    resolution: Annotated[
        str | None, option("R", "A sampler's pass rules out this shift in sd, and share of the sd. [0.1]")
    ] = None,
    seed: Seed = None,
    jobs: Annotated[int | None, option("N", "Targets at once, each in a process of its own. [1]")] = None,
    json: Json = False,
    csv: Csv = False,
    report: Report = None,
) -> None:
    """Is a kernel, or a whole sampler, right on hard targets whose answers are known?

    Exits with 0 for pass, 1 for fail and 3 for inconclusive.
    """
    call("battery", **locals())
