"""Acting on a bounce that arrives by mail."""

from games.mail.parse.message import Bounce, Reply
from perudo_api.common.text import comparable_address
from perudo_api.outbox.mailboxes import count_bounce, record_bounce
from perudo_api.outbox.models import Notification


def bounce_to_return_address(notification: Notification, reply: Reply) -> None:
    if reply.bounce:
        record_bounce(notification, _detail("it", reply.bounce), hard=reply.bounce.hard)


def bounce_to_reply_address(owner: str, reply: Reply) -> None:
    """Some servers send their bounces to Reply-To. `owner` is the address to which that mail went."""
    if reply.bounce and comparable_address(owner) in map(comparable_address, reply.bounce.recipients):
        count_bounce(owner, _detail("a mail", reply.bounce), hard=reply.bounce.hard)


def _detail(what: str, bounce: Bounce) -> str:
    status = f", with status {bounce.status}" if bounce.status else ""
    return f"The recipient's mail server returned {what}{status}."
