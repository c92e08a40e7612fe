"""Checking who sent a reply, carrying out its command, and queueing the answer."""

from accounts.addresses import find_owner, is_valid_address, without_tag
from accounts.models import User
from games.mail.actions.execute import execute_command
from games.mail.actions.outcome import about
from games.mail.inbound.answering import answer_reply
from games.mail.inbound.bounces import bounce_to_reply_address
from games.mail.inbound.game_lists import part_of
from games.mail.inbound.known_signatures import ending_of, without_known_signature
from games.mail.parse import commands
from games.mail.parse.grammar import read_command
from games.mail.parse.message import Reply
from games.models import ReplyAddress
from perudo_api.common.text import comparable_address
from perudo_api.outbox.mailboxes import clear_bounce


def handle_reply(address: ReplyAddress, reply: Reply, game_number: int | None = None) -> str:
    """Return the outcome's code. With `game_number`, act only on what the reply says under that number."""
    if address.user and address.recipient:
        return _handle_reply_of_extra_address(address, address.user, reply)
    user, owner = _owner(address)
    bounce_to_reply_address(owner, reply)
    if reply.automatic or not owner or (user and user.leaving):
        return "ignored"
    if _is_from(reply.sender, owner):
        clear_bounce(owner)
    elif not (
        user and any(_is_from(reply.sender, extra.address) for extra in user.extra_addresses.filter(confirmed=True))
    ):
        warning = about("other_sender", reply.sender if user and is_valid_address(reply.sender) else "")
        answer_reply(address, user, owner, warning, "")
        return warning.code
    meant = part_of(without_known_signature(address, reply), game_number)
    outcome = execute_command(address, user, meant.command, meant.chat)
    if outcome.needs_answer:
        answer_reply(address, outcome.new_user or user, owner, outcome, reply.message_id, ending_of(reply))
    return outcome.code


def _owner(address: ReplyAddress) -> tuple[User | None, str]:
    """Return the reply address's user, and the address that answers go to. Its owner may have no account yet."""
    user = address.user
    if user is None:
        written_to = address.invitation.address if address.invitation else address.recipient
        if (user := find_owner(written_to)) is None:
            return None, written_to
    return user, user.email if user.email_verified else ""


def _is_from(sender: str, owner: str) -> bool:
    """Mail sent to ann+perudo@ may be answered from ann@."""
    return comparable_address(sender) in (comparable_address(owner), without_tag(owner))


def _handle_reply_of_extra_address(address: ReplyAddress, user: User, reply: Reply) -> str:
    """This address may not be the user's, so its reply can do nothing else, and the answer goes to the main one."""
    pending = user.extra_addresses.filter(key=comparable_address(address.recipient), confirmed=False)
    if reply.automatic or not (user.email_verified and not user.leaving and pending.exists()):
        return "ignored"
    # A signature that we do not recognise must not stand in the way, since this address gets no second question.
    command = (
        read_command(reply.text.partition("\n")[0]) if isinstance(reply.command, commands.Unclear) else reply.command
    )
    from_itself = _is_from(reply.sender, address.recipient)
    if from_itself and isinstance(command, commands.Accept):
        pending.update(confirmed=True)
        outcome = about("address_added", address.recipient)
    elif from_itself and isinstance(command, commands.Decline):
        pending.delete()
        outcome = about("address_declined", address.recipient)
    else:
        outcome = about("address_not_confirmed", address.recipient)
    answer_reply(address, user, user.email, outcome, "")
    return outcome.code
