"""A result's description as plain text."""

import re
import shutil
import textwrap
import unicodedata

from rich.cells import cell_len

from pyanalysis.core.results import Chart, Code, Description, Heading, Table

_FIGURE = re.compile(r"[-+−±<>≤≥~\[(]*\s?[\d.]|$|–$")


def as_text(description: Description) -> str:
    blocks = (description.headline, *description.blocks)
    return "\n\n".join(_block(block) for block in blocks if not isinstance(block, Chart))


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(c if _is_harmless(c) else c.encode("unicode_escape").decode() for c in text)


def holds_figures(table: Table) -> list[bool]:
    """Which columns to align on the right."""
    return [all(_FIGURE.match(row[i]) for row in table.rows) for i in range(len(table.columns))]


def _is_harmless(character: str) -> bool:
    # Joiners belong inside emoji and Persian words, and Japanese has a space of its own.
    return character.isprintable() or character in "\u200c\u200d" or unicodedata.category(character) == "Zs"


def _block(block: str | Table | Heading | Code) -> str:
    match block:
        case Table():
            return _table(block)
        case Heading(text):
            return f"{printable(text)}\n{'=' * cell_len(printable(text))}"
        case Code(text):
            return textwrap.indent("\n".join(map(printable, text.splitlines())), "    ")
        case _:
            return _paragraph(block)


def _paragraph(text: str) -> str:
    width = min(100, shutil.get_terminal_size((100, 24)).columns)
    return textwrap.fill(printable(text), width, break_long_words=False, break_on_hyphens=False)


def _table(table: Table) -> str:
    # Rich's tables cut or fold cells to fit the screen; a figure must stay whole.
    lines = [[printable(cell) for cell in row] for row in (table.columns, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    on_right = holds_figures(table)

    def padded(cell: str, width: int, right: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return gap + cell if right else cell + gap

    body = ["  " + "  ".join(map(padded, line, widths, on_right)).rstrip() for line in lines]
    return "\n".join([_paragraph(table.title), *body] if table.title else body)
