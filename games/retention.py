"""Deleting old rejected moves, received mail, notifications and inbox items. Games and reply addresses stay."""

import time
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Case, Exists, IntegerField, OuterRef, QuerySet, UUIDField, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils import timezone

from accounts.models import SiteInvitation
from games.models import Game, InboundMail, ReplyAddress, StoredMove
from games.models.game import RUNNING
from games.models.move import MoveStatus
from perudo_api.outbox import folder_backend
from perudo_api.outbox.models import InboxItem, Notification

BATCH = 1000
BUDGET_SECONDS = 1  # For each table. A backlog is spread over many runs, so that it does not delay the sweep.


def delete_old_rows() -> None:
    cutoff = timezone.now() - timedelta(days=settings.KEEP_DAYS)
    _delete(StoredMove.objects.filter(status=MoveStatus.REJECTED, received_at__lt=cutoff))
    _delete(InboundMail.objects.filter(received_at__lt=cutoff))
    _delete(ReplyAddress.objects.exclude(recipient="").filter(created_at__lt=cutoff))
    _delete(SiteInvitation.objects.filter(expires_at__lt=cutoff))
    _delete(_old_notifications(cutoff))
    _delete(InboxItem.objects.filter(created_at__lt=cutoff).exclude(must_acknowledge=True, read_at=None))
    folder_backend.delete_before(cutoff)


def _old_notifications(cutoff: datetime) -> QuerySet[Notification]:
    """Keep the notification of a turn that is still running: if it was sent late, the deadline depends on it."""
    turn_runs = Game.objects.filter(pk=OuterRef("game"), turn=OuterRef("turn"), status__in=RUNNING)
    game = Cast(Case(When(kind="turn", then="topic")), UUIDField())
    turn = Cast(Case(When(kind="turn", then=KT("data__turn"))), IntegerField())
    old = Notification.objects.filter(created_at__lt=cutoff, due_at=None)
    return old.alias(game=game, turn=turn).filter(~Exists(turn_runs)).order_by("created_at")


def _delete(rows: QuerySet[Any]) -> None:
    stop_at = time.monotonic() + BUDGET_SECONDS
    while time.monotonic() < stop_at and (keys := list(rows.values_list("pk", flat=True)[:BATCH])):
        rows.model.objects.filter(pk__in=keys).delete()
