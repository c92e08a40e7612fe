"""The entry point for all inbound mail. When `receive` returns, the mail is stored and may be acknowledged."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime, timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from games.clocks.failures import record_failed_move
from games.clocks.in_flight import FailedMove, tracker
from games.mail.inbound.bounces import bounce_to_return_address
from games.mail.inbound.game_lists import divide
from games.mail.inbound.handle import handle_reply
from games.mail.inbound.public import handle_public_mail, is_public_address
from games.mail.parse.message import Reply, read_message
from games.mail.reply_addresses import find_reply_address
from games.models import InboundMail, ReplyAddress
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT, idle_timeout
from perudo_api.common.text import digest
from perudo_api.outbox.email import bounced_notification, is_test_address

logger = logging.getLogger(__name__)

MAX_RECIPIENTS = 10
RETRY = timedelta(minutes=1)


def is_ours(recipient: str) -> bool:
    if is_public_address(recipient) or is_test_address(recipient):
        return True
    return bool(find_reply_address(recipient) or bounced_notification(recipient))


def receive(
    raw: bytes, recipients: list[str], *, null_sender: bool = False, arrived_at: datetime | None = None
) -> bool:
    """Return whether any recipient was ours. If the envelope gave no `recipients`, they are read from the headers."""
    if null_sender:  # A delivering server would add this header, and the parser takes it to mean automatic mail.
        raw = b"Return-Path: <>\r\n" + raw
    arrived_at = arrived_at or timezone.now()
    reply, accepted = read_message(raw, settings.SITE_NAME), False
    identity = (
        f"{reply.message_id} {reply.sender} {reply.text}" if reply.message_id else hashlib.sha256(raw).hexdigest()
    )
    recipients = list(recipients or reply.recipients)[:MAX_RECIPIENTS]
    for recipient in recipients:
        if address := find_reply_address(recipient):
            for own, number in divide(address, reply):
                with _tracked(own, arrived_at) if own.game_id else nullcontext():
                    _receive_reply(own, number, digest(own.pk + identity), reply, raw, arrived_at)
            accepted = True
        elif notification := bounced_notification(recipient):
            bounce_to_return_address(notification, reply)
            accepted = True
        elif is_public_address(recipient):
            # "Reply to all" writes to both addresses, perhaps in two deliveries. Only the reply address acts on it.
            if not any(map(find_reply_address, [*recipients, *reply.recipients[:MAX_RECIPIENTS]])):
                _receive_public_mail(digest(identity), reply)
            accepted = True
        elif is_test_address(recipient):
            accepted = True
    return accepted


def _receive_reply(address: ReplyAddress, number: int | None, key: str, reply: Reply, raw: bytes, at: datetime) -> None:
    with transaction.atomic():
        # Without a timeout, the sender's retry would block on this transaction if this process froze.
        run(f"SELECT {SET_IDLE_TIMEOUT}", idle_timeout())
        mail, new = InboundMail.objects.get_or_create(
            key=key, reply_address=address, game_number=number, defaults={"received_at": at}
        )
        if new:
            _process(mail, address, reply, raw)


def _receive_public_mail(key: str, reply: Reply) -> None:
    """Only a mail that is answered is recorded, so spam takes no space. After an error, the sender retries."""
    with transaction.atomic():
        run(f"SELECT {SET_IDLE_TIMEOUT}", idle_timeout())
        mail, new = InboundMail.objects.get_or_create(key=key)
        if new and (outcome := handle_public_mail(reply)):
            mail.outcome = outcome
            mail.save()
        else:
            transaction.set_rollback(True)


@contextmanager
def _tracked(address: ReplyAddress, arrived_at: datetime) -> Iterator[None]:
    """After a failure the sender's mail server retries when it chooses, so the player gets a turn's time for that."""
    with tracker.in_flight(address.game_id, arrived_at):
        try:
            yield
        except Exception as error:
            if address.user_id:
                tracker.move_failed(FailedMove(str(address.game_id), address.user_id, arrived_at, type(error).__name__))
            raise


def retry_failed() -> None:
    due = InboundMail.objects.filter(due_at__lte=timezone.now())
    for key in due.order_by("received_at").values_list("pk", flat=True)[:20]:
        with transaction.atomic():
            if (mail := due.select_for_update(skip_locked=True).filter(pk=key).first()) and mail.reply_address:
                _process(mail, mail.reply_address, read_message(bytes(mail.raw), settings.SITE_NAME), bytes(mail.raw))


def _process(mail: InboundMail, address: ReplyAddress, reply: Reply, raw: bytes) -> None:
    """The move is played in the transaction that stores the mail, so the turn cannot time out between the two."""
    try:
        with transaction.atomic():
            mail.outcome, mail.raw, mail.due_at = handle_reply(address, reply, mail.game_number), b"", None
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        logger.exception("A reply in game %s could not be acted on. It is kept.", address.game_id)
        mail.raw, mail.due_at = raw, timezone.now() + RETRY
        if address.user_id and address.game_id:
            record_failed_move(
                FailedMove(str(address.game_id), address.user_id, mail.received_at, type(error).__name__)
            )
    mail.save()
