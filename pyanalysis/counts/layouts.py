"""Which layout a table has."""

from pyanalysis.counts.columns import Column
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.request import Request
from pyanalysis.counts.successes import checked_runs
from pyanalysis.counts.tallies import Runs


def read_table(table: list[Column], request: Request) -> tuple[list[Outcomes | Runs], list[str]]:
    named = {column.name: column for column in table}
    if {"n", "k"} <= set(named):
        return [checked_runs("die", zip(named["k"].cells(), named["n"].cells(), strict=True))], []
    return [c.outcomes() for c in table if not request.column or c.name in request.column], []
