"""All that the server does by itself. `tend` does it for one game; `sweep` finds the games."""

import logging
import time
from collections import Counter
from datetime import timedelta
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from games.models import Game, Role
from games.models.game import Status
from games.selectors.state import load_state
from games.selectors.uptime import horizon
from games.services import heartbeats, lobby, turns
from games.services.bots import play_bots
from games.services.clocks import enforce_clock
from games.services.exclusions import follow_exclusions
from games.services.moves import catch_up
from games.services.table import BY_ID, Table, lock_first
from perudo_api.common.database.reading import array, run

logger = logging.getLogger(__name__)

BUDGET_SECONDS = 1.5  # Then the worker is free for the next tick, or for a queued move.
RETRY_BROKEN = timedelta(minutes=1)

_NEXT_DUE = "games_game g WHERE g.due_at <= %s AND g.id <> ALL(%s::uuid[]) ORDER BY g.due_at"
_NEXT_RECHECKED = "games_recheck r JOIN games_game g ON g.id = r.game_id ORDER BY r.id"
_FORGET_RECHECKS = "DELETE FROM games_recheck WHERE game_id = %s RETURNING 1"


def sweep() -> None:
    """Each game is picked under its lock, so sweeps that run side by side share the work and repeat none."""
    heartbeats.beat(Role.WORKER)
    stop_at = time.monotonic() + BUDGET_SECONDS
    until, picks, passed_over = horizon(timezone.now()), Counter[UUID](), list[UUID]()
    while time.monotonic() < stop_at:
        if not (game_id := _tend(_NEXT_DUE, until, array(passed_over)) or _tend(_NEXT_RECHECKED)):
            return
        picks[game_id] += 1
        if picks[game_id] == 2:  # One that stays due must not keep its place at the head of the line.
            passed_over.append(game_id)


def tend(game_id: UUID) -> None:
    """Do whatever is due in one game. Twice is as good as once, and a game that is locked waits for the next sweep."""
    _tend(BY_ID, str(game_id))


def _tend(picking: str, *values: object) -> UUID | None:
    """Return the game that was picked, if there was one."""
    game_id = None
    try:
        with transaction.atomic():
            if game_id := lock_first(picking, *values, skip_locked=True):
                run(_FORGET_RECHECKS, str(game_id))  # Before the players are read: a later change leaves a new one.
                table = Table(load_state(game_id))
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
