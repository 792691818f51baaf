"""Tables of counts: a row a die, a row a face, or bare counts."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.die_size import STANDARD_SIDES, TENS, could_be_rolls
from pyanalysis.counts.grids.columns import SAMPLE, Column
from pyanalysis.counts.headings import COUNT, COUNT_OF_FACE, FACE, INDEX, MAYBE_ROLL, ROLL, is_familiar
from pyanalysis.counts.layouts.roles import Columns, Plan, Roles, grouped, is_index, is_total, joined
from pyanalysis.counts.limits import MOST_FACES, MOST_GROUPS
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.values import Value, bare, is_unknown, pair_of, quoted, value_of

NUMBERED_FACE = re.compile(r"(?:face |side )?(-?\d+)(?:['’]?s)?")
COUNTS_OR_ROLLS = "The numbers could be each face's count, or rolls."


def tallies(roles: Roles) -> list[Plan]:
    if roles.request.layout not in (None, "tally"):
        return []
    columns = [c for c in roles.chosen or roles.free if c.numbers and not c.is_named(INDEX)]
    counts = tuple([column for column in columns if not column.holds_fractions] or columns)
    return [*_a_row_a_die(roles, counts)] or [*_a_row_a_face(roles, counts)] or [*_bare_counts(roles, counts)]


def _a_row_a_die(roles: Roles, counts: Columns) -> Iterator[Plan]:
    """The header lists the faces, or there is none and each row is bare counts."""
    table, columns = roles.table, tuple(column for column in counts if not column.is_named(headings.TOTAL))
    faces = [_face(value_of(column.name)) if table.has_header else n for n, column in enumerate(columns, 1)]
    labels = tuple(column for column in table.columns[:1] if column.words)
    doubt: str | None = _doubt(roles, columns, len(faces))
    if table.has_header:
        labels, is_listed = roles.labels or labels, len(faces) > 2 and _is_range(faces)
        has_others = roles.request.for_rate or any(c.words or is_familiar(c.name) for c in table.columns)
        if roles.rows == 1 and len(faces) > 1 and (is_listed or pair_of(faces)):
            doubt = ""
        elif not (is_listed or (roles.rows == 1 and len(faces) > 1 and not has_others)):
            return
    elif len(faces) < 3 or is_index(columns[0]):
        return
    elif not (labels or roles.request.layout):  # a few rows of bare numbers could be anything
        is_few = roles.rows < 7 and (doubt == "" or not table.along_lines)
        doubt = COUNTS_OR_ROLLS if is_few and doubt is not None else None
    if doubt is None or roles.rows > MOST_GROUPS:
        return

    def read(by: Columns) -> Iterator[Outcomes]:
        groups = roles.split(columns, by)
        if not (by or roles.request.by) and roles.rows > 1:
            groups = [(f"row {row + 1}", slice(row, row + 1)) for row in range(roles.rows)]
        for name, rows in groups:
            cells: list[list[Value]]
            cells = [[cell for cell in column.cells(rows) if cell is not None] for column in columns]
            cells = [own or [None] for own in cells[: sum(map(bool, cells))]]  # a small die's row stops early
            pairs = ((face, n) for face, own in zip(faces, cells, strict=False) for n in own)
            yield roles.in_group(Outcomes.of_tally(name or UNNAMED, pairs, labelled=table.has_header), name)

    for by in [roles.by] if roles.request.by else [labels, ()] if doubt and labels else [labels]:
        yield Plan("tally", columns, by, partial(read, by), doubt, 4 * table.has_header)


def _a_row_a_face(roles: Roles, counts: Columns) -> Iterator[Plan]:
    if not (faces := _column_of_faces(roles)) or any(c.filled > faces.filled + 1 for c in roles.free):
        return
    counts = tuple(column for column in counts if column is not faces)
    named = tuple(
        c for c in counts if c.is_named(COUNT) or (faces.is_named(FACE) and c.is_named(COUNT_OF_FACE))
    )
    if not (columns := named or tuple(c for c in counts if len(counts) == 1 or not is_total(c, counts))):
        return
    doubt: str | None = ""
    if roles.request.layout:
        pass
    elif any(not faces.take(rows).has_no_repeats for _, rows in grouped(roles.groups)):
        doubt = "Faces are listed more than once. If these are several dice, give --by or add a column `die`."
        doubt = doubt if named and faces.is_named(FACE) else None  # an item's count may be how many dropped
    elif not (named or faces.is_named(FACE) or (len(roles.free) == 2 and pair_of([*faces.words][:2]))):
        are_runs = roles.request.for_rate and roles.request.success is None and is_index(faces)
        has_words = any(len(c.words) > 1 and not c.numbers for c in roles.data if c is not faces)
        is_log = are_runs or has_words or any(column.is_named(ROLL) for column in columns)
        doubt = None if is_log else _doubt(roles, columns, faces.filled, are_listed=not is_index(faces))
    if doubt is None:
        return
    choices = [columns]
    heads_dice = faces.is_named(FACE, ROLL, MAYBE_ROLL) or (
        roles.table.has_header and roles.table.is_unnamed(faces)
    )
    if len(columns) > 1 and not (roles.chosen or roles.request.layout) and (named or not heads_dice):
        doubt, choices = "Several columns could be the counts.", [*((c,) for c in columns[:3]), columns]
    for chosen in choices:
        read = partial(_counts_of_faces, roles, faces, chosen)
        yield Plan("tally", chosen, roles.groups, read, doubt, 4 if len(columns) == 1 or named else 1.5)


def _counts_of_faces(roles: Roles, faces: Column, columns: Columns) -> Iterator[Outcomes]:
    is_alone = len(columns) == 1
    for group, rows in roles.split((faces, *columns), roles.groups):
        for column in columns:
            pairs = zip(map(_face, faces.cells(rows)), column.cells(rows), strict=True)
            # Beside a larger die, a smaller one's last faces are blank.
            listed = [(f, n) for f, n in pairs if n is not None or (is_alone and f and not is_unknown(f))]
            if lone := [count for face, count in listed if face is None]:
                raise InputError(f"The count {quoted(lone[:1])} has no face. Add one, or remove it.")
            is_plain = is_alone and (group or is_familiar(column.name) or not roles.table.has_header)
            name = joined(group, "" if is_plain else column.name) or UNNAMED
            yield roles.in_group(Outcomes.of_tally(name, listed), group)


def _column_of_faces(roles: Roles) -> Column | None:
    """The one that is named so, or that lists each face once."""
    others = [c for c in roles.free if c.filled and not c.is_named(COUNT, INDEX) and (c,) != roles.chosen]
    has_counts = any(column.is_named(COUNT) for column in roles.free)
    named = [c for c in others if c.is_named(FACE) or (has_counts and c.is_named(ROLL, MAYBE_ROLL))]
    if len(named) > 1 and named[0].name == named[1].name:
        raise InputError(f"Several columns are named {named[0].name!r}. List the faces in one column.")
    lists = [c for c in others if 2 <= c.filled <= MOST_FACES and c.has_no_repeats and not c.holds_lists]
    # Among many columns of rolls, one may hold each face by chance.
    lists = [c for c in lists if len(others) <= 2 or has_counts or not c.is_numeric or is_index(c)]
    lists = [c for c in lists if _is_range([*map(_face, c.counts)]) or _holds_names(c) or has_counts]
    return next(iter(named or sorted(lists, key=lambda column: max(column.numbers, default=0))), None)


def _holds_names(column: Column) -> bool:
    is_numbered = column.filled > 2 and len({headings.stem(word) or word for word in column.words}) == 1
    return not (column.is_numeric or is_numbered or all(map(headings.is_occasion, column.words)))


def _bare_counts(roles: Roles, columns: Columns) -> Iterator[Plan]:
    """One count a face, in order, with no faces written."""
    if not columns or roles.rows > MOST_FACES:
        return
    table, column, doubt = roles.table, columns[0], ""
    is_named = column.is_named(COUNT) and all(c is column or is_index(c) for c in roles.free)
    if not (roles.request.layout or is_named):
        largest, size = max(column.numbers), column.filled
        is_large = np.nanmedian(column.floats()) > max(100, roles.request.sides or 0)
        # As rolls, these would be too few to judge. Along a line is also how a tally is typed.
        is_few = _is_die_size(size, roles) and (size <= largest or (table.along_lines and largest > 6))
        if (
            len(table.columns) > 1
            or (size > 20 and is_index(column))
            or not (is_large or (is_few and not table.has_header))
        ):
            return
        if table.has_header or is_index(column) or not is_large:
            doubt = f"These {size} numbers could be one count a face, or rolls."

    def read() -> Iterator[Outcomes]:
        roles.split(columns, ())
        for own in columns:
            cells = [
                cell for cell in own.cells() if cell is not None or (table.along_lines and own is column)
            ]
            yield Outcomes.of_counts(own.name if len(columns) > 1 else UNNAMED, cells)

    yield Plan("tally", columns, (), read, doubt, 4)


def _doubt(roles: Roles, columns: Columns, faces: int, are_listed: bool = False) -> str | None:
    """Where no header says: None if the numbers cannot be counts, and empty if they cannot be rolls."""
    numbers = [int(n) for column in columns for n in column.floats(SAMPLE) if not np.isnan(n)] or [0]
    smallest, largest = min(numbers), np.quantile(numbers, 0.95, method="higher")  # a few typos aside
    sides, is_spread = roles.request.sides or 0, faces > 6 and could_be_rolls(numbers)
    if roles.request.layout or (largest > max(100, sides) and not roles.request.for_rate):
        return ""
    is_die = are_listed or _is_die_size(faces, roles)
    is_ragged = not roles.table.has_header and len({column.filled for column in columns}) > 1
    if largest <= 1 or smallest < 0 or (smallest > 0 and largest <= 6 and len(numbers) > 20) or is_ragged:
        return None
    if (not is_die and (largest <= 20 or is_spread)) or (faces > 20 and is_spread):
        return None
    stays_near_mean = len(columns) == 1 and 2 < faces < largest <= 3 * smallest
    is_sure = is_die and not is_spread and (largest > max(20, sides) or stays_near_mean)
    return "" if is_sure else COUNTS_OR_ROLLS


def _is_die_size(faces: int, roles: Roles) -> bool:
    return faces == roles.request.sides if roles.request.sides else faces in STANDARD_SIDES


def _face(label: Value) -> Value:
    """`6s:` and `Face 6` are 6."""
    match = NUMBERED_FACE.fullmatch(bare(label))
    return int(match[1]) if match and label != "00" else label


def _is_range(faces: Sequence[Value]) -> bool:
    """Whether nearly all are whole numbers that start low and have hardly a gap."""
    numbers = sorted(face for face in faces if isinstance(face, int))
    if len(numbers) < max(2, len(faces) - 1 - (None in faces)):
        return False
    return numbers == list(TENS) or (numbers[0] <= 3 and numbers[-1] - numbers[0] < 1.25 * len(numbers))
