"""The one way in for mail. When `receive` returns, the mail is stored, and may be acknowledged."""

import hashlib
import logging
from datetime import timedelta

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from games.mail.inbound.handle import handle_reply
from games.mail.parse.message import Reply, read_message
from games.mail.reply_addresses import find_reply_address
from games.models import InboundMail
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT, idle_timeout
from perudo_api.common.text import digest
from perudo_api.outbox.email import bounced_notification
from perudo_api.outbox.mailboxes import record_bounce

logger = logging.getLogger(__name__)

MAX_RECIPIENTS = 10
RETRY = timedelta(minutes=1)


def is_ours(recipient: str) -> bool:
    return bool(find_reply_address(recipient) or bounced_notification(recipient))


def receive(raw: bytes, recipients: list[str], *, null_sender: bool = False) -> bool:
    """Return whether it was for us. Without `recipients` from an envelope, its headers name them."""
    if null_sender:  # What a delivering server would have written, and the sign of a mail that no person sent.
        raw = b"Return-Path: <>\r\n" + raw
    reply, taken = read_message(raw), False
    for recipient in (recipients or reply.recipients)[:MAX_RECIPIENTS]:
        if address := find_reply_address(recipient):
            identity = (
                f"{reply.message_id} {reply.sender} {reply.text}"
                if reply.message_id
                else hashlib.sha256(raw).hexdigest()
            )
            with transaction.atomic():
                run(f"SELECT {SET_IDLE_TIMEOUT}", idle_timeout())  # Or the sender's next try would wait for this one.
                mail, new = InboundMail.objects.get_or_create(key=digest(address.pk + identity), reply_address=address)
                if new:
                    _act_on(mail, reply, raw)
            taken = True
        elif notification := bounced_notification(recipient):
            if reply.bounce:
                detail = f"The recipient's mail server returned it, with status {reply.bounce.status}."
                record_bounce(notification, detail, hard=reply.bounce.hard)
            taken = True
    return taken


def retry_failed() -> None:
    due = InboundMail.objects.filter(due_at__lte=timezone.now())
    for key in due.order_by("received_at").values_list("pk", flat=True)[:20]:
        with transaction.atomic():
            if mail := due.select_for_update(skip_locked=True).filter(pk=key).first():
                _act_on(mail, read_message(bytes(mail.raw)), bytes(mail.raw))


def _act_on(mail: InboundMail, reply: Reply, raw: bytes) -> None:
    """Its move is played in the transaction that stores it, so no timeout can come between the two."""
    try:
        with transaction.atomic():
            mail.outcome, mail.raw, mail.due_at = handle_reply(mail.reply_address, reply), b"", None
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("A reply in game %s could not be acted on. It is kept.", mail.reply_address.game_id)
        mail.raw, mail.due_at = raw, timezone.now() + RETRY
    mail.save()
