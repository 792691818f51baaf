"""The errors that a user can meet. Their messages are complete sentences, shown as they are."""


class InputError(ValueError):
    """The data or an option is wrong, and the user can correct it."""


class RunError(RuntimeError):
    """The work could not be done: no toolchain, a crash, a hang."""


class NotSaved(OSError):
    """The work is done and is in `result`, but a file of it could not be written."""

    def __init__(self, message: str, result: object = None) -> None:
        super().__init__(message)
        self.result = result
