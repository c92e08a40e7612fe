"""Nudging an idle player, and timing them out."""

from dataclasses import replace
from datetime import datetime

from games.engine.moves import Move, MoveType
from games.models.move import Source
from games.play import apply, turns
from games.play.bot_moves import choose_for_mover
from games.play.store import LockedGame

_PENALTIES = {"lose_die": MoveType.TIMEOUT_DIE, "forfeit": MoveType.FORFEIT}


def enforce_clock(table: LockedGame, horizon: datetime) -> None:
    """Act on what was due by `horizon`, up to which the service is known to have been up."""
    game, seat, clock = table.game, table.mover, table.clock
    if seat.automatic:
        return
    if clock.deadline <= horizon:
        seat.timeouts += 1
        action = game.pace.penalty(seat.timeouts)
        table.emit("player_timed_out", seat=seat.number, turn=game.turn, action=action)
        move = Move(_PENALTIES[action]) if action in _PENALTIES else choose_for_mover(table)
        apply.apply_move(table, apply.new_move(table, seat.number, move, Source.TIMEOUT))
    elif (due := clock.next_nudge(game.pace.nudges)) and due <= horizon:
        turns.set_clock(table, replace(clock, nudged=(*clock.nudged, table.now)))
        table.emit("player_nudged", seat=seat.number, turn=game.turn)
