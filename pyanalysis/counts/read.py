"""The readers that every command calls. Each raises `Question` for data that allow several readings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import whole
from pyanalysis.counts.die_size import Bag
from pyanalysis.counts.faces import NOTHING, check_sides, to_tally
from pyanalysis.counts.layouts.roles import SAME_ROWS
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.questions import read_or_ask
from pyanalysis.counts.request import Names, Options, Request, Unclear
from pyanalysis.counts.shares import Fair, FairShares, die_shares
from pyanalysis.counts.sources import Data, Source
from pyanalysis.counts.successes import to_runs, usual_success
from pyanalysis.counts.summary import dice_reading, runs_reading
from pyanalysis.counts.tallies import Face, Reading, Runs, Tally
from pyanalysis.counts.values import is_word, key, quoted, value_of
from pyanalysis.counts.waits import waits_in, with_other_orders

MOST_PERMUTED = 6
MIXED = (
    "The other dice differ from it: choose each die's own rolls with --column, or give it a file of its own."
)


def read_dice(
    source: Source,
    *,
    sides: int | None = None,
    faces: Sequence[Face] | None = None,
    fair: Fair | None = None,
    column: Names = None,
    by: Names = None,
    layout: str | None = None,
    sheet: str | None = None,
    keep_apart: bool = False,
) -> Reading[Tally]:
    """One tally a die, with its faces in the order of `fair`'s shares. docs/data-files.md has the options."""
    data = Data(source)
    given = {"sides": sides, "fair": fair, "column": column, "by": by, "layout": layout, "sheet": sheet}
    return read_or_ask(lambda options: [_dice(data, faces, keep_apart=keep_apart, **options)], given)[0]


def read_runs(
    source: Source,
    *,
    column: Names = None,
    by: Names = None,
    success: Face | None = None,
    layout: str | None = None,
    sheet: str | None = None,
) -> Reading[Runs]:
    """Successes in trials, one `Runs` a column or group. `success` names the value that counts as one."""
    return read_all_runs([source], column=column, by=by, success=success, layout=layout, sheet=sheet)[0]


def read_all_dice(
    every: Sequence[Data], sides: int | None = None, **given: object
) -> Sequence[Reading[Tally]]:
    """As `read_dice`, for sources that share their options."""
    return read_or_ask(
        lambda options: [_dice(data, None, **options) for data in every],
        given | {"sides": sides, "fair": None},
    )


def read_all_runs(
    sources: Sequence[Source | Data], *, with_pity: bool = False, **given: object
) -> Sequence[Reading[Runs]]:
    """As `read_runs`, for sources that share their options, so that a question's answers suit them all.

    `with_pity`, a source may also list the pulls that each success took.
    """
    every = [source if isinstance(source, Data) else Data(source) for source in sources]

    def read(options: Options) -> list[Reading[Runs]]:
        request = replace(Request(**options, for_rate=True), success=value_of(options.get("success")))
        has_files = any(data.contents for data in every)
        # Beside a file, the options that choose from it do not apply to a typed 44/300.
        requests = [Request(for_rate=True) if has_files and data.is_typed_runs else request for data in every]
        return [
            (_pulls if with_pity else _runs)(data, own) for data, own in zip(every, requests, strict=True)
        ]

    return read_or_ask(read, given)


