"""A question about the data, as commands to paste or as a numbered choice."""

import shlex
import sys
from collections.abc import Mapping
from typing import Any

from pyanalysis.core.errors import InputError, Question
from pyanalysis.report.terminal import printable


def answer_to(question: Question) -> Mapping[str, Any]:
    """The options of the reading that the user picks. Away from a terminal, the question is an error."""
    lines = [question.reason]
    can_ask = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() and "-" not in sys.argv[1:]
    for number, choice in enumerate(question.choices, start=1):
        command = shlex.join(["pyanalysis", *words_with(choice.options)])
        lines += ["", f"{number}. {choice.counted}", f"   {command}"]
    if not can_ask:
        raise InputError("\n".join([f"{lines[0]} Run the command that you mean.", *lines[1:]]))
    print(*map(printable, lines), sep="\n", end="\n\nWhich do you mean? (Enter to stop) ", file=sys.stderr)
    sys.stderr.flush()
    choices = {str(number): choice for number, choice in enumerate(question.choices, start=1)}
    if (picked := sys.stdin.readline().strip(" .\n")) not in choices:
        raise InputError("No reading was chosen.")
    return choices[picked].options


def words_with(options: Mapping[str, Any]) -> list[str]:
    """The words that the user typed, with these options in place of any of the same names."""
    flags = {f"--{name}": value if isinstance(value, list) else [value] for name, value in options.items()}
    typed, kept = iter(sys.argv[1:]), []
    rest: list[str] = []
    for word in typed:
        if word == "--":
            rest = [word, *typed]
        elif word in flags:
            next(typed, None)
        elif word.partition("=")[0] not in flags:
            kept.append(word)
    return [
        *kept,
        *(str(w) for flag, values in flags.items() for value in values for w in (flag, value)),
        *rest,
    ]
