"""Tables of counts: a row a face, a row a die, or bare counts."""

import re
from collections.abc import Sequence

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.die_size import STANDARD_SIDES, TENS, could_be_rolls
from pyanalysis.counts.grids.columns import Column
from pyanalysis.counts.headings import COUNT, COUNT_OF_FACE, FACE, INDEX, MAYBE_ROLL, ROLL
from pyanalysis.counts.layouts.roles import SAMPLE, Roles, grouped, is_index, is_total, joined
from pyanalysis.counts.limits import MOST_FACES, MOST_GROUPS
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.request import Unclear
from pyanalysis.counts.values import Value, bare, is_unknown, pair_of, quoted, value_of

NUMBERED_FACE = re.compile(r"(?:face |side )?(-?\d+)(?:['’]?s)?")
D6, D20, D100 = 6, 20, 100


def tallies_in(roles: Roles) -> list[Outcomes]:
    """Empty if the table has another layout."""
    if roles.request.layout not in (None, "tally"):
        return []
    numeric = [c for c in roles.chosen or roles.free if c.is_numeric and not c.is_named(INDEX)]
    found = _row_a_die(roles, numeric) or _row_a_face(roles) or _bare_counts(roles, numeric)
    roles.notes += ["read as a tally"] * bool(found)
    return found


def _row_a_die(roles: Roles, numeric: list[Column]) -> list[Outcomes]:
    """The header lists the faces, or there is none and each row is bare counts."""
    has_header, is_told = roles.table.has_header, bool(roles.request.layout)
    columns = [column for column in numeric if not column.is_named(headings.TOTAL)]
    faces = [_face(value_of(column.name)) for column in columns]
    labels = roles.groups or [c for c in roles.table.columns if c.words and not c.numbers][:1]
    is_listed = has_header and len(faces) > 2 and _is_range(faces)
    if has_header:
        has_no_faces = not any(
            c.words or c.is_named(FACE, ROLL, COUNT) or _lists_faces(c) for c in roles.free
        )
        is_one_row = roles.rows == 1 and (pair_of(faces) or is_told or not roles.request.for_rate)
        fits = is_listed or (len(faces) > 1 and has_no_faces and (is_one_row or (is_told and labels)))
    else:
        is_even = bool(labels) and len({column.filled for column in columns}) == 1
        fits = len(columns) > 2 and not is_index(columns[0]) and (is_told or is_even)
    if not fits or roles.rows > MOST_GROUPS:
        return []
    is_named = any(headings.is_named(word, COUNT) for label in labels for word in label.words)
    if not (is_named or pair_of(faces) or _are_counts(roles, columns, len(faces), has_header, labels)):
        return []
    if (
        has_header
        and not (is_listed or roles.groups)
        and all(map(headings.is_occasion, labels[0].words if labels else ()))
    ):
        roles.split(columns, [])  # each day's counts of the same faces
        return [
            Outcomes.of_tally(
                UNNAMED, ((f, n or 0) for f, c in zip(faces, columns, strict=True) for n in c.cells())
            )
        ]
    roles.split(columns, labels)
    numbered = [f"row {row + 1}" for row in range(roles.rows)] if roles.rows > 1 else [UNNAMED]
    dice = []
    for name, *row in zip(
        labels[0].cells() if labels else numbered, *(c.cells() for c in columns), strict=True
    ):
        if headings.is_named(name, headings.DERIVED):
            continue
        cells = row[: sum(cell is not None for cell in row)]  # a smaller die's row stops early
        listed = zip(faces, cells, strict=False)
        dice.append(
            Outcomes.of_tally(str(name), listed) if has_header else Outcomes.of_counts(str(name), cells)
        )
    return dice


