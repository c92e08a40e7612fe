"""Bounces of email addresses, and quotas on the emails that users can trigger to an address."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.utils import timezone

from perudo_api.common.text import name_key
from perudo_api.outbox.models import DeliveryStatus, Mailbox, Notification

# For each kind of email: how many one user may request in a day, and how many one address may receive.
DAILY_QUOTAS = {
    "verify": (10, 5),
    "add_address": (10, 5),
    **dict.fromkeys(["reset", "signin", "delete", "moved"], (5, 5)),
    "invitation": (30, 15),
}
DAILY_QUOTA_PER_PAIR = 5  # Of each kind, from one user to one address.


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
    return _under_quota(DAILY_QUOTAS[kind][0], kind, asked_by=asked_by)


def within_recipient_quota(*, kind: str, asked_by: UUID, address: str) -> bool:
    """One user may use only part of an address's quota, so that they cannot block other users' emails to it."""
    key = name_key(address)
    address_has_quota = _under_quota(DAILY_QUOTAS[kind][1], kind, address_key=key)
    return address_has_quota and _under_quota(DAILY_QUOTA_PER_PAIR, kind, address_key=key, asked_by=asked_by)


def _under_quota(quota: int, kind: str, **filters: object) -> bool:
    """Call it in the transaction that writes the notification: the advisory lock prevents a race between processes."""
    if not settings.RATE_LIMITS:
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [str(filters)])
    since = timezone.now() - timedelta(days=1)
    sent = Notification.objects.filter(kind=kind, asked_by__isnull=False, created_at__gt=since, **filters)
    return sent.count() < quota
