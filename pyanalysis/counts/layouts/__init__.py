"""What a table's columns mean: runs, a tally or rolls."""

from dataclasses import replace

from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.headings import is_occasion
from pyanalysis.counts.layouts.roles import Roles
from pyanalysis.counts.layouts.rolls import rolls_in
from pyanalysis.counts.layouts.runs import runs_in
from pyanalysis.counts.layouts.tallied import tallies_in
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.request import Request
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.values import quoted


def read_tables(tables: dict[str, Table], request: Request, notes: list[str]) -> list[Outcomes | Runs]:
    """The parts of one file. Rolls under the names of days are one log."""
    items: list[Outcomes | Runs] = []
    are_days = all(map(is_occasion, tables))
    for name, table in tables.items():
        roles = Roles(table, request, notes, is_a_day=are_days)
        found = runs_in(roles) or tallies_in(roles) or rolls_in(roles)
        items += [
            replace(i, name=f"{name} {i.name}" if len(found) > 1 else name) if name else i for i in found
        ]
        notes += table.notes
    rolls = [(i.values, i.codes) for i in items if isinstance(i, Outcomes) and i.codes is not None]
    if are_days and len(rolls) == len(items) == len(tables):
        notes.insert(0, f"{quoted(tables)} read as one log")
        return [
            Column.of_cells(UNNAMED, [vs[code] for vs, codes in rolls for code in codes.tolist()]).outcomes()
        ]
    if len(tables) > 1:
        notes.insert(0, f"split at the names {quoted(tables)}")
    return items
