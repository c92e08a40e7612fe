"""All that the server does by itself. `tend` does it for one game; `sweep` finds the games."""

import logging
import time
from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID

from django.db import connection, transaction
from django.utils import timezone

from games.models import Game, Recheck, Role
from games.models.game import Status
from games.selectors.state import load_states
from games.selectors.uptime import horizon
from games.services import heartbeats, lobby, turns
from games.services.bots import play_bots
from games.services.clocks import enforce_clock
from games.services.exclusions import follow_exclusions
from games.services.moves import catch_up
from games.services.table import Table, locking

logger = logging.getLogger(__name__)

BATCH = 500
BUDGET_SECONDS = 1.5  # Then the worker is free for the next tick, or for a queued move.
RETRY_BROKEN = timedelta(minutes=1)


def sweep() -> None:
    heartbeats.beat(Role.WORKER)
    stop_at = time.monotonic() + BUDGET_SECONDS
    for game_id in _games_to_tend():
        tend(game_id)
        if time.monotonic() > stop_at:
            break


def tend(game_id: UUID) -> None:
    """Do whatever is due in one game. Twice is as good as once, and a game that is locked waits for the next sweep."""
    with transaction.atomic():
        if not (games := list(locking(game_id, skip_locked=True))):
            return
        Recheck.objects.filter(game=game_id).delete()  # Before the players are read: a later change leaves a new one.
        try:
            with transaction.atomic():
                table = Table(load_states(games)[0])
                _do_what_is_due(table)
                table.save()
                connection.check_constraints()  # Now, not at the commit, where it would be past this handler.
        except Exception:
            logger.exception("Game %s cannot go on. It will be tried again.", game_id)
            Game.objects.filter(pk=game_id).update(due_at=timezone.now() + RETRY_BROKEN)


def _games_to_tend() -> Iterator[UUID]:
    due = Game.objects.filter(due_at__lte=horizon(timezone.now())).order_by("due_at")
    yield from due.values_list("pk", flat=True)[:BATCH]
    yield from dict.fromkeys(Recheck.objects.order_by("pk").values_list("game", flat=True)[:BATCH])


def _do_what_is_due(table: Table) -> None:
    game = table.game
    catch_up(table)
    follow_exclusions(table)
    if game.status == Status.WAITING and game.expires_at <= table.now:
        lobby.cancel(table, "expired")
    if game.status == Status.ACTIVE and game.bots_at and game.bots_at <= table.now:
        play_bots(table)
    if game.running:
        trusted_until = turns.refresh_clock(table)
        if game.status == Status.ACTIVE:
            enforce_clock(table, trusted_until)
