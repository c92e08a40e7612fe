"""Deleting the traces that play leaves, once they are old. Games, their moves and reply addresses stay."""

import time
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Case, Exists, IntegerField, OuterRef, QuerySet, UUIDField, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils import timezone

from games.models import Game, InboundMail, StoredMove
from games.models.game import RUNNING
from games.models.move import MoveStatus
from perudo_api.outbox import folder_backend
from perudo_api.outbox.models import Notification

BATCH = 1000
BUDGET_SECONDS = 1  # For each table. A backlog goes over many runs, and holds no worker from the clocks.


def delete_old_rows() -> None:
    cutoff = timezone.now() - timedelta(days=settings.KEEP_DAYS)
    _delete(StoredMove.objects.filter(status=MoveStatus.REJECTED, received_at__lt=cutoff))
    _delete(InboundMail.objects.filter(received_at__lt=cutoff))
    _delete(_old_notifications(cutoff))
    folder_backend.delete_before(cutoff)


def _old_notifications(cutoff: datetime) -> QuerySet[Notification]:
    """The news of a turn that is still running stays: if it went out late, it is why the clock stood still."""
    turn_runs = Game.objects.filter(pk=OuterRef("game"), turn=OuterRef("turn"), status__in=RUNNING)
    return (
        Notification.objects.filter(created_at__lt=cutoff, due_at=None)
        .alias(
            game=Cast(Case(When(kind="turn", then="topic")), UUIDField()),
            turn=Cast(Case(When(kind="turn", then=KT("data__turn"))), IntegerField()),
        )
        .filter(~Exists(turn_runs))
        .order_by("created_at")
    )


def _delete(rows: QuerySet[Any]) -> None:
    stop_at = time.monotonic() + BUDGET_SECONDS
    while time.monotonic() < stop_at and (keys := list(rows.values_list("pk", flat=True)[:BATCH])):
        rows.model.objects.filter(pk__in=keys).delete()
