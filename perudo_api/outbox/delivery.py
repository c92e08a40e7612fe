"""Sends due notifications. A row is marked only after sending, so a crash can repeat a message but never lose one."""

import logging
import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from perudo_api.common.database.reading import run
from perudo_api.outbox import daily_limit, email, endpoints, lanes, queues
from perudo_api.outbox.enqueue import LANES
from perudo_api.outbox.errors import Bounced, Gone, Refused, TryLater, Undelivered
from perudo_api.outbox.mailboxes import count_bounce, stop_mail_to
from perudo_api.outbox.messages import Drop, Email, Message, NotBefore
from perudo_api.outbox.models import URGENT_KIND, Channel, DeliveryStatus, Endpoint, Notification

logger = logging.getLogger(__name__)

BUDGET_SECONDS = 5
FIRST_WAIT_SECONDS = 2
FIRST_WAIT_FOR_PUSH = 10  # Firebase asks for this.
LONGEST_WAIT_SECONDS = 3600
LONGEST_WAIT_FOR_OUR_SERVER = 60
LONGEST_HOLD = timedelta(minutes=30)  # A postponed notification is rechecked this often, as the reason may change.
RETRY_PERIOD = timedelta(days=3)  # Failures of our own mail server are retried without a limit.

_OF_AN_ATTEMPT = ("attempts", "subject", "provider_id", "ready_at", "tried_at", "own_wait_from", "address")
# $1 is the row, $2 to $5 are its status, detail, `due_at` and `finished_at`, and the rest are _OF_AN_ATTEMPT.
# A retry must not overwrite the result of another worker that finished the row after our lease expired.
_RECORD = f"""
    UPDATE outbox_notification SET
        fate = CASE fate WHEN 'pending' THEN $2 ELSE fate END,
        detail = CASE fate WHEN 'pending' THEN $3 ELSE detail END,
        due_at = CASE fate WHEN 'pending' THEN $4::timestamptz END,
        queue = '', finished_at = $5, ({", ".join(_OF_AN_ATTEMPT)}) = ($6, $7, $8, $9, $10, $11, $12)
    WHERE id = $1 AND ($4::timestamptz IS NULL OR finished_at IS NULL)"""


def deliver(lane: str) -> None:
    if lanes.is_idle(lane):
        return
    stop_at = time.monotonic() + BUDGET_SECONDS
    while time.monotonic() < stop_at and (claim := queues.claim(lane)):
        charge = False
        try:
            charge = _attempt(claim.notification)
        finally:
            queues.release(claim, charge=charge)


def _attempt(notification: Notification) -> bool:
    """Returns whether the time that it took counts against the user, as it does unless our mail server is down."""
    try:
        daily_limit.check_again(notification)
        message: Message = import_string(settings.OUTBOX_COMPOSERS[notification.kind])(notification)
        with daily_limit.counted(notification):
            notification.attempts += 1
            notification.tried_at = notification.tried_at or timezone.now()
            _send(notification, message)
    except daily_limit.LimitReached as reason:
        _hold_for_limit(notification, reason)
    except Drop as reason:
        _record(notification, DeliveryStatus.DROPPED, reason)
    except NotBefore as reason:
        _hold(notification, reason)
    except Gone as reason:
        _give_up_on_recipient(notification, reason)
    except Bounced as reason:
        with transaction.atomic():
            _record(notification, DeliveryStatus.BOUNCED, reason)
            count_bounce(notification.address, str(reason), hard=False)
    except Refused as reason:
        _record(notification, DeliveryStatus.FAILED, reason)
    except TryLater as reason:
        _try_later(notification, reason)
        return not isinstance(reason, email.ServerDown)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        if Notification.objects.filter(pk=notification.pk).exists():  # If not, its user has just been deleted.
            logger.exception("Notification %s could not be made", notification.pk)
        notification.attempts += 1
        _try_later(notification, TryLater("The server failed.", after=60))
    else:
        with transaction.atomic():
            _record(notification, DeliveryStatus.SENT, "")
            if isinstance(message, Email) and message.after_sending:
                message.after_sending()
    return True


def _send(notification: Notification, message: Message) -> None:
    if isinstance(message, Email):
        notification.subject = message.subject
        _send_email(notification, message)
    elif notification.endpoint and not notification.endpoint.disabled:
        notification.subject = message.title
        endpoints.send(notification, notification.endpoint, message)
    else:
        raise Drop("Its endpoint is gone.")


def _send_email(notification: Notification, message: Email) -> None:
    """Also records what the attempt shows: that our mail server is down, or that any wait is now the recipient's."""
    began, failure = timezone.now(), None
    try:
        email.send(notification, message)
    except email.ServerDown:
        lanes.record_server_down(since=began)
        raise
    except Undelivered as error:
        failure = error
    lanes.record_server_up(retried_within=timedelta(seconds=LONGEST_WAIT_FOR_OUR_SERVER))
    notification.own_wait_from = notification.own_wait_from or began
    if failure:
        raise failure


def _hold(notification: Notification, reason: NotBefore) -> None:
    now = timezone.now()
    due_at = min(reason.moment, now + LONGEST_HOLD)
    if notification.is_late(now):  # Keep `ready_at`, which records the delay so far.
        notification.own_wait_from = notification.own_wait_from or now
    else:
        notification.ready_at, notification.own_wait_from = due_at, None
    _record(notification, DeliveryStatus.PENDING, reason, due_at)


def _hold_for_limit(notification: Notification, reason: daily_limit.LimitReached) -> None:
    """The whole wait is ours, so a turn's clock gets it back."""
    if notification.kind == URGENT_KIND and not notification.data.get(daily_limit.WAS_HELD):
        Notification.objects.filter(pk=notification.pk).update(data=notification.data | {daily_limit.WAS_HELD: True})
    notification.own_wait_from = None
    _record(notification, DeliveryStatus.PENDING, reason, min(reason.until, timezone.now() + LONGEST_HOLD))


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
    first = FIRST_WAIT_FOR_PUSH if notification.channel in LANES["push"] else FIRST_WAIT_SECONDS
    wait = min(first * 2 ** min(notification.attempts - 1, 11), longest)
    _record(notification, DeliveryStatus.PENDING, reason, now + timedelta(seconds=max(wait, reason.after or 0)))


def _record(notification: Notification, status: DeliveryStatus, detail: object, due_at: datetime | None = None) -> None:
    """Saves an attempt's outcome. The status changes only if still pending, since a bounce may have arrived first."""
    if not due_at:
        notification.tried_at = notification.tried_at or timezone.now()
    attempt = [getattr(notification, name) for name in _OF_AN_ATTEMPT]
    run(_RECORD, notification.pk, status, _printable(detail), due_at, None if due_at else timezone.now(), *attempt)


def _printable(detail: object) -> str:
    return "".join(char if char.isprintable() else " " for char in str(detail)[:300])
