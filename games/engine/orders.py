"""Standing orders: conditional moves that are played for a player automatically, within one round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from games.engine.bids import Bid
from games.engine.dice import FACES
from games.engine.errors import Malformed
from games.engine.legal import legal
from games.engine.moves import MAX_QUANTITY, Move, MoveType, read_move
from games.engine.round import Round
from games.engine.values import read_integer, read_list, read_object

MAX_ORDERS = 20
ORDER_MOVES = (MoveType.BID, MoveType.DUDO, MoveType.CALZA)
_TESTS = {"face": FACES[-1], "min": MAX_QUANTITY, "max": MAX_QUANTITY}  # An order's conditions, with their maximums.


@dataclass(frozen=True, slots=True)
class Order:
    then: Move
    face: int | None = None
    min: int | None = None
    max: int | None = None

    def matches(self, standing: Bid) -> bool:
        return self.face in (None, standing.face) and (self.min or 1) <= standing.quantity <= (self.max or MAX_QUANTITY)

    def as_json(self) -> dict[str, Any]:
        when = {test: value for test in _TESTS if (value := getattr(self, test)) is not None}
        return {"when": when, "then": self.then.as_json()}


def triggered(round_: Round, orders: Mapping[int, Sequence[Order]]) -> tuple[int, Move] | None:
    """Return the seat and move of the order that the standing bid triggers, if any.

    The player to move comes last, or their raise would take away the others' chance to call.
    """
    if (standing := round_.standing) is None:
        return None
    seats, to_move = len(round_.dice), round_.to_move
    for step in range(1, seats + 1):
        seat = (to_move + step) % seats
        usable = [order for order in orders.get(seat, ()) if seat == to_move or order.then.type is not MoveType.BID]
        matching = [order.then for order in usable if order.matches(standing)]
        if matching and (move := next(filter(legal(round_, seat).allows, matching), None)):
            return seat, move
    return None


def read_orders(data: object) -> tuple[Order, ...]:
    orders = []
    for index, item in enumerate(read_list("orders", data, 0, MAX_ORDERS)):
        try:
            orders.append(_read_order(item))
        except Malformed as fault:
            raise Malformed(f"orders.{index}.{fault.field}", fault.message) from None
    return tuple(orders)


def _read_order(data: object) -> Order:
    given = read_object("order", data)
    then = read_move(read_object("then", given.pop("then", None)), ORDER_MOVES)
    when = read_object("when", given.pop("when", {}))
    if unknown := [*given, *(test for test in when if test not in _TESTS)]:
        raise Malformed(unknown[0], "An order has `when` (with `face`, `min` and `max`) and `then`, and nothing else.")
    if then.palifico:
        raise Malformed("palifico", "An order answers a bid, and only an opening bid can declare palifico.")
    order = Order(then, **{t: read_integer(t, value, 1, _TESTS[t]) for t, value in when.items() if value is not None})
    if order.min and order.max and order.min > order.max:
        raise Malformed("min", "This is above `max`, so the order could never match.")
    return order
