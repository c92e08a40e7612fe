"""The commands that a reply can contain."""

from dataclasses import dataclass

from games.engine.moves import Move
from games.engine.orders import Order


@dataclass(frozen=True, slots=True)
class Play:
    move: Move


@dataclass(frozen=True, slots=True)
class SetOrders:
    """An empty tuple cancels the existing orders."""

    orders: tuple[Order, ...]


@dataclass(frozen=True, slots=True)
class Status:
    pass


@dataclass(frozen=True, slots=True)
class Help:
    pass


@dataclass(frozen=True, slots=True)
class Accept:
    pass


@dataclass(frozen=True, slots=True)
class Decline:
    pass


@dataclass(frozen=True, slots=True)
class SetTimezone:
    """`text` is as the player typed it, and may not be a valid time zone."""

    text: str


@dataclass(frozen=True, slots=True)
class SetVacation:
    """`days` is None when no length was given, and 0 to end a vacation."""

    days: int | None


@dataclass(frozen=True, slots=True)
class SetLanguage:
    code: str


@dataclass(frozen=True, slots=True)
class EveryBid:
    on: bool


@dataclass(frozen=True, slots=True)
class Unsubscribe:
    pass


@dataclass(frozen=True, slots=True)
class Unclear:
    """No command was recognised. The four constants below are the possible reasons."""

    reason: str


EMPTY = Unclear("empty")  # The player wrote no text of their own.
UNKNOWN = Unclear("unknown")  # Text, but no command.
SEVERAL = Unclear("several")  # Two different commands.
DOUBTFUL = Unclear("doubtful")  # Negated, retracted, a question, or with a condition that we cannot parse.

Command = (
    Play
    | SetOrders
    | Status
    | Help
    | Accept
    | Decline
    | SetTimezone
    | SetVacation
    | SetLanguage
    | EveryBid
    | Unsubscribe
    | Unclear
)
