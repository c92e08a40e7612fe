"""Passing a finished game to each consumer that the setting RESULT_CONSUMERS names, exactly once.

The last move leaves a `PendingResult` row. The consumers run later, in another transaction, because they write rows
that belong to users or to several games, and that must not happen under one game's lock.
"""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from accounts.models import User
from games.models import PendingResult
from games.play.state import load_state

logger = logging.getLogger(__name__)

BATCH = 20
RETRY_AFTER = timedelta(minutes=10)


def process_pending_results() -> None:
    for _ in range(BATCH):
        with transaction.atomic():
            due = PendingResult.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
            if not (pending := due.select_for_update(skip_locked=True).first()):
                return
            _run_consumers(pending)


def _run_consumers(pending: PendingResult) -> None:
    """Each runs in a savepoint. One that fails is retried later, and those that succeeded do not run again."""
    # No player can be deleted between the loading of the game and the commit.
    User.objects.lock_existing(User.objects.filter(seats__game=pending.game_id).values_list("pk", flat=True))
    for name, consumer in settings.RESULT_CONSUMERS.items():
        if name in pending.consumed_by:
            continue
        try:
            with transaction.atomic():
                import_string(consumer)(load_state(pending.game_id))
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("Game %s cannot be counted by %s. It will be tried again.", pending.game_id, name)
        else:
            pending.consumed_by.append(name)
    if settings.RESULT_CONSUMERS.keys() <= set(pending.consumed_by):
        pending.delete()
    else:
        pending.due_at = timezone.now() + RETRY_AFTER
        pending.save()
