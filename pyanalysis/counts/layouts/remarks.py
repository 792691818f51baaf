"""What the user is told about a table's columns: which were read, and which could make groups."""

from collections.abc import Sequence

from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Column, Rows
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.values import listed, quoted

MOST_LETTERS = 3


def columns_read(table: Table, used: Sequence[Column], by: Sequence[Column]) -> str:
    unused = [column for column in table.columns if column not in (*used, *by)]
    # Lines of rolls, as in a page of notes, have no columns that their writer would know by letter.
    are_lines = not table.has_header and len(used) > (1 if table.along_lines else MOST_LETTERS)
    if are_lines and all(column.words for column in (*by, *unused)):
        labels = quoted((word for column in by for word in column.words), most=2)
        skipped = quoted((word for column in unused for word in column.words), most=2)
        parts = [f"by the labels {labels}" * bool(by), f"text skipped: {skipped}" * bool(unused)]
        return "; ".join(filter(None, parts))
    is_named_die = table.has_header and len(used) == 1 and not used[0].is_named(headings.ROLL)
    parts = [
        f"from {quoted(column.name for column in used)}" if unused or is_named_die else "",
        f"by {quoted(column.name for column in by)}" if by else "",
        f"({not_read(unused)})" if unused else "",
    ]
    return " ".join(filter(None, parts))


def not_read(columns: Sequence[Column]) -> str:
    return f"not read: {listed((column.name for column in columns), most=4)}"


def wider_grouping(table: Table, used: Sequence[Column], dice: Sequence[Rows]) -> str:
    """What --by takes for a column, such as `brand`, that has one value a die and shares it among several."""
    fitting = [
        column
        for column in table.columns
        if column not in used
        and 1 < len(column.counts) < len(dice)
        and headings.plain(column.name) not in ("die", "dice", "coin")
        and all((codes := column.codes[rows]).min() == codes.max() for rows in dice)
    ]
    return table.option_for(min(fitting, key=lambda column: len(column.counts))) if fitting else ""
