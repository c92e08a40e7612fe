"""Acting on a bounce that arrives by mail."""

from games.mail.parse.message import Reply
from perudo_api.common.text import name_key
from perudo_api.outbox.mailboxes import record_bounce, stop_mail_to
from perudo_api.outbox.models import Notification


def bounce_to_return_address(notification: Notification, reply: Reply) -> None:
    if reply.bounce:
        detail = f"The recipient's mail server returned it, with status {reply.bounce.status}."
        record_bounce(notification, detail, hard=reply.bounce.hard)


def bounce_to_reply_address(owner: str, reply: Reply) -> None:
    """Some servers send their bounces to Reply-To. `owner` is the address to which that mail went."""
    if reply.bounce and reply.bounce.hard and name_key(owner) in map(name_key, reply.bounce.recipients):
        stop_mail_to(owner, f"The recipient's mail server returned a mail, with status {reply.bounce.status}.")
