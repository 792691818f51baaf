"""The figure that every plot is drawn on, and how it looks."""

import io
import math
import re
import warnings
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from rich.cells import cell_len

from pyanalysis.report.plots.labels import wrapped
from pyanalysis.report.terminal import printable

# Narrow, so that the text can still be read when a phone shrinks the picture.
WIDTH, HEIGHT = 5.0, 3.4
KEY_WIDTH, KEY_SYMBOL = 72, 7  # in characters
BLUE, ORANGE, GREEN, PURPLE, GOLD = "#1f6fb2", "#c8480b", "#00805e", "#8e5aa8", "#b98600"
INK, GREY, PALE_GREEN, PALE_GREY = "#1f2933", "#6b7580", "#dcefe6", "#e6e9ec"
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, GOLD, GREY)
# Dashes and shapes go with the colours, so that colour is never the only signal.
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)), (0, (1, 3)))
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

_STYLE: dict[str, Any] = {
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.limits": (-5, 8),
    "grid.color": PALE_GREY,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.8,
    "svg.fonttype": "none",  # The browser sets the text, and has fonts for scripts that Matplotlib's lacks.
    "svg.hashsalt": "pyanalysis",  # The same result gives the same page.
}
_IN_NOTEBOOK = Markup(
    '<figure class="tex2jax_ignore mathjax_ignore" style="display: inline-block; vertical-align: top; '
    'width: {}in; margin: 0.5em">{}<figcaption>{}</figcaption></figure>'
)


def house_style() -> AbstractContextManager[None]:
    """Our settings, whatever the user's are, and theirs back afterwards."""
    return matplotlib.style.context(["default", _STYLE])


class Picture(Figure):
    """A figure with a title, a caption and one set of axes, `ax`."""

    def __init__(
        self, title: str, x_label: str, y_label: str, caption: str = "", height: float = HEIGHT
    ) -> None:
        super().__init__(figsize=(WIDTH, height), dpi=150, layout="constrained")
        self.title, self.caption = printable(title), printable(caption)
        self.suptitle(wrapped(title, 46), x=0.01, ha="left", fontsize=11.5, fontweight="bold")
        self.ax = self.add_subplot()
        self.ax.set_xlabel(wrapped(x_label, 52))
        self.ax.set_ylabel(wrapped(y_label, 30))

    def add_key(self) -> None:
        """A legend of all that has a label. It goes below the axes, where it can hide nothing."""
        handles, labels = self.ax.get_legend_handles_labels()
        if labels:
            columns = _columns_for(labels)
            self.legend(handles, labels, loc="outside lower center", ncols=columns, columnspacing=1.2)
            # The axes keep their size, however many lines the legend takes.
            self.set_figheight(self.get_figheight() + 0.2 * ((len(labels) - 1) // columns))

    def svg(self) -> Markup:
        """An element to put in a page. Matplotlib has escaped the text inside it."""
        file = io.StringIO()
        with house_style(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            self.savefig(file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
        element = file.getvalue().partition("<svg ")[2]
        # Group ids would repeat from picture to picture, and the style sheet would reach the whole page.
        element = re.sub(r'(?<=<g) id="[^"]*"|<style.*?</style>', "", element)
        opening = Markup('<svg role="img" aria-label="{}" stroke-linejoin="round" ').format(self.title)
        return opening + Markup(element)

    def _repr_html_(self) -> str:
        return str(_IN_NOTEBOOK.format(WIDTH, self.svg(), self.caption))


def _columns_for(labels: list[str]) -> int:
    """As few lines as fit across the picture, in columns of like length."""
    widths = np.array([max(map(cell_len, label.splitlines())) + KEY_SYMBOL for label in labels])
    for lines in range(1, len(labels)):
        columns = math.ceil(len(labels) / lines)
        if sum(column.max() for column in np.array_split(widths, columns)) <= KEY_WIDTH:
            return columns
    return 1
