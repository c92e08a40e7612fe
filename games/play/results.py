"""Passing a finished game to each consumer that the setting RESULT_CONSUMERS names, exactly once.

The last move leaves a `PendingResult` row. The consumers run later, in another transaction, because they write rows
that belong to users or to several games, and that must not happen under one game's lock.
"""

import logging
from datetime import timedelta
from functools import cache, partial

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from games.models import PendingResult
from games.play.state import load_state
from perudo_api.common.database.reading import build, run, run_for_json
from perudo_api.common.tasks import send_task_on_commit

logger = logging.getLogger(__name__)

BATCH = 20
RETRY_AFTER = timedelta(minutes=10)

_LOCK_NEXT = (
    "SELECT to_json(t)::text FROM games_tally t WHERE due_at <= %s ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED"
)
_KEEP_PLAYERS = (
    "SELECT FROM accounts_user WHERE id IN (SELECT user_id FROM games_seat WHERE game_id = %s) FOR KEY SHARE"
)
_DELETE = "DELETE FROM games_tally WHERE game_id = %s"


def process_pending_results() -> None:
    for _ in range(BATCH):
        with transaction.atomic():
            if not (due := run_for_json(_LOCK_NEXT, timezone.now())):
                return
            _run_consumers(build(PendingResult, due[0]))
    send_task_on_commit("games.tally")  # There may be more, and other tasks get their turn first.


def _run_consumers(pending: PendingResult) -> None:
    """Each runs in a savepoint. One that fails is retried later, and those that succeeded do not run again."""
    # No player can be deleted between the loading of the game and the commit.
    run(_KEEP_PLAYERS, pending.game_id)
    finished = cache(partial(load_state, pending.game_id))  # It is loaded in a savepoint too, in case that fails.
    for name, consumer in settings.RESULT_CONSUMERS.items():
        if name in pending.consumed_by:
            continue
        try:
            with transaction.atomic():
                import_string(consumer)(finished())
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("Game %s cannot be counted by %s. It will be tried again.", pending.game_id, name)
        else:
            pending.consumed_by.append(name)
    if settings.RESULT_CONSUMERS.keys() <= set(pending.consumed_by):
        run(_DELETE, pending.game_id)
    else:
        pending.due_at = timezone.now() + RETRY_AFTER
        pending.save()
