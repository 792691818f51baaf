"""The two readers that every command calls."""

from collections.abc import Sequence
from dataclasses import replace

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import whole
from pyanalysis.counts.die_size import SIZE_IN_NAME
from pyanalysis.counts.faces import check_sides, to_tally
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.request import Names, Request, names
from pyanalysis.counts.sources import Source, load
from pyanalysis.counts.successes import is_ticks_and_blanks, to_runs
from pyanalysis.counts.summary import dice_summary, runs_summary
from pyanalysis.counts.tallies import Face, Reading, Runs, Tally
from pyanalysis.counts.values import quoted, value_of


def read_dice(
    source: Source,
    *,
    sides: int | None = None,
    faces: Sequence[Face] | None = None,
    column: Names = None,
    by: Names = None,
    layout: str | None = None,
) -> Reading[Tally]:
    """One tally a die.

    `faces` are those that dice notation implies; `sides` is only their number. `layout` is `rolls`,
    `tally` or `columns`, for data that could be read in two ways.
    """
    faces = None if faces is None else tuple(faces)
    if faces is not None and sides not in (None, len(faces)):
        raise InputError(f"--sides {sides} disagrees with --fair, which has {len(faces):,} faces. Drop one.")
    sides = sides if faces is None else len(faces)
    sides = None if sides is None else whole(sides, "--sides", least=2, most=MOST_FACES)
    found, notes = load(source, Request(names(column), names(by), layout, sides, faces))
    if isinstance(source, Tally):
        check_sides(len(source.faces), sides)
        if faces not in (None, source.faces):
            raise InputError(f"The tally's faces, {quoted(source.faces)}, are not those of --fair.")
        return Reading((source,), dice_summary([source], notes))

    # Beside a d1, the names d4 and d6 number the dice and say nothing of their size.
    numbered = any((size := SIZE_IN_NAME.search(item.name)) and size[1] == "1" for item in found)
    dice, blanks = [], 0
    for item in found:
        if isinstance(item, Outcomes) and sides in (None, 2) and is_ticks_and_blanks(item):
            item, remarks = to_runs(item, None)
            notes += remarks
        outcomes = Outcomes.of_runs(item) if isinstance(item, Runs) else item
        die, remarks = to_tally(outcomes, sides, faces, trust_name=not numbered)
        dice.append(replace(die, left_out=item.left_out) if isinstance(item, Runs) else die)
        notes += remarks
        blanks += outcomes.counts.get(None, 0)
    if blanks:
        notes.append(f"blank cells skipped: {blanks:,}")
    return Reading(tuple(dice), dice_summary(dice, notes))


def read_runs(
    source: Source,
    *,
    column: Names = None,
    by: Names = None,
    success: Face | None = None,
    layout: str | None = None,
) -> Reading[Runs]:
    """Successes in trials, one `Runs` a column or group. `success` names the value that counts as one."""
    request = Request(names(column), names(by), layout, for_rate=True, success=value_of(success))
    found, notes = load(source, request)
    items = []
    for item in found:
        if isinstance(item, Outcomes):
            item, remarks = to_runs(item, request.success)
            notes += remarks
        elif success is not None:
            raise InputError("These data already count their successes: leave out --success.")
        items.append(item)
    return Reading(tuple(items), runs_summary(items, notes))
