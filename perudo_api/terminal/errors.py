"""What can go wrong, each as one line for the player."""


class Trouble(Exception):
    """The message names the cause."""


class Unreachable(Trouble):
    """No answer came, so the request may or may not have had its effect."""


class Refused(Trouble):
    """The server answered with a problem."""

    def __init__(self, message: str, *, status: int, code: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.code, self.retry_after = status, code, retry_after
