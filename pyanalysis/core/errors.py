"""The errors that a user can meet. Their messages are complete sentences, shown as they are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any


class InputError(ValueError):
    """The data or an option is wrong, and the user can correct it."""


class RunError(RuntimeError):
    """The work could not be done: no toolchain, a crash, a hang."""


class NotSaved(OSError):
    """The work is done and is in `result`, but a file of it could not be written."""

    def __init__(self, message: str, result: object = None) -> None:
        super().__init__(message)
        self.result = result


@dataclass(frozen=True)
class Choice:
    """The keywords that select one reading of the data, and what that reading counts."""

    options: Mapping[str, Any]
    counted: str
    data_sets: int = 1


class Question(InputError):
    """The data can be read in several ways. The likeliest of `choices` comes first."""

    def __init__(self, reason: str, choices: Sequence[Choice]) -> None:
        super().__init__(reason, choices)
        self.reason, self.choices = reason, tuple(choices)

    def keeping(self, suits: Callable[[Choice], bool]) -> InputError:
        """With only the choices that a command can take."""
        choices = list(filter(suits, self.choices))
        return Question(self.reason, choices) if choices else InputError(self.reason)

    def __str__(self) -> str:
        ways = (
            f"{', '.join(f'{name}={value!r}' for name, value in choice.options.items())} ({choice.counted})"
            for choice in self.choices
        )
        return f"{self.reason} Pass {'; or '.join(ways)}."
