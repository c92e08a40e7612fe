"""Sends due notifications. A row is marked only after sending, so a crash can repeat a message but never lose one."""

import logging
import threading
import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.module_loading import import_string

from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT, idle_timeout
from perudo_api.outbox import email, endpoints
from perudo_api.outbox.enqueue import LANES
from perudo_api.outbox.errors import Gone, Refused, TryLater
from perudo_api.outbox.mailboxes import stop_mail_to
from perudo_api.outbox.messages import Drop, Email, Message, NotBefore
from perudo_api.outbox.models import Channel, DeliveryStatus, Endpoint, Notification

logger = logging.getLogger(__name__)

BUDGET_SECONDS = 5
LEASE = timedelta(minutes=2)  # A claimed row becomes due again after this, in case its worker has crashed.
LONGEST_WAIT_SECONDS = 3600
LONGEST_WAIT_FOR_OUR_SERVER = 60
LONGEST_HOLD = timedelta(minutes=30)  # A postponed notification is rechecked this often, as the reason may change.
RETRY_PERIOD = timedelta(days=3)  # Failures of our own mail server are retried without a limit.
SLOW_SECONDS = 3
SLOW_ENDPOINT_DELAY = timedelta(seconds=30)

_claim_lock = threading.Lock()
_busy: set[tuple[str, object]] = set()  # The (lane, user id) pairs that a thread is sending for.


def deliver(lane: str) -> None:
    stop_at = time.monotonic() + BUDGET_SECONDS
    while (began := time.monotonic()) < stop_at and (notification := _claim(lane)):
        try:
            _attempt(notification)
        finally:
            _busy.discard((lane, notification.user_id))
        if lane != "mail" and time.monotonic() - began > SLOW_SECONDS:
            _postpone_users_other_notifications(lane, notification)


def _claim(lane: str) -> Notification | None:
    """Leases the next due row. A user gets one thread in a lane, so their unresponsive endpoints cannot occupy all."""
    now = timezone.now()
    due = Notification.objects.filter(channel__in=LANES[lane], due_at__lte=now).order_by("due_at")
    with _claim_lock:
        with transaction.atomic():
            run(f"SELECT {SET_IDLE_TIMEOUT}", idle_timeout())
            free = due.exclude(user__in=[user for busy_lane, user in _busy.copy() if busy_lane == lane and user])
            if not (notification := free.select_for_update(skip_locked=True, no_key=True).first()):
                return None
            notification.due_at = now + LEASE
            notification.save(update_fields=["due_at"])
        _busy.add((lane, notification.user_id))
    return notification


def _postpone_users_other_notifications(lane: str, slow: Notification) -> None:
    now = timezone.now()
    others = Notification.objects.filter(user=slow.user_id, channel__in=LANES[lane], due_at__lte=now)
    others.update(due_at=now + SLOW_ENDPOINT_DELAY, tried_at=Coalesce("tried_at", Value(now)))


def _attempt(notification: Notification) -> None:
    try:
        message: Message = import_string(settings.OUTBOX_COMPOSERS[notification.kind])(notification)
        notification.attempts += 1
        notification.tried_at = notification.tried_at or timezone.now()
        _send(notification, message)
    except Drop as reason:
        _record(notification, DeliveryStatus.DROPPED, reason)
    except NotBefore as reason:
        _hold(notification, reason)
    except Gone as reason:
        _give_up_on_recipient(notification, reason)
    except Refused as reason:
        _record(notification, DeliveryStatus.FAILED, reason)
    except TryLater as reason:
        _try_later(notification, reason)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("Notification %s could not be made", notification.pk)
        notification.attempts += 1
        _try_later(notification, TryLater("The server failed.", after=60))
    else:
        with transaction.atomic():
            _record(notification, DeliveryStatus.SENT, "")
            if isinstance(message, Email) and message.after_sending:
                message.after_sending()


def _send(notification: Notification, message: Message) -> None:
    if isinstance(message, Email):
        notification.subject = message.subject
        email.send(notification, message)
    elif notification.endpoint and not notification.endpoint.disabled:
        notification.subject = message.title
        endpoints.send(notification, notification.endpoint, message)
    else:
        raise Drop("Its endpoint is gone.")


def _hold(notification: Notification, reason: NotBefore) -> None:
    now = timezone.now()
    due_at = min(reason.moment, now + LONGEST_HOLD)
    if not notification.is_late(now):  # If the outbox is already late, keep `ready_at`, which records that delay.
        notification.ready_at = due_at
    _record(notification, DeliveryStatus.PENDING, reason, due_at)


def _give_up_on_recipient(notification: Notification, reason: Gone) -> None:
    with transaction.atomic():
        if notification.channel == Channel.MAIL:
            stop_mail_to(notification.address, _printable(reason))
        elif notification.endpoint_id:
            Endpoint.objects.filter(pk=notification.endpoint_id).update(disabled=_printable(reason))
        _record(notification, DeliveryStatus.BOUNCED, reason)


def _try_later(notification: Notification, reason: TryLater) -> None:
    now, server_down = timezone.now(), isinstance(reason, email.ServerDown)
    if not server_down and now - notification.ready_at > RETRY_PERIOD:
        _record(notification, DeliveryStatus.FAILED, reason)
        return
    longest = LONGEST_WAIT_FOR_OUR_SERVER if server_down else LONGEST_WAIT_SECONDS
    wait = min(2 ** min(notification.attempts, 12), longest)
    _record(notification, DeliveryStatus.PENDING, reason, now + timedelta(seconds=max(wait, reason.after or 0)))


def _record(notification: Notification, status: DeliveryStatus, detail: object, due_at: datetime | None = None) -> None:
    """Saves an attempt's outcome. The status changes only if still pending, since a bounce may have arrived first."""
    if not due_at:
        notification.tried_at = notification.tried_at or timezone.now()
    row = Notification.objects.filter(pk=notification.pk)
    # A retry must not overwrite the result of another worker that finished the row after our lease expired.
    (row.filter(finished_at=None) if due_at else row).update(
        **{
            name: getattr(notification, name)
            for name in ("attempts", "subject", "provider_id", "ready_at", "tried_at", "address")
        },
        finished_at=None if due_at else timezone.now(),
    )
    row.filter(fate=DeliveryStatus.PENDING).update(fate=status, detail=_printable(detail), due_at=due_at)


def _printable(detail: object) -> str:
    return "".join(char if char.isprintable() else " " for char in str(detail)[:300])
