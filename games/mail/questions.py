"""The stored form of a command that waits for a yes. It holds the names of the command's class and fields."""

import unicodedata
from datetime import timedelta
from typing import Any

from games.engine.moves import read_move
from games.engine.orders import read_orders
from games.mail.parse import commands
from perudo_api.common.text import DIRECTION_OVERRIDES

QUESTION_LIFE = timedelta(days=3)  # A question about a move or orders lasts as long as its position instead.


def to_json(command: commands.Command) -> dict[str, Any]:
    fields = {name: _cleaned(value) for name, value in vars(command).items()}
    if isinstance(command, commands.Play):
        fields["move"] = command.move.as_json()
    if isinstance(command, commands.Play | commands.SetOrders):
        fields["orders"] = [order.as_json() for order in command.orders]
    return {"command": type(command).__name__, **fields}


def from_json(stored: dict[str, Any]) -> commands.Command:
    fields = {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}
    del fields["command"]
    if "move" in stored:
        fields["move"] = read_move(stored["move"])
    if "orders" in stored:
        fields["orders"] = read_orders(stored["orders"])
    command: commands.Command = getattr(commands, stored["command"])(**fields)
    return command


def one_line(text: str) -> str:
    """Return a player's text with single spaces, and without the control characters that the API would refuse."""
    kept = (
        char
        for char in " ".join(text.split())
        if unicodedata.category(char) not in ("Cc", "Cs") and unicodedata.bidirectional(char) not in DIRECTION_OVERRIDES
    )
    return "".join(kept).strip()


def _cleaned(value: object) -> object:
    if isinstance(value, tuple):
        return [_cleaned(item) for item in value]
    return one_line(value) if isinstance(value, str) else value
