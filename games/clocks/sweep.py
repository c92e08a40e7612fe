"""The sweep: finding the games in which something is due, and doing it. Celery beat starts one twice a second."""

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
from games.play.locking import already_locked_game
from games.play.outages import horizon
from games.play.store import BY_ID, LockedGame, lock_first
from games.players.deletion import remove_leaving_players
from perudo_api.common.database.reading import array, run

logger = logging.getLogger(__name__)

BUDGET_SECONDS = 1.5  # A sweep stops after this, to free its worker for the next one or for a queued move.
RETRY_BROKEN = timedelta(minutes=1)

_NEXT_DUE = "games_game g WHERE g.due_at <= %s AND g.id <> ALL(%s::uuid[]) ORDER BY g.due_at"
_NEXT_RECHECKED = "games_recheck r JOIN games_game g ON g.id = r.game_id ORDER BY r.id"
_DELETE_RECHECKS = "DELETE FROM games_recheck WHERE game_id = %s RETURNING 1"


def sweep() -> None:
    """Games are picked with SKIP LOCKED, so concurrent sweeps share the work and repeat none of it."""
    heartbeat.record_heartbeat(Role.WORKER)
    stop_at = time.monotonic() + BUDGET_SECONDS
    until, picks, skipped = horizon(timezone.now()), Counter[UUID](), list[UUID]()
    while time.monotonic() < stop_at:
        if not (game_id := _process_first(_NEXT_DUE, until, array(skipped)) or _process_first(_NEXT_RECHECKED)):
            return
        picks[game_id] += 1
        if picks[game_id] == 2:  # A game that stays due is skipped, or it would starve the others.
            skipped.append(game_id)


def process_due_game(game_id: UUID) -> None:
    """Do whatever is due in one game. It is idempotent. A game that is locked is left for the next sweep."""
    _process_first(BY_ID, str(game_id))


def _process_first(picking: str, *values: object) -> UUID | None:
    """Process the first unlocked game that the FROM clause `picking` finds, and return its id if there was one."""
    game_id = None
    try:
        with transaction.atomic():
            if game_id := lock_first(picking, *values, skip_locked=True):
                # Deleted before the players are loaded, so that a change made after this leaves a new row.
                run(_DELETE_RECHECKS, str(game_id))
                with already_locked_game(game_id) as locked:
                    _do_what_is_due(locked)
    except Exception as error:
        if game_id is None or isinstance(error, OperationalError | InterfaceError):
            raise
        logger.exception("Game %s cannot go on. It will be tried again.", game_id)
        with transaction.atomic():
            Game.objects.filter(pk=game_id).update(due_at=timezone.now() + RETRY_BROKEN)
            run(_DELETE_RECHECKS, str(game_id))
    return game_id


def _do_what_is_due(locked: LockedGame) -> None:
    game = locked.game
    remove_leaving_players(locked)
    apply_bans_and_suspensions(locked)
    if game.status == Status.WAITING and game.expires_at <= locked.now:
        seats.cancel(locked, "expired")
    if game.status == Status.ACTIVE and game.bots_at and game.bots_at <= locked.now:
        play_bots(locked)
    if game.running:
        trusted_until = turns.refresh_clock(locked)
        if game.status == Status.ACTIVE:
            enforce_clock(locked, trusted_until)


def apply_bans_and_suspensions(locked: LockedGame) -> None:
    for seat in list(locked.seats):
        user = seat.user
        if user is None or seat.out:
            continue
        shut_out = user.is_banned_or_suspended(locked.now)
        if locked.game.status == Status.WAITING and shut_out:
            seats.remove_seat(locked, seat)
        elif locked.game.running and user.banned:
            apply.apply_move(locked, apply.new_move(locked, seat.number, Move(MoveType.REMOVED), Source.SERVER))
        elif locked.game.running and shut_out != seat.suspended:
            seat.suspended = shut_out
            if shut_out:
                apply.begin_substitution(locked, seat)
            else:
                apply.end_substitution(locked, seat)