def _row_a_face(roles: Roles) -> list[Outcomes]:
    if not (faces := _column_of_faces(roles)):
        return []
    beside = [column for column in roles.chosen if column is not faces] or roles.free
    beside = [
        c for c in beside if (c.numbers or c.is_named(COUNT)) and c is not faces and not c.is_named(INDEX)
    ]
    beside = [c for c in beside if sum(c.outcomes().whole.values()) > c.filled / 2] or beside
    named = [column for column in beside if column.is_named(COUNT)]
    named = named or [c for c in beside if faces.is_named(FACE) and c.is_named(COUNT_OF_FACE)]
    columns = named or [column for column in beside if len(beside) == 1 or not is_total(column, beside)]
    is_beside_rolls = not roles.chosen and any(c.filled > faces.filled + 1 for c in roles.data if c.numbers)
    if not columns or is_beside_rolls or any(column.filled > faces.filled + 1 for column in columns):
        return []
    repeats = any(not faces.take(rows).has_no_repeats for _, rows in grouped(roles.groups))
    if repeats:  # an item's count may be how many dropped
        is_tally = bool(faces.is_named(FACE) and named and not is_index(named[0]) and roles.chosen != [faces])
        if is_tally and len(roles.table.columns) == 2 and not roles.request.layout:
            reason = "Faces are listed more than once. If these are several dice, add a column `die`."
            raise Unclear(reason, {"layout": "tally"})
    else:
        is_tally = bool(named) or faces.is_named(FACE) or _lists_counts(roles, faces, columns)
    if not (is_tally or roles.request.layout):
        return []
    has_no_heading = roles.table.has_header and roles.table.is_unnamed(faces)
    heads_dice = has_no_heading or faces.is_named(FACE, ROLL, MAYBE_ROLL)  # as `face,red,blue` does
    if len(columns) > 1 and not (roles.chosen or roles.request.layout) and (named or not heads_dice):
        ways = [roles.option(column, layout="tally") for column in columns]
        raise Unclear("Several columns could be the counts.", *ways, {"layout": "tally"})
    used, dice = [faces, *columns], []
    for group, rows in roles.split_counts(used) if repeats else roles.split(used, roles.groups):
        for column in columns:
            pairs = zip(map(_face, faces.cells(rows)), column.cells(rows), strict=True)
            # Beside a larger die, a smaller one's last faces are blank.
            listed = [
                (f, n)
                for f, n in pairs
                if n is not None or (f is not None and not is_unknown(f) and len(columns) == 1)
            ]
            if lone := [count for face, count in listed if face is None]:
                raise InputError(f"The count {quoted(lone[:1])} has no face. Add one, or remove it.")
            says_little = group or headings.is_familiar(column.name) or not roles.table.has_header
            name = "" if says_little and len(columns) == 1 else column.name
            dice.append(Outcomes.of_tally(joined(group, name) or UNNAMED, listed))
    return dice


def _column_of_faces(roles: Roles) -> Column | None:
    """The one that is named so, that lists each face once, or that alone stands beside the counts."""
    others = [column for column in roles.free if column.filled and not column.is_named(COUNT, INDEX)]
    has_counts = any(column.is_named(COUNT) for column in roles.free)
    named = [c for c in others if c.is_named(FACE)]
    named = named or [c for c in others if has_counts and c.is_named(ROLL, MAYBE_ROLL)]
    if len(named) > 1 and named[0].name == named[1].name:
        raise InputError(f"Several columns are named {named[0].name!r}. List the faces in one column.")
    lists = [c for c in others if _lists_faces(c) and (has_counts or [c] != roles.chosen)]
    # Among many columns of rolls, one may hold each face by chance.
    lists = [column for column in lists if len(others) <= 2 or not column.is_numeric or is_index(column)]
    lists.sort(key=lambda column: max(column.numbers, default=0))
    return next(iter(named or lists or (others if len(others) == 1 and has_counts else [])), None)


def _lists_faces(column: Column) -> bool:
    if not 2 <= column.filled <= MOST_FACES or not column.has_no_repeats or column.holds_lists:
        return False
    if _is_range([_face(value) for value in column.counts if value is not None]):
        return True
    is_numbered = column.filled > 2 and len({headings.stem(word) or word for word in column.words}) == 1
    return not (column.is_numeric or is_numbered or all(map(headings.is_occasion, column.words)))


