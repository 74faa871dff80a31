"""The failures that a user is told about. Anything else is a bug."""


class InputError(ValueError):
    """Something the user gave cannot be used. `field` names the form field at fault."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class TooLargeError(InputError):
    """The input is past a stated limit."""


class BusyError(RuntimeError):
    """The server has no room for this work just now."""
