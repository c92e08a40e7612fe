"""The most mails that the site sends in any 24 hours. Part of it is kept for turn mails, which go oldest first."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from perudo_api.common.database.transactions import advisory_lock
from perudo_api.outbox import queues
from perudo_api.outbox.errors import Undelivered
from perudo_api.outbox.models import URGENT_KIND, Channel, DeliveryStatus, Notification, SentMail

WINDOW = timedelta(hours=24)
DETAIL = "It waits, because the site has sent as much mail as it may in a day."
WAS_HELD = "held_by_limit"  # A key in the data of a notification.

# The share of the limit, in percent, up to which a kind of mail is sent.
_ANSWER_SHARE = 90
_SHARES = {
    URGENT_KIND: 100,
    # Somebody is waiting for each of these.
    **dict.fromkeys(
        ["verify", "reset", "signin", "delete", "address", "moved", "add_address", "access", "answer"], _ANSWER_SHARE
    ),
    "site": 50,  # A notice to all would otherwise use a whole day's share of every other kind.
}
_OTHER_SHARE = 75
_LOCK = "daily mail limit"


class LimitReached(Exception):
    def __init__(self, until: datetime) -> None:
        super().__init__(DETAIL)
        self.until = until


def check_again(notification: Notification) -> None:
    """Spare a waiting mail from being composed in vain. A turn mail is composed, so that an outdated one is dropped."""
    if settings.MAIL_DAILY_LIMIT and notification.detail == DETAIL and notification.kind != URGENT_KIND:
        _require_room(notification)


@contextmanager
def counted(notification: Notification) -> Iterator[None]:
    """Raise LimitReached, or count the mail before it is sent, so that neither a race nor a crash exceeds the limit."""
    if not settings.MAIL_DAILY_LIMIT or notification.channel != Channel.MAIL:
        yield
        return
    with transaction.atomic():
        advisory_lock(_LOCK)
        SentMail.objects.filter(at__lte=timezone.now() - WINDOW).delete()
        _require_room(notification)
        row = SentMail.objects.create()
    try:
        yield
    except Undelivered:
        row.delete()
        raise


@transaction.atomic
def apply_setting() -> None:
    """The limit may have changed. Count the mail that was sent while there was none, and recheck what waits."""
    if limit := settings.MAIL_DAILY_LIMIT:
        advisory_lock(_LOCK)
        gone = (DeliveryStatus.SENT, DeliveryStatus.DELIVERED, DeliveryStatus.BOUNCED)
        today = Notification.objects.filter(
            channel=Channel.MAIL, fate__in=gone, finished_at__gt=timezone.now() - WINDOW
        )
        times = list(filter(None, today.order_by("-finished_at").values_list("finished_at", flat=True)[:limit]))
        SentMail.objects.bulk_create(SentMail(at=at) for at in times[: max(len(times) - sent().count(), 0)])
    queues.retry_now(waiting())


def delays_answers() -> bool:
    """Whether a sign-in link would have to wait. Looking for a waiting one would tell who has an account."""
    return bool(settings.MAIL_DAILY_LIMIT) and sent().count() >= _allowed(_ANSWER_SHARE)


def count_test_mail() -> None:
    if settings.MAIL_DAILY_LIMIT:
        SentMail.objects.create()


def sent() -> QuerySet[SentMail]:
    return SentMail.objects.filter(at__gt=timezone.now() - WINDOW)


def waiting() -> QuerySet[Notification]:
    return Notification.objects.filter(channel=Channel.MAIL, due_at__isnull=False, detail=DETAIL)


def _require_room(notification: Notification) -> None:
    times, ahead = sent().order_by("at").values_list("at", flat=True), waiting().filter(kind=URGENT_KIND)
    if notification.kind == URGENT_KIND:
        ahead = ahead.filter(ready_at__lt=notification.ready_at).exclude(pk=notification.pk)
    allowed = _allowed(_SHARES.get(notification.kind, _OTHER_SHARE))
    if (excess := times.count() + ahead.count() - allowed) >= 0:
        raise LimitReached(next(iter(times[excess : excess + 1]), timezone.now()) + WINDOW)


def _allowed(share: int) -> int:
    return max(int(settings.MAIL_DAILY_LIMIT) * share // 100, 1)
