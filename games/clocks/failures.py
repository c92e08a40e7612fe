"""Failures that concern one game: postponing it for the sweep, and giving time back for a move that failed."""

import logging
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import DatabaseError, transaction
from django.db.models import F
from django.utils import timezone

from games.clocks.in_flight import FailedMove
from games.models import Game, GameFailure, Recheck
from games.play.store import BY_ID, lock_first
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import is_database_failure

logger = logging.getLogger(__name__)

FIRST_RETRY = timedelta(seconds=2)
RETRY_BROKEN = timedelta(minutes=1)

# The clock stops until one more turn's time, or a day if that is less, has passed since the latest failure.
# It is plain SQL on the stored columns, since loading the game may be what fails.
_A_TURN_LATER = "%s::timestamptz + least((g.turn_clock->>'turn_seconds')::int, 86400) * interval '1 s'"
_STOP_THE_CLOCK = f"""
    INSERT INTO games_failedturn AS f (game_id, turn, started_at, ended_at)
    SELECT g.id, g.turn, arrived, {_A_TURN_LATER}
    FROM games_game g JOIN games_seat s ON (s.game_id, s.number) = (g.id, g.to_move), CAST(%s AS timestamptz) arrived
    WHERE g.id = %s AND s.user_id = %s AND arrived >= (g.turn_clock->>'began')::timestamptz
    ON CONFLICT (game_id, turn) DO UPDATE SET ended_at = greatest(f.ended_at, excluded.ended_at) RETURNING 1"""
_KEEP_IT_STOPPED = f"""
    UPDATE games_failedturn f SET ended_at = greatest(f.ended_at, {_A_TURN_LATER})
    FROM games_game g WHERE g.id = %s AND (f.game_id, f.turn) = (g.id, g.turn) RETURNING 1"""


def record_failed_move(failed: FailedMove) -> None:
    """Only the player to move gets time back. The sweep then updates the deadline, or finds the game still broken."""
    now = timezone.now()
    try:
        with transaction.atomic():
            if run(_STOP_THE_CLOCK, now, failed.arrived_at, failed.game_id, failed.user_id):
                failure = GameFailure(game_id=failed.game_id, since=now, retry_at=now, error=failed.error[:100])
                GameFailure.objects.bulk_create([failure], ignore_conflicts=True)
    except DatabaseError as error:
        if is_database_failure(error):
            raise
        # One game's bad data must not fail the heartbeat, which would stop every clock.
        logger.exception("The clock of game %s could not be stopped.", failed.game_id)


def postpone(game_id: UUID, error: Exception) -> None:
    """Have the sweep retry a game that it has failed on. The wait doubles, up to RETRY_BROKEN."""
    now, name = timezone.now(), type(error).__name__[:100]
    with transaction.atomic():
        failure = GameFailure.objects.filter(game=game_id).first() or GameFailure(game_id=game_id, since=now)
        failure.retry_at, failure.error = now + min(max(now - failure.since, FIRST_RETRY), RETRY_BROKEN), name
        GameFailure.objects.bulk_create(
            [failure], update_conflicts=True, unique_fields=["game"], update_fields=["retry_at", "error"]
        )
        Recheck.objects.filter(game=game_id).delete()
        run(_KEEP_IT_STOPPED, failure.retry_at, game_id)  # For a player whose move has failed, it is still broken.
    # If the row can be written, move it off the head of the index, where it would also count as the sweep's lag.
    with suppress(DatabaseError), transaction.atomic():
        if lock_first(BY_ID, str(game_id), skip_locked=True):
            due_sooner = Game.objects.filter(pk=game_id, due_at__lt=failure.retry_at)
            due_sooner.update(due_at=failure.retry_at, revision=F("revision") + 1)
