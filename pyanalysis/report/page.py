"""A result as one HTML page that needs nothing else, or as a part of a notebook."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pyanalysis.core.files import PathLike, atomic, page_destination
from pyanalysis.core.results import Description
from pyanalysis.report.plots.canvas import Picture
from pyanalysis.report.plots.chart import draw_chart
from pyanalysis.report.terminal import holds_figures, printable


@dataclass(frozen=True)
class Page:
    description: Description
    pictures: Sequence[Picture]
    seed: int | None
    versions: Mapping[str, str]

    def write(self, path: PathLike, command: Sequence[str]) -> Path:
        """`command` is the words that made the result, as in `["pyanalysis", "dice", "rolls.csv"]`."""
        file = page_destination(path)
        page = self._render("page.html", command)
        with atomic(file) as draft:
            draft.write_text(page, encoding="utf-8")
        return file

    def fragment(self) -> str:
        """The page's content, with styles that reach nothing outside it."""
        return self._render("result.html", ())

    def _render(self, template: str, command: Sequence[str]) -> str:
        typed = {"command": shlex.join(_with_seed(command, self.seed)), "reads_input": "-" in command}
        return _templates().get_template(template).render(vars(self) | typed)


def _with_seed(command: Sequence[str], seed: int | None) -> Sequence[str]:
    if not command or seed is None or any(word.partition("=")[0] == "--seed" for word in command):
        return command
    end_of_options = command.index("--") if "--" in command else len(command)
    return [*command[:end_of_options], "--seed", str(seed), *command[end_of_options:]]


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("pyanalysis.report"),
        autoescape=True,
        finalize=_spelled_out,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(draw_chart=draw_chart, holds_figures=holds_figures)
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates


def _spelled_out(value: object) -> object:
    """Control characters would be invisible on a page, or would turn the text after them round."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(printable, value.split("\n")))
    return value
