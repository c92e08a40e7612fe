"""Checking who sent a reply, executing it, and queueing the answer."""

from django.utils import timezone

from accounts.models import User
from games.mail.inbound.execute import PLAYED, execute_command
from games.mail.parse.message import Reply
from games.models import Game, ReplyAddress
from perudo_api.common.text import name_key
from perudo_api.outbox.enqueue import enqueue
from perudo_api.outbox.mailboxes import clear_bounce, stop_mail_to
from perudo_api.outbox.models import Channel, Notification

# For one player in one turn. This ends a mail loop with an autoresponder whose messages are not marked as automatic.
MAX_ANSWERS = 10


def handle_reply(address: ReplyAddress, reply: Reply) -> str:
    """Return the outcome."""
    user, owner = _owner(address)
    if reply.bounce and reply.bounce.hard and name_key(owner) in map(name_key, reply.bounce.recipients):
        stop_mail_to(owner, f"The recipient's mail server returned a mail, with status {reply.bounce.status}.")
    if reply.automatic or not owner or (user and (user.is_banned_or_suspended(timezone.now()) or user.leaving)):
        return "ignored"
    if not _is_from(reply.sender, owner):
        outcome = "other_sender"
    else:
        clear_bounce(owner)
        outcome, user = execute_command(address, user, reply.command)
    if outcome != PLAYED:
        _answer(address, user, owner, reply, outcome)
    return outcome


def _owner(address: ReplyAddress) -> tuple[User | None, str]:
    """Return the reply address's user, and the only sender address allowed. An invitee may have no account yet."""
    user = address.user
    if user is None and address.invitation:
        user = User.objects.owner_of(address.invitation.address_key)
        if user is None:
            return None, address.invitation.address
    return user, user.email if user and user.email_verified else ""


def _is_from(sender: str, owner: str) -> bool:
    """Mail sent to ann+perudo@ may be answered from ann@."""
    local, _, domain = name_key(owner).rpartition("@")
    return name_key(sender) in (f"{local}@{domain}", f"{local.partition('+')[0]}@{domain}")


def _answer(address: ReplyAddress, user: User | None, owner: str, reply: Reply, outcome: str) -> None:
    topic, turn = str(address.game_id), Game.objects.values_list("turn", flat=True).get(pk=address.game_id)
    earlier = Notification.objects.filter(topic=topic, kind="answer", address=owner, data__turn=turn)
    outcomes = list(earlier.values_list("data__outcome", flat=True))
    if len(outcomes) >= MAX_ANSWERS or (outcome == "other_sender" and outcome in outcomes):
        return
    data = {
        "outcome": outcome,
        "turn": turn,
        "invitation": address.invitation_id and str(address.invitation_id),
        "message_id": "" if outcome == "other_sender" else reply.message_id,
    }
    enqueue([Notification(user=user, kind="answer", topic=topic, data=data, channel=Channel.MAIL, address=owner)])
