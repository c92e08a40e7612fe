"""What is known of an address, and the ration of mail that others can have sent to it."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.utils import timezone

from perudo_api.common.text import name_key
from perudo_api.outbox.models import Fate, Mailbox, Notification

# Of each kind, in a day: how many one user can ask for, and how many one address gets.
RATIONS = {"verify": (10, 5), "reset": (5, 5), "signin": (5, 5), "delete": (5, 5), "invitation": (30, 10)}


def mailbox(address: str) -> Mailbox:
    return Mailbox.objects.get_or_create(key=name_key(address))[0]


def record_bounce(notification: Notification, detail: str, *, hard: bool) -> None:
    Notification.objects.filter(pk=notification.pk).update(fate=Fate.BOUNCED, detail=detail, due_at=None)
    if hard:
        stop_mail_to(notification.address, detail)


def stop_mail_to(address: str, detail: str) -> None:
    bounced = {"bounced_at": timezone.now(), "bounce_detail": detail}
    Mailbox.objects.update_or_create(key=name_key(address), defaults=bounced)


def forget_bounce(address: str) -> None:
    Mailbox.objects.filter(key=name_key(address), bounced_at__isnull=False).update(bounced_at=None, bounce_detail="")


def within_ration(*, kind: str, asked_by: UUID, address: str) -> bool:
    """Call it in the transaction that writes the notification. The locks make the count hold across processes."""
    if not settings.RATE_LIMITS:
        return True
    key = name_key(address)
    with connection.cursor() as cursor:
        for name in (f"asked by {asked_by}", f"asked of {key}"):
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])
    today = Notification.objects.filter(
        kind=kind, asked_by__isnull=False, created_at__gt=timezone.now() - timedelta(days=1)
    )
    by_one, to_one = RATIONS[kind]
    return today.filter(asked_by=asked_by).count() < by_one and today.filter(address_key=key).count() < to_one
