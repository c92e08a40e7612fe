"""The sweep: finding the games in which something is due, and doing it.

Celery beat starts one every second. While any game is due or nearly so, another follows in between.
"""

import logging
import time
from collections import Counter
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from games.clocks import heartbeat
from games.clocks.failures import postpone
from games.clocks.play_out import enforce_end_date, play_out
from games.clocks.timeouts import enforce_clock
from games.engine.moves import Move, MoveType
from games.lobby import seats
from games.models import Role
from games.models.game import Status
from games.models.move import Source
from games.play import apply, turns
from games.play.bot_moves import play_bots
from games.play.locking import already_locked_game
from games.play.outages import horizon
from games.play.store import BY_ID, LockedGame, lock_first
from games.players.deletion import remove_leaving_players
from perudo_api.common.database.reading import array, run
from perudo_api.common.database.transactions import is_database_failure

logger = logging.getLogger(__name__)

BUDGET_SECONDS = 1.5  # A sweep stops after this, to free its worker for the next one or for a queued move.
_UNTIL_THE_NEXT = timedelta(seconds=1)

_NEXT_DUE = """games_game g WHERE g.due_at <= %s AND g.played_out = %s AND g.id <> ALL(%s::uuid[])
    AND NOT EXISTS (SELECT FROM games_gamefailure f WHERE f.game_id = g.id) ORDER BY g.due_at"""
_NEXT_RECHECKED = "games_recheck r JOIN games_game g ON g.id = r.game_id ORDER BY r.id"
_NEXT_RETRY = "games_gamefailure f JOIN games_game g ON g.id = f.game_id WHERE f.retry_at <= %s ORDER BY f.retry_at"
# Most sweeps find nothing, and this tells so in one statement, with no transaction.
_ANY_DUE = f"""SELECT coalesce(
    (SELECT g.id FROM {_NEXT_DUE} LIMIT 1), (SELECT g.id FROM {_NEXT_RECHECKED} LIMIT 1),
    (SELECT g.id FROM {_NEXT_RETRY} LIMIT 1), (SELECT g.id FROM {_NEXT_DUE} LIMIT 1)),
    coalesce((SELECT min(due_at) FROM games_game WHERE due_at IS NOT NULL) <= %s, false)"""
_DELETE_RECHECKS = """
    WITH rechecks AS (DELETE FROM games_recheck WHERE game_id = %s)
    DELETE FROM games_gamefailure WHERE game_id = %s RETURNING 1"""

SUSPECT_SECONDS = 5
# When this process last met, in each game, what looked like a failure of the database.
_suspects: dict[UUID | None, float] = {}


def sweep() -> bool:
    """Return whether there was work, or will be before beat's next sweep.

    Games are picked with SKIP LOCKED, so concurrent sweeps share the work and repeat none of it.
    """
    heartbeat.record_heartbeat(Role.WORKER)
    stop_at, now = time.monotonic() + BUDGET_SECONDS, timezone.now()
    until, picks, skipped = horizon(now), Counter[UUID](), list[UUID]()
    [(first, soon)] = run(_ANY_DUE, until, False, array(skipped), now, now, True, array(skipped), now + _UNTIL_THE_NEXT)
    if not first:
        return bool(soon)
    while time.monotonic() < stop_at:
        game_id = (
            _process_first(_NEXT_DUE, until, False, array(skipped))
            or _process_first(_NEXT_RECHECKED)
            or _process_first(_NEXT_RETRY, timezone.now())
            # A play-out is a whole game's work, so it comes last.
            or _process_first(_NEXT_DUE, timezone.now(), True, array(skipped))
        )
        if not game_id:
            break
        picks[game_id] += 1
        if picks[game_id] == 2:  # A game that stays due is skipped, or it would starve the others.
            skipped.append(game_id)
    return True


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
                run(_DELETE_RECHECKS, game_id, game_id)
                with already_locked_game(game_id) as locked:
                    _do_what_is_due(locked)
    except Exception as error:
        if game_id is None:
            raise
        # The first time, assume that the database is at fault. If the game soon fails again, it may be the cause.
        if is_database_failure(error) and not _failed_just_before(game_id):
            raise
        postpone(game_id, error)
        logger.exception("Game %s cannot go on. It will be tried again.", game_id)
    else:
        _suspects.pop(game_id, None)
    return game_id


def _failed_just_before(game_id: UUID) -> bool:
    now = time.monotonic()
    before, _suspects[game_id] = _suspects.get(game_id), now
    return before is not None and now - before < SUSPECT_SECONDS


def _do_what_is_due(locked: LockedGame) -> None:
    game = locked.game
    remove_leaving_players(locked)
    apply_bans_and_suspensions(locked)
    if game.status == Status.WAITING and game.expires_at <= locked.now:
        seats.cancel(locked, "expired")
    if game.played_out:
        play_out(locked)
    if locked.bots_are_due:
        play_bots(locked)
    if game.running:
        trusted_until = turns.refresh_clock(locked)
        if game.status == Status.ACTIVE:
            enforce_clock(locked, trusted_until)
        if game.running:
            enforce_end_date(locked, trusted_until)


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
