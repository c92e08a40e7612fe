"""The moves that the server chooses: its bots', and the stand-in's. Each sees one seat's view and no more."""

import logging
import random
from collections.abc import Callable

from games.bots import levels
from games.engine.legal import refusal
from games.engine.moves import DUDO, Move
from games.engine.view import SeatView
from games.models.move import Source
from games.play import apply
from games.play.store import LockedGame

logger = logging.getLogger(__name__)

_chance = random.SystemRandom()  # Private, and unrelated to the dice.


def play_bots(table: LockedGame) -> None:
    """Make one move at most: a call out of turn, or else the move of the seat whose turn it is."""
    table.game.bots_at = None
    mover, seats = table.mover, table.seats
    for seat in seats[mover.number + 1 :] + seats[: mover.number]:
        view = table.seat_view(seat)
        if seat.bot and (view.legal.calza or view.legal.dudo) and (call := _ask(view, levels.interject, seat.bot)):
            apply.apply_move(table, apply.new_move(table, seat.number, call, Source.BOT))
            return
    if mover.automatic:
        source = Source.BOT if mover.bot else Source.SUBSTITUTE
        apply.apply_move(table, apply.new_move(table, mover.number, choose_for_mover(table), source))


def choose_for_mover(table: LockedGame) -> Move:
    view, level = table.seat_view(table.mover), table.mover.bot
    move = _ask(view, levels.choose, level) if level else _ask(view, levels.stand_in)
    return move or (DUDO if view.legal.dudo else view.legal.moves()[0])


def _ask(view: SeatView, strategy: Callable[..., Move | None], *level: str) -> Move | None:
    """A fault in a strategy is logged, and costs a bot a good move. It must not stall the game."""
    try:
        move = strategy(*level, view, _chance)
        if move and (refused := refusal(view.round, view.seat, move)):
            raise refused
    except Exception:
        logger.exception("A bot could not choose a move")
        return None
    return move
