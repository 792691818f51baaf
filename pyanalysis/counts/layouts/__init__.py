"""What a table's columns mean: runs, a tally or rolls, tried in that order."""

from collections.abc import Sequence

from pyanalysis.counts.layouts.drop_logs import refuse_drop_log
from pyanalysis.counts.layouts.roles import Choice
from pyanalysis.counts.layouts.rolls import rolls_in
from pyanalysis.counts.layouts.runs import runs_in
from pyanalysis.counts.layouts.tallied import tallies_in
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.request import Request
from pyanalysis.counts.tables.table import Table
from pyanalysis.counts.tallies import Runs


def read_table(table: Table, request: Request) -> tuple[Sequence[Outcomes | Runs], list[str]]:
    """What the table holds, and notes on how it was read."""
    choice = Choice.of(table, request)
    if runs := runs_in(choice):
        return runs, table.notes
    found = tallies_in(choice) or rolls_in(choice)
    refuse_drop_log(choice, found)
    return found, table.notes
