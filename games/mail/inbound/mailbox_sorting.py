"""Telling the site's mail from the owner's, in a mailbox that they share.

A mailbox keeps no envelope, so this finds the addresses to which the SMTP listener would have got the same mail.
"""

import re
from collections.abc import Callable
from uuid import UUID

from django.conf import settings

from games.mail.parse import mime
from games.mail.parse.bounces import NULL_RETURN_PATH, is_server_notice
from games.mail.parse.subjects import subject_of
from games.mail.reply_addresses import find_reply_address, key_of
from perudo_api.common.mailbox.servers import Account, plus_address
from perudo_api.outbox.account_mail import ID_COPY_HEADER, MESSAGE_ID, SUBJECT_TAG
from perudo_api.outbox.email import bounce_address, bounced_notification, is_test_address
from perudo_api.outbox.models import Notification

PUBLIC_TAG = "play"

_ASK_FOR_A_REPLY = ("turn", "nudge", "invitation", "group_invitation", "site_invitation", "answer")
_FORWARD = re.compile(r"\s*(?:fwd?|wg|tr|пересл\w*)\s*:", re.IGNORECASE)
_MAIL_SERVER = re.compile(r"(?:mailer-daemon|postmaster)\b", re.IGNORECASE)
_RETURNED_ID = re.compile(
    rf"^(?:> ?)?(?:message-id|{ID_COPY_HEADER}):\s{{0,20}}(<[!-~]{{1,253}}>)".encode(), re.IGNORECASE | re.MULTILINE
)
_END_OF_HEADER = re.compile(rb"\n(?:> ?)?\n|\Z")


def our_recipients(account: Account, head: mime.Part, read_all: Callable[[], bytes], *, junk: bool) -> list[str]:
    """Return none for the owner's mail. Only for a bounce is anything but the header read."""
    # References is not used: it passes on to everyone who joins a conversation.
    answered = None if _FORWARD.match(subject_of(head)) else MESSAGE_ID.search(head.header("in-reply-to"))
    if _is_from_a_server(head) and (bounced := _return_address(answered or _returned_id(read_all()))):
        return [bounced]
    if test := _test_address(head):
        return [test]
    recipients = [address.lower() for address in mime.recipients(head)]
    tags = [*SUBJECT_TAG.findall(subject_of(head)), *filter(None, [answered and answered["tag"]])]
    tagged = [plus_address(account.address, tag) for tag in tags[:1]]
    for candidates in (recipients, tagged):
        if known := [address for address in candidates if find_reply_address(address)]:
            return list({key_of(address): address for address in known}.values())
    # The rest proves nothing about its sender, so it is only ever asked about, and not at all if it may be spam.
    public = any(_is_public(account, address) for address in [*recipients, *tagged])
    return [settings.CONTACT_ADDRESS] if not junk and (public or _asked_for_a_reply(answered)) else []


def _is_from_a_server(head: mime.Part) -> bool:
    null_path = any(map(NULL_RETURN_PATH.match, head.fields.get("return-path", ())))
    from_server = bool(_MAIL_SERVER.match(mime.sender(head))) and not head.header("subject").lower().startswith("re:")
    return null_path or from_server or head.type == "multipart/report" or is_server_notice(head, settings.SITE_NAME)


def _returned_id(raw: bytes) -> re.Match[str] | None:
    """Only the first quoted header counts. A later one is of a mail that the owner had attached to their own."""
    body = raw.replace(b"\r\n", b"\n").partition(b"\n\n")[2]
    if not ((first := _RETURNED_ID.search(body)) and (end := _END_OF_HEADER.search(body, first.end()))):
        return None
    ids = (MESSAGE_ID.match(found[1].decode()) for found in _RETURNED_ID.finditer(body, first.start(), end.start()))
    return next(filter(None, ids), None)


def _return_address(message_id: re.Match[str] | None) -> str:
    address = bounce_address(UUID(message_id["notification"])) if message_id else ""
    return address if bounced_notification(address) else ""


def _test_address(head: mime.Part) -> str:
    own_id = MESSAGE_ID.match(mime.message_id(head))
    return address if own_id and is_test_address(address := bounce_address(UUID(own_id["notification"]))) else ""


def _is_public(account: Account, address: str) -> bool:
    """A reply address that we no longer know, as after a restore, counts too, so that its sender gets an answer."""
    name, _, domain = account.address.partition("@")
    forgotten = bool(key_of(address)) and address.startswith(f"{name}+") and address.endswith(f"@{domain}")
    return forgotten or address == plus_address(account.address, PUBLIC_TAG)


def _asked_for_a_reply(answered: re.Match[str] | None) -> bool:
    """Some mail programs reply to From. A reply to any other mail of ours, such as a notice, is for the owner."""
    asking = Notification.objects.filter(kind__in=_ASK_FOR_A_REPLY)
    return bool(answered and asking.filter(pk=UUID(answered["notification"])).exists())
