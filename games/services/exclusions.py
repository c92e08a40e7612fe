"""Carrying a ban or a suspension into one game."""

from games.engine.moves import Move, MoveType
from games.models.game import Status
from games.models.move import Source
from games.services import flow, lobby, turns
from games.services.table import Table


def follow_exclusions(table: Table) -> None:
    for seat in list(table.seats):
        user = seat.user
        if user is None or seat.out:
            continue
        shut_out = user.is_shut_out(table.now)
        if table.game.status == Status.WAITING and shut_out:
            lobby.unseat(table, seat)
        elif table.game.running and user.banned:
            flow.make_move(table, flow.new_move(table, seat.number, Move(MoveType.REMOVED), Source.SERVER))
        elif table.game.running and shut_out != seat.suspended:
            seat.suspended = shut_out
            if not shut_out:
                flow.welcome_back(table, seat)
            elif not seat.substituted:
                seat.substituted = True
                table.emit("seat_substituted", seat=seat.number)
                turns.call_bots(table)
