"""Options that several commands take, and the one way in which a command ends."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import pyanalysis
from pyanalysis.core.errors import InputError, NotSaved, Question
from pyanalysis.core.files import page_destination
from pyanalysis.core.progress import say

EXIT_STATUS = {"fail": 1, "inconclusive": 3, "broken": 4}
CHECKED_STATUS = {"biased": 1, "different": 1, "undecided": 3}


def option(metavar: str, explanation: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=explanation)


Sides = Annotated[int | None, option("K", "How many faces the die has.")]
Column = Annotated[list[str] | None, option("NAME", "The column to read. May be repeated.")]
By = Annotated[list[str] | None, option("NAME", "A column that splits the rows, or none. May be repeated.")]
Layout = Annotated[
    str | None, option("NAME", "rolls, tally, columns, successes-trials, successes-failures or running.")
]
Sheet = Annotated[str | None, option("NAME", "The sheet of a workbook, or the list of a JSON file, to read.")]
Success = Annotated[str | None, option("VALUE", "The value that counts as a success.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print the main table as CSV instead of text.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a self-contained page.")]
Seed = Annotated[int | None, typer.Option(help="Repeat a run exactly. By default, a fresh seed.")]
Jobs = Annotated[int | None, typer.Option(help="Processes at once. By default, one a core.")]


def call(
    function: str,
    *data: str,
    json: bool,
    csv: bool = False,
    report: Path | None = None,
    check: bool = False,
    **options: Any,
) -> None:
    """Show what the public function of this name returns, and exit with the status of its verdict.

    An option that was not given keeps the function's own default. With `check`, a verdict on fairness
    counts as a check's does.
    """
    from pyanalysis.cli.questions import answer_to, words_with
    from pyanalysis.report.spreadsheet import as_csv
    from pyanalysis.report.strict_json import as_json
    from pyanalysis.report.terminal import printable

    if json and csv:
        raise InputError("--json and --csv each say what to print: give one of them.")
    file = report and page_destination(report)
    given = {name: value for name, value in options.items() if value is not None}
    run, words, unsaved = getattr(pyanalysis, function), sys.argv[1:], None
    try:
        try:
            result = run(*data, **given)
        except Question as question:
            answer = answer_to(question)
            words = words_with(answer)
            result = run(*data, **{**given, **answer})
    except NotSaved as error:
        result, unsaved = error.result, error
    show = as_json if json else as_csv if csv else repr
    # A terminal gets what it can show, but data must keep their names whatever the locale.
    _print(show(result), encoding="utf-8" if csv else None)
    if file:
        result.save_report(file, command=["pyanalysis", *words])
        say(f"Wrote the report to {printable(str(file))}")
    if unsaved:
        raise unsaved
    raise typer.Exit((CHECKED_STATUS if check else EXIT_STATUS).get(getattr(result, "verdict", ""), 0))


def _print(text: str, encoding: str | None) -> None:
    """A reader that leaves early, as `head` does, must cost neither the page nor the verdict's status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
