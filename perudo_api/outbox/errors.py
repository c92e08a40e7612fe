"""The ways in which sending fails."""


class Undelivered(Exception):
    """A message was not accepted. The endpoint's owner may see the text, so it contains no secret or response body."""


class TryLater(Undelivered):
    """A temporary failure. `after` is the delay in seconds that the receiver requested, if any."""

    def __init__(self, reason: str, after: float | None = None) -> None:
        super().__init__(reason)
        self.after = after


class Refused(Undelivered):
    """A permanent failure of this message. Later messages to the same recipient may succeed."""


class Bounced(Refused):
    """The mail provider refuses this recipient for now. It counts as a bounce of the address."""


class Gone(Undelivered):
    """The endpoint or address no longer exists, and should be disabled."""
