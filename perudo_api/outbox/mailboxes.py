"""What is known of an address, and the ration of mail that others can have sent to it."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.utils import timezone

from perudo_api.common.text import name_key
from perudo_api.outbox.models import DeliveryStatus, Mailbox, Notification

# Of each kind, in a day: how many one user can ask for, and how many one address gets.
DAILY_QUOTAS = {
    "verify": (10, 5),
    "reset": (5, 5),
    "signin": (5, 5),
    "delete": (5, 5),
    "moved": (5, 5),
    "invitation": (30, 15),
}
MOST_FROM_ONE = 5


def mailbox(address: str) -> Mailbox:
    return Mailbox.objects.get_or_create(key=name_key(address))[0]


def record_bounce(notification: Notification, detail: str, *, hard: bool) -> None:
    Notification.objects.filter(pk=notification.pk).update(fate=DeliveryStatus.BOUNCED, detail=detail, due_at=None)
    if hard:
        stop_mail_to(notification.address, detail)


def stop_mail_to(address: str, detail: str) -> None:
    bounced = {"bounced_at": timezone.now(), "bounce_detail": detail}
    Mailbox.objects.update_or_create(key=name_key(address), defaults=bounced)


def clear_bounce(address: str) -> None:
    Mailbox.objects.filter(key=name_key(address), bounced_at__isnull=False).update(bounced_at=None, bounce_detail="")


def within_sender_quota(*, kind: str, asked_by: UUID) -> bool:
    return _fewer(DAILY_QUOTAS[kind][0], kind, asked_by=asked_by)


def within_recipient_quota(*, kind: str, asked_by: UUID, address: str) -> bool:
    """One user gets only a part of an address's ration, so that they cannot use it up for the others."""
    key, most = name_key(address), DAILY_QUOTAS[kind][1]
    return _fewer(most, kind, address_key=key) and _fewer(MOST_FROM_ONE, kind, address_key=key, asked_by=asked_by)


def _fewer(most: int, kind: str, **which: object) -> bool:
    """Call it in the transaction that writes the notification. The lock makes the count hold across processes."""
    if not settings.RATE_LIMITS:
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [str(which)])
    since = timezone.now() - timedelta(days=1)
    return Notification.objects.filter(kind=kind, asked_by__isnull=False, created_at__gt=since, **which).count() < most
