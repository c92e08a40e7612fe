"""All that the server does by itself. `tend` does it for one game; `sweep` finds the games.

MERGED: Carrying a ban or a suspension into one game.
"""

import logging
import time
from collections import Counter
from datetime import timedelta
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from games.clocks import heartbeat
from games.clocks.timeouts import enforce_clock
from games.engine.moves import Move, MoveType
from games.lobby import seats
from games.models import Game, Role
from games.models.game import Status
from games.models.move import Source
from games.play import apply, turns
from games.play.bot_moves import play_bots
from games.play.locking import apply_queued_moves
from games.play.outages import horizon
from games.play.state import load_state
from games.play.store import BY_ID, LockedGame, lock_first
from perudo_api.common.database.reading import array, run

logger = logging.getLogger(__name__)

BUDGET_SECONDS = 1.5  # Then the worker is free for the next tick, or for a queued move.
RETRY_BROKEN = timedelta(minutes=1)

_NEXT_DUE = "games_game g WHERE g.due_at <= %s AND g.id <> ALL(%s::uuid[]) ORDER BY g.due_at"
_NEXT_RECHECKED = "games_recheck r JOIN games_game g ON g.id = r.game_id ORDER BY r.id"
_FORGET_RECHECKS = "DELETE FROM games_recheck WHERE game_id = %s RETURNING 1"


def sweep() -> None:
    """Each game is picked under its lock, so sweeps that run side by side share the work and repeat none."""
    heartbeat.record_heartbeat(Role.WORKER)
    stop_at = time.monotonic() + BUDGET_SECONDS
    until, picks, passed_over = horizon(timezone.now()), Counter[UUID](), list[UUID]()
    while time.monotonic() < stop_at:
        if not (game_id := _tend(_NEXT_DUE, until, array(passed_over)) or _tend(_NEXT_RECHECKED)):
            return
        picks[game_id] += 1
        if picks[game_id] == 2:  # One that stays due must not keep its place at the head of the line.
            passed_over.append(game_id)


def process_due_game(game_id: UUID) -> None:
    """Do whatever is due in one game. Twice is as good as once, and a game that is locked waits for the next sweep."""
    _tend(BY_ID, str(game_id))


def _tend(picking: str, *values: object) -> UUID | None:
    """Return the game that was picked, if there was one."""
    game_id = None
    try:
        with transaction.atomic():
            if game_id := lock_first(picking, *values, skip_locked=True):
                run(_FORGET_RECHECKS, str(game_id))  # Before the players are read: a later change leaves a new one.
                table = LockedGame(load_state(game_id))
                _do_what_is_due(table)
                table.save()
    except Exception as error:
        if game_id is None or isinstance(error, OperationalError | InterfaceError):
            raise
        logger.exception("Game %s cannot go on. It will be tried again.", game_id)
        with transaction.atomic():
            Game.objects.filter(pk=game_id).update(due_at=timezone.now() + RETRY_BROKEN)
            run(_FORGET_RECHECKS, str(game_id))
    return game_id


def _do_what_is_due(table: LockedGame) -> None:
    game = table.game
    apply_queued_moves(table)
    apply_bans_and_suspensions(table)
    if game.status == Status.WAITING and game.expires_at <= table.now:
        seats.cancel(table, "expired")
    if game.status == Status.ACTIVE and game.bots_at and game.bots_at <= table.now:
        play_bots(table)
    if game.running:
        trusted_until = turns.refresh_clock(table)
        if game.status == Status.ACTIVE:
            enforce_clock(table, trusted_until)


def apply_bans_and_suspensions(table: LockedGame) -> None:
    for seat in list(table.seats):
        user = seat.user
        if user is None or seat.out:
            continue
        shut_out = user.is_shut_out(table.now)
        if table.game.status == Status.WAITING and shut_out:
            seats.remove_seat(table, seat)
        elif table.game.running and user.banned:
            apply.apply_move(table, apply.new_move(table, seat.number, Move(MoveType.REMOVED), Source.SERVER))
        elif table.game.running and shut_out != seat.suspended:
            seat.suspended = shut_out
            if not shut_out:
                apply.end_substitution(table, seat)
            elif not seat.substituted:
                seat.substituted = True
                table.emit("seat_substituted", seat=seat.number)
                turns.schedule_bots(table)
