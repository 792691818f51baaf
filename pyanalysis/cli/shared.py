"""Options that several commands take, and the one way in which a command ends."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pyanalysis.core.results import Result

EXIT_STATUS = {"fail": 1, "inconclusive": 3}

Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a self-contained page.")]
Seed = Annotated[int | None, typer.Option(help="Repeat a run exactly. By default, a fresh seed.")]
Jobs = Annotated[int | None, typer.Option(help="Processes at once. By default, one a core.")]


def answer(compute: Callable[[], "Result"], json: bool, page: Path | None) -> None:
    """Compute a result, show it, and exit with the status of its verdict."""
    from pyanalysis import report

    result = compute()
    print(report.as_json(result) if json else report.as_text(result))
    raise typer.Exit(EXIT_STATUS.get(getattr(result, "verdict", ""), 0))
