"""The ways in which sending fails."""


class Undelivered(Exception):
    """A message was not taken. The text holds no secret and no response body: the endpoint's owner may see it."""


class TryLater(Undelivered):
    """Another attempt may work. `after` is the wait in seconds that the other side asked for, if it did."""

    def __init__(self, reason: str, after: float | None = None) -> None:
        super().__init__(reason)
        self.after = after


class Refused(Undelivered):
    """This message will never be taken, though the next one may be."""


class Gone(Undelivered):
    """The endpoint is dead, and should be disabled."""
