"""What a table's columns mean. Each layout lists its readings, and this takes the only one, or asks."""

from dataclasses import replace

from pyanalysis.core.errors import InputError
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.headings import is_occasion
from pyanalysis.counts.layouts.roles import NO_GROUPS, Plan, Roles
from pyanalysis.counts.layouts.rolls import rolls
from pyanalysis.counts.layouts.runs import drop_logs, named_runs, unnamed_runs
from pyanalysis.counts.layouts.tallied import tallies
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.request import Options, Request, Unclear
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.values import quoted

LAYOUTS = (named_runs, drop_logs, tallies, rolls, unnamed_runs)
MOST_PLANS = 12


def read_tables(tables: dict[str, Table], request: Request, notes: list[str]) -> list[Outcomes | Runs]:
    """The parts of one file. Rolls under the names of days are one log."""
    items: list[Outcomes | Runs] = []
    are_days = all(map(is_occasion, tables))
    for name, table in tables.items():
        # A day's few rolls are not asked about as if they could be a tally.
        is_line = are_days and table.along_lines and len(table.columns) == 1 and not request.layout
        roles = Roles(table, replace(request, layout="rolls") if is_line else request)
        found = list(_only_plan(roles).read())
        named = [replace(i, name=f"{name} {i.name}" if len(found) > 1 else name) for i in found]
        items += named if name else found
        notes += roles.notes
    logs = [(i.values, i.codes) for i in items if isinstance(i, Outcomes) and i.codes is not None]
    if are_days and len(logs) == len(items) == len(tables):
        notes.insert(0, f"{quoted(tables)} read as one log")
        cells = [values[code] for values, codes in logs for code in codes.tolist()]
        return [Column.of_cells(UNNAMED, cells).outcomes()]
    if len(tables) > 1:
        notes.insert(0, f"split at the names {quoted(tables)}")
    return items


def _only_plan(roles: Roles) -> Plan:
    plans = _plans(roles)
    if _is_settled(plans):
        return plans[0]
    if not plans:
        found = quoted((column.name for column in roles.table.columns), most=12)
        if layout := roles.request.layout:
            raise InputError(f"--layout {layout} does not suit {found}. Name its columns with --column.")
        raise InputError(
            f"{found}: an index, a date, a total or a measure is read only if --column names it."
        )
    groups = quoted(dict.fromkeys(column.name for plan in plans for column in plan.by))
    reason = next((p.doubt for p in plans if p.doubt), f"The rows could be grouped by {groups}, or not.")
    raise Unclear(reason, *(_options_for(plan, roles) for plan in plans[:MOST_PLANS]))


def _plans(roles: Roles) -> list[Plan]:
    """Every reading that the options allow, up to the layout that the header or the options call for."""
    plans: list[Plan] = []
    request = roles.request
    are_runs = len(roles.chosen) == 2 and all(max(column.numbers, default=0) > 1 for column in roles.chosen)
    are_runs = are_runs and request.for_rate and not request.layout and request.success is None
    for layout in (named_runs, unnamed_runs) if are_runs else LAYOUTS:
        plans += [plan for plan in layout(roles) if request.layout in (None, plan.layout)]
        if not all(plan.doubt for plan in plans):
            break
    return sorted(plans, key=lambda plan: -plan.likelihood)


def _is_settled(plans: list[Plan]) -> bool:
    return len(plans) == 1 and not plans[0].doubt


def _options_for(plan: Plan, roles: Roles) -> Options:
    """The fewest that choose this reading. Groups are always spelled out."""

    def names(columns: tuple[Column, ...]) -> str | list[str]:
        found = [roles.table.option_for(column) for column in columns]
        return found[0] if len(found) == 1 else found

    column: Options = {} if plan.columns == roles.chosen else {"column": names(plan.columns)}
    by: Options = {"by": names(plan.by)} if plan.by and not roles.request.by else {}
    layout, together = {"layout": plan.layout}, {} if plan.by else {"by": NO_GROUPS}
    ways = [by | layout, column | by] if len(plan.columns) > 1 else [column | by, by | layout]
    for way in ({} if plan.doubt else by, *ways, column | together, together | layout, column | by | layout):
        plans = _plans(Roles(roles.table, replace(roles.request, **way))) if way else []
        if _is_settled(plans) and plans[0] == plan:
            return way
    return column | by | together | layout
