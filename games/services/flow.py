"""The one way through for every move, whoever makes it, with all that it sets off."""

from datetime import datetime

from games.engine.clock import Reason
from games.engine.moves import Move, MoveType
from games.engine.orders import read_orders, triggered
from games.models import Seat, StoredMove
from games.models.game import Status
from games.models.move import Source
from games.services import referee, turns
from games.services.table import Table


def new_move(table: Table, seat: int, move: Move, source: Source) -> StoredMove:
    row = StoredMove(
        game_id=table.game.pk,
        seat=seat,
        source=source,
        type=move.type.value,
        quantity=move.quantity,
        face=move.face,
        palifico=move.palifico,
        received_at=table.now,
    )
    return table.add(row)


def make_move(table: Table, move: StoredMove) -> None:
    if move.source == Source.PLAYER:
        welcome_back(table, table.seats[move.seat])
    referee.apply(table, move)
    follow_up(table)


def follow_up(table: Table) -> None:
    """Do all that needs nobody's say. The chain of orders ends, since each bid is higher than the last."""
    while table.game.status == Status.ACTIVE:
        hands = table.round.hand_rows
        orders = {
            seat: read_orders(hand.orders) for seat, hand in hands.items() if hand.orders and _may_play(table, seat)
        }
        if not (orders and (order := triggered(table.position, orders))):
            break
        referee.apply(table, new_move(table, *order, Source.ORDER))
    # Nobody is left to play for, so the bots concede to the one with the most dice.
    while table.game.running and all(seat.bot for seat in table.seats if seat.dice):
        weakest = min((seat for seat in reversed(table.seats) if seat.dice), key=lambda seat: seat.dice)
        referee.apply(table, new_move(table, weakest.number, Move(MoveType.RESIGN), Source.SERVER))
    turns.pause_if_agreed(table)


def resume(table: Table, at: datetime) -> None:
    game = table.game
    game.status, game.pause_until, game.pause_votes = Status.ACTIVE, None, []
    table.emit("game_resumed")
    turns.set_clock(table, table.clock.with_stop(Reason.PAUSE, at, at))
    turns.call_bots(table)
    follow_up(table)


def welcome_back(table: Table, seat: Seat) -> None:
    """Give a seat back from its substitute."""
    if seat.substituted:
        seat.substituted, seat.timeouts = False, 0
        table.emit("seat_reclaimed", seat=seat.number)
        if seat is table.mover:
            turns.restart_clock(table)


def _may_play(table: Table, seat: int) -> bool:
    user = table.seats[seat].user
    return user is not None and not user.is_shut_out(table.now)
