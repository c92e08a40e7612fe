"""What a reply can ask for."""

from dataclasses import dataclass

from games.engine.moves import Move
from games.engine.orders import Order


@dataclass(frozen=True, slots=True)
class Play:
    move: Move


@dataclass(frozen=True, slots=True)
class SetOrders:
    """No orders at all cancels those that stand."""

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
    """`text` is as the player typed it, and may name no zone."""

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
    """`reason` is that of one of the four constants below."""

    reason: str


EMPTY = Unclear("empty")  # Nothing of the player's own.
UNKNOWN = Unclear("unknown")  # Text, but no command.
SEVERAL = Unclear("several")  # Two different commands.
DOUBTFUL = Unclear("doubtful")  # Negated, taken back, a question, or on a condition that we cannot read.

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