def _lists_counts(roles: Roles, faces: Column, columns: list[Column]) -> bool:
    """Where no header says whether the numbers beside these labels are counts or rolls."""
    labels = [_face(value) for value in faces.counts if value is not None]
    has_other_words = any(column.words and not column.numbers for column in roles.data if column is not faces)
    if has_other_words or any(column.is_named(ROLL) for column in columns):
        return False
    if _is_range(labels):
        return _are_counts(roles, columns, len(labels), len(labels) > 2 and not is_index(faces))
    return len(columns) == 1 and bool(pair_of(labels[:2]) or _are_counts(roles, columns, len(labels), True))


def _bare_counts(roles: Roles, columns: list[Column]) -> list[Outcomes]:
    """One count a face, in order, with no faces written."""
    table = roles.table
    if not roles.request.layout:
        if len(columns) != 1 or roles.rows > MOST_FACES or roles.is_a_day:
            return []
        column, is_alone = columns[0], len(table.columns) == 1 and not columns[0].is_named(ROLL, FACE)
        is_large = np.nanmedian(column.floats()) > max(D100, roles.request.sides or 0) and not is_index(
            column
        )
        if not (
            (column.is_named(COUNT) and all(c is column or is_index(c) for c in roles.free))
            or (is_alone and is_large)
        ):
            # As rolls, these would be too few to judge. Along a line is also how a tally is typed.
            largest, size = max(column.numbers), column.filled
            is_few = size <= largest or (table.along_lines and size <= D20 and largest > D6)
            if (
                is_alone
                and is_few
                and not table.has_header
                and _is_die_size(size, roles)
                and largest > 1
                and not (size > D20 and is_index(column))
            ):
                reason = f"These {size} numbers could be one count a face, or rolls."
                raise Unclear(reason, {"layout": "tally"}, {"layout": "rolls"})
            return []
    if columns:
        roles.split(columns, [])
    keeps_blanks = table.along_lines and len(table.columns) == 1
    cells = {c: [cell for cell in c.cells() if cell is not None or keeps_blanks] for c in columns}
    return [Outcomes.of_counts(c.name if len(columns) > 1 else UNNAMED, cells[c]) for c in columns]


def _are_counts(
    roles: Roles, columns: list[Column], faces: int, are_listed: bool, labels: Sequence[Column] = ()
) -> bool:
    """The numbers may rule out rolls, or counts. If they rule out neither, it asks."""
    numbers = [int(n) for column in columns for n in column.floats(SAMPLE) if not np.isnan(n)]
    smallest, largest = min(numbers), np.quantile(numbers, 0.95, method="higher")  # a few typos aside
    sides, is_spread = roles.request.sides or 0, faces > D6 and could_be_rolls(numbers)
    if roles.request.layout or largest > max(D100, sides):
        return True
    if largest <= 1 or smallest < 0 or (smallest > 0 and largest <= D6 and len(numbers) > D20):
        return False
    is_die = are_listed or _is_die_size(faces, roles)
    if (not is_die and (largest <= D20 or is_spread)) or (faces > D20 and is_spread):
        return False
    stays_near_mean = len(columns) == 1 and 2 < faces < largest <= 3 * smallest
    if is_die and not is_spread and (largest > max(D20, sides) or stays_near_mean):
        return True
    as_rolls = [roles.option(by=labels, layout="rolls")] if labels else []
    reason = "The numbers could be each face's count, or rolls."
    each = [roles.option(column, layout="tally") for column in columns if 1 < len(columns) < 4 and not labels]
    raise Unclear(reason, {"layout": "tally"}, *as_rolls, {"layout": "columns"}, *each)


def _is_die_size(faces: int, roles: Roles) -> bool:
    return faces == roles.request.sides if roles.request.sides else faces in STANDARD_SIDES


def _face(label: Value) -> Value:
    """`6s:` and `Face 6` are 6."""
    match = NUMBERED_FACE.fullmatch(bare(label))
    return int(match[1]) if match and label != "00" else label


def _is_range(faces: Sequence[Value]) -> bool:
    """Whether nearly all are whole numbers that start low and have hardly a gap."""
    numbers = sorted(face for face in faces if isinstance(face, int))
    if len(numbers) < max(2, len(faces) - 1):
        return False
    return numbers == list(TENS) or (numbers[0] <= 3 and numbers[-1] - numbers[0] < 1.25 * len(numbers))
