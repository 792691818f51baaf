"""Tables of counts: a row a die, a row a face, or bare counts."""

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.headings import is_named
from pyanalysis.counts.layouts import likeness
from pyanalysis.counts.layouts.likeness import face_of, is_range, lists_faces
from pyanalysis.counts.layouts.roles import Choice, is_index, is_total, joined
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.tables.table import groups
from pyanalysis.counts.values import PAIRS, key, quoted, value_of

type FacesAndCounts = tuple[Column, list[Column]]


def tallies_in(choice: Choice) -> list[Outcomes]:
    """Empty if the table has another layout."""
    if choice.request.layout in ("rolls", "columns"):
        return []
    found = _row_a_die(choice) or _row_a_face(choice) or _bare_counts(choice)
    if found:
        choice.table.notes.append("read as a tally")
    elif choice.request.layout == "tally":
        raise InputError("--layout tally needs a column of counts, and this table has none.")
    return found


def _row_a_die(choice: Choice) -> list[Outcomes]:
    """The header lists the faces, or there is none and --layout says that the rows are counts."""
    columns = [column for column in choice.numeric if not is_named(column.name, headings.TOTAL)]
    faces = [face_of(value_of(column.name)) for column in columns]
    labels = [column for column in choice.free if column.words and not column.numbers][:1]
    is_told, rows = choice.request.layout == "tally", len(choice.table.columns[0])
    if not choice.table.has_header:
        is_tally = is_told and len(columns) > 2 and not is_index(columns[0])
    elif len(faces) > 2 and is_range(faces):
        is_tally = is_told or likeness.are_counts_below_faces(columns, labels[0] if labels else None)
    else:
        is_tally = rows == 1 and any(set(map(key, faces)) == set(pair) for pair in PAIRS)
    if not is_tally:
        return []

    choice.note_use(columns, labels)
    numbered = [f"row {row}" for row in range(1, rows + 1)] if rows > 1 else [UNNAMED]
    names = map(str, labels[0].cells() if labels else numbered)
    dice = []
    for name, *cells in zip(names, *(column.cells() for column in columns), strict=True):
        counts = cells[: sum(cell is not None for cell in cells)]  # a smaller die's row stops early
        if choice.table.has_header:
            dice.append(Outcomes.of_tally(name, zip(faces, counts, strict=False)))
        else:
            dice.append(Outcomes.of_counts(name, counts))
    return dice


def _row_a_face(choice: Choice) -> list[Outcomes]:
    found = _named_tally(choice) or _unnamed_tally(choice)
    if not found:
        return []
    faces, columns = found
    used, dice = [faces, *columns], []
    labels = choice.labels(used)
    repeats = any(not faces.take(rows).has_no_repeats for _, rows in groups(labels))
    for group, rows in choice.split_counts(used) if repeats else choice.split(used, labels):
        for column in columns:
            pairs = zip(map(face_of, faces.cells(rows)), column.cells(rows), strict=True)
            # Beside a larger die, a smaller one's last faces are blank.
            listed = [(f, n) for f, n in pairs if n is not None or (f is not None and len(columns) == 1)]
            if lone := [count for face, count in listed if face is None]:
                raise InputError(
                    f"The count {quoted(lone[:1])} has no face beside it. Add one, or remove it."
                )
            says_little = group or _is_count(column) or not choice.table.has_header
            name = "" if says_little and len(columns) == 1 else column.name
            dice.append(Outcomes.of_tally(joined(group, name) or UNNAMED, listed))
    return dice


def _is_count(column: Column) -> bool:
    return is_named(column.name, headings.COUNT | headings.COUNT_BESIDE_FACES)


def _named_tally(choice: Choice) -> FacesAndCounts | None:
    """Where the header says which column holds the faces, or which the counts."""
    counts = [column for column in choice.chosen or choice.free if is_named(column.name, headings.COUNT)]
    others = [column for column in choice.free if column not in counts and column.filled]
    named = [c for names in (headings.FACE, headings.ROLL) for c in others if is_named(c.name, names)]
    if counts and not named:
        named = others if len(others) == 1 else list(filter(lists_faces, others))
    if not named:
        return None
    faces = named[0]
    beside = [c for c in choice.numeric if c is not faces and not is_named(c.name, headings.LABEL)]
    if any(column.filled > faces.filled for column in beside if column not in counts):
        return None  # rolls, with a tally of them alongside
    if sum(column.name == faces.name for column in named) > 1:
        raise InputError(
            f"Several columns are named {faces.name!r}. For one die, list its faces in one column. "
            "For several, keep one column of faces, and name each column of counts after its die."
        )
    if counts:
        return (faces, counts[:1]) if faces.has_no_repeats or not is_index(counts[0]) else None
    if not is_named(faces.name, headings.FACE) or not beside:
        return None
    if len(beside) == 1:
        is_tally = faces.has_no_repeats or (_is_count(beside[0]) and not is_index(beside[0]))
        return (faces, beside) if is_tally else None
    dice = [column for column in beside if not is_total(column, beside)]
    return (faces, dice) if dice and faces.has_no_repeats else None


def _unnamed_tally(choice: Choice) -> FacesAndCounts | None:
    """A column that lists each face once, beside numbers that look like counts."""
    lists = [c for c in choice.free if lists_faces(c) and not is_named(c.name, headings.INDEX)]
    lists = [column for column in lists if [column] != choice.chosen]
    if len(choice.numeric) > 2:  # among many columns of rolls, one may hold each face by chance
        lists = [column for column in lists if not column.is_numeric or is_index(column)]
    faces = min(lists, key=lambda column: max(column.numbers, default=0), default=None)
    columns = [column for column in choice.numeric if column is not faces]
    columns = [column for column in columns if len(columns) == 1 or not is_total(column, columns)]
    if faces is None or not columns or any(column.filled > faces.filled for column in columns):
        return None
    if choice.request.layout == "tally":
        return faces, columns
    if any(is_named(column.name, headings.ROLL - {"rolls"}) for column in columns):
        return None
    if faces.is_numeric:
        return (faces, columns) if likeness.are_counts_beside_faces(faces, columns, choice) else None
    return (faces, columns) if len(columns) == 1 else None


def _bare_counts(choice: Choice) -> list[Outcomes]:
    """One count a face, in order, with no faces written."""
    columns = choice.numeric
    if not columns or not (choice.request.layout == "tally" or likeness.are_bare_counts(choice)):
        return []
    choice.note_use(columns, [])
    return [
        Outcomes.of_counts(
            column.name if len(columns) > 1 else UNNAMED,
            [cell for cell in column.cells() if cell is not None or choice.table.one_line],
        )
        for column in columns
    ]