def _dice(
    data: Data, faces: Sequence[Face] | None, sides: int | None, fair: Fair | None, **options: Any
) -> Reading[Tally]:
    shares = None if fair is None else die_shares(fair, sides, allow_zero=True)
    by_name, is_even = bool(shares and shares.by_name), not shares or len(set(shares.shares)) == 1
    if shares:
        sides, faces = len(shares.shares), shares.faces
        if faces and faces[0] == 1 and is_even and not by_name:
            faces = None  # `d100` only gives the size: a real one may well read 0 to 99
    if faces and sides not in (None, len(faces)):
        raise InputError(f"--sides {sides} disagrees with the {len(faces):,} faces given. Drop one.")
    sides = len(faces) if faces else sides
    sides = None if sides is None else whole(sides, "--sides", least=2, most=MOST_FACES)
    request = Request(**options, sides=sides, faces=tuple(faces) if faces else None, only_faces=by_name)
    found, notes = data.read(request)
    if isinstance(data.source, Tally) and not by_name:
        check_sides(len(data.source.faces), sides)
        if request.faces not in (None, data.source.faces):
            raise InputError(f"The tally's faces, {quoted(data.source.faces)}, are not those of --fair.")
        return dice_reading([data.source], notes)

    bag = Bag([item for item in found if isinstance(item, Outcomes)])
    dice, blanks = [], 0
    for item in _with_rolls(found, notes):
        is_ticked = isinstance(item, Outcomes) and None in item.counts and len(item.known) == 1
        if (
            isinstance(item, Outcomes)
            and is_ticked
            and sides in (None, 2)
            and usual_success(item) in item.known
        ):
            item = to_runs(item, request, notes)
        if isinstance(item, Runs):
            k, n = sum(item.successes), sum(item.trials)
            both = Outcomes(
                item.name, {"success": k, "failure": n - k}, item.sequence, ("failure", "success")
            )
            dice.append(replace(to_tally(both, request, notes, bag), left_out=item.left_out))
            continue
        try:
            tally = to_tally(item, request, notes, bag)
            dice.append(replace(tally, group=item.group, could_group_by=item.could_group_by))
        except Unclear as unclear:
            if bag.is_mixed:  # an answer would be applied to every die
                raise InputError(f"{unclear.reason} {MIXED}") from None
            raise
        blanks += 0 if NOTHING in map(key, dice[-1].faces) and by_name else item.counts.get(None, 0)
        has_words = any(map(is_word, dice[-1].faces))
        is_unordered = item.codes is not None or data.is_counted_by_pandas
        if shares and has_words and is_unordered and not (by_name or is_even):
            reason = f"Ratios do not say which of {quoted(dice[-1].faces)} has which share."
            raise Unclear(reason, *_namings(dice[-1], shares))
        if has_words and sides and not by_name:
            notes.append(f"ratios go with the faces in the order {quoted(dice[-1].faces, most=20)}")
    return dice_reading(dice, [*notes, *([f"blank cells skipped: {blanks:,}"] if blanks else [])])


def _runs(data: Data, request: Request) -> Reading[Runs]:
    found, notes = data.read(request)
    if (
        request.success is not None
        and request.layout != "running"
        and any(isinstance(i, Runs) for i in found)
    ):
        raise InputError("These data already count their successes: leave out --success.")
    items = [i if isinstance(i, Runs) else to_runs(i, request, notes) for i in _with_rolls(found, notes)]
    return runs_reading(items, notes, same_trials=SAME_ROWS in notes)


def _pulls(data: Data, request: Request) -> Reading[Runs]:
    return waits_in(data, request) or with_other_orders(_runs(data, request), data, request)


def _with_rolls(found: Sequence[Outcomes | Runs], notes: list[str]) -> Sequence[Outcomes | Runs]:
    """Without the groups that hold nothing but gaps."""
    empty = [i for i in found if isinstance(i, Outcomes) and len(i.known) > 1 and not any(i.known.values())]
    if not 0 < len(empty) < len(found):
        return found
    notes.append(f"skipped, with no rolls: {quoted(item.name for item in empty)}")
    return [item for item in found if item not in empty]


def _namings(die: Tally, shares: FairShares) -> Iterator[Options]:
    """The ways to give the ratios to the faces. In the likeliest, the commonest face has the largest."""
    ratios = sorted(shares.label.split(":"), key=float, reverse=True)
    faces = [face for _, face in sorted(zip(die.counts, die.faces, strict=True), key=lambda pair: -pair[0])]
    for order in dict.fromkeys(permutations(ratios)) if len(ratios) <= MOST_PERMUTED else [tuple(ratios)]:
        yield {"fair": ",".join(f"{face}={ratio}" for face, ratio in zip(faces, order, strict=True))}
