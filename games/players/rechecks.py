"""Applying one player's change to all their games, of which there may be hundreds.

A request updates the most urgent ones itself, so that the player sees the change at once. The sweep does the rest.
"""

import logging
import time
from collections.abc import Callable, Iterable
from functools import partial
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet

from games.models import Recheck, Seat
from games.play.locking import already_locked_game
from games.play.store import BY_ID, LockedGame, lock_first

logger = logging.getLogger(__name__)

BUDGET_SECONDS = 0.25
MIN_STEPS = 20  # These run whatever the time, so that a usual player's request does not depend on the server's load.


def most_urgent_first(seats: QuerySet[Seat]) -> list[UUID]:
    """Return the ids of the seats' games."""
    return list(seats.order_by("game__deadline", "game__due_at").values_list("game", flat=True))


def store_rechecks(seats: QuerySet[Seat]) -> list[Recheck]:
    """Make sure that the sweep updates these seats' games. It takes no game's lock."""
    return Recheck.objects.bulk_create(Recheck(game_id=game_id) for game_id in most_urgent_first(seats))


def recheck_games(seats: QuerySet[Seat], update: Callable[[Recheck], object]) -> None:
    """Store the rechecks in the caller's transaction. After its commit, call `update` for as many as time allows."""
    steps = [partial(update, recheck) for recheck in store_rechecks(seats)]
    transaction.on_commit(lambda: run_within_budget(steps), robust=True)


def run_within_budget(steps: Iterable[Callable[[], object]]) -> None:
    """A step that fails is logged, and the others still run. The caller must have arranged for a later retry."""
    stop_at = time.monotonic() + BUDGET_SECONDS
    for done, step in enumerate(steps, start=1):
        try:
            step()
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("A change to a player's games or account failed. It will be tried again.")
        if done >= MIN_STEPS and time.monotonic() > stop_at:
            return


def change_unless_locked(game_id: UUID, change: Callable[[LockedGame], object]) -> None:
    with transaction.atomic():
        if lock_first(BY_ID, str(game_id), skip_locked=True):
            with already_locked_game(game_id) as locked:
                change(locked)
