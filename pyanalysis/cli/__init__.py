"""The `pyanalysis` command: parse, call one public function, print."""

import os
import signal
import sys
from typing import Annotated

import typer

from pyanalysis.cli import calibration, fairness, programs, samplers, studies, validation
from pyanalysis.core.errors import InputError, RunError

BAD_INPUT, COULD_NOT_RUN = 2, 4

app = typer.Typer(
    help="Check Stan samplers and models against exact answers, and judge whether dice and rates are fair.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    programs.review,
    programs.same,
    programs.evidence,
    validation.compare,
    validation.exact,
    validation.fit,
    validation.faults,
    calibration.sbc,
    samplers.battery,
    fairness.dice,
    fairness.rate,
    fairness.versus,
    fairness.payout,
    fairness.plan,
    studies.study,
    validation.doctor,
):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pyanalysis {version('pyanalysis')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # We run cases side by side ourselves; BLAS threads on top would only fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="pyanalysis")
    except InputError as error:
        _stop(str(error), BAD_INPUT)
    except (RunError, OSError, MemoryError) as error:
        _stop(str(error) or "Out of memory.", COULD_NOT_RUN)
    except Exception:
        # A fault of ours. Python's own status for it, 1, would read as a failed check.
        import traceback

        traceback.print_exc()
        sys.exit(COULD_NOT_RUN)


def _stop(message: str, status: int) -> None:
    from pyanalysis.report.terminal import printable

    print("Error:", "\n".join(map(printable, message.splitlines())), file=sys.stderr)
    sys.exit(status)
