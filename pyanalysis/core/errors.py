"""The two errors that a user can meet. Their messages are complete sentences, shown as they are."""


class InputError(ValueError):
    """The data or an option is wrong, and the user can correct it."""


class RunError(RuntimeError):
    """The work could not be done: no toolchain, a crash, a hang."""
