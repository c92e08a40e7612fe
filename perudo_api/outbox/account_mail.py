"""How our mail is addressed when it goes through an ordinary mailbox, which may send only as itself.

A reply address is `NAME+play-SECRET@`. If the provider would not deliver that, replies go to `NAME@`, and the secret
travels in the Message-ID, which a reply repeats. A button starts a new mail, so it carries the secret in the subject.
"""

import re
from dataclasses import replace
from urllib.parse import quote
from uuid import UUID

from perudo_api.common.mailbox.servers import Account
from perudo_api.outbox.messages import Buttons, Email, Part

TAG = "play-[0-9a-z]{22}"
MESSAGE_ID = re.compile(rf"<(?:(?P<tag>{TAG})\.)?(?P<notification>[0-9a-f]{{32}})@[^<>\s]+>")
ID_COPY_HEADER = "X-Perudo-ID"  # A bounce quotes it, even if the provider has replaced the Message-ID.
SUBJECT_TAG = re.compile(rf"\[({TAG})\]")

_TAGGED_ADDRESS = re.compile(rf"\+({TAG})@")
_BUTTON = re.compile(rf"mailto:[^?]*\+({TAG})@[^?]*\?subject=")


def message_id(account: Account, notification_id: UUID, email: Email) -> str:
    """Mail servers log this id, and a forwarded mail repeats it, so it holds the secret only if nothing else can."""
    tagged = None if account.plus else _TAGGED_ADDRESS.search(email.reply_to)
    return f"<{f'{tagged[1]}.' if tagged else ''}{notification_id.hex}@{account.address.rpartition('@')[2]}>"


def without_plus_addresses(account: Account, email: Email) -> Email:
    def plain_button(found: re.Match[str]) -> str:
        return f"mailto:{account.address}?subject={quote(f'[{found[1]}] ')}"

    def plain(part: Part) -> Part:
        if not isinstance(part, Buttons):
            return part
        return replace(part, links=[(label, _BUTTON.sub(plain_button, url)) for label, url in part.links])

    return replace(email, parts=[plain(part) for part in email.parts], reply_to=email.reply_to and account.address)
