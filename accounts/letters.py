"""Mails about the account itself. They are urgent, so they go even in quiet hours and after a bounce."""

from accounts.services.addresses import LINK_LIFE, new_link
from perudo_api.common.words import Words
from perudo_api.outbox.messages import Buttons, Drop, Letter, Part, block
from perudo_api.outbox.models import Notification


def compose(notification: Notification) -> Letter:
    user, kind = notification.user, notification.kind
    if user is None or (kind in LINK_LIFE and user.email_key != notification.address_key):
        raise Drop("Your address has changed.")
    say = Words("accounts", user.language)
    parts: list[Part] = [
        block("heading", say(f"{kind}.title")),
        block("text", say(f"{kind}.mail", name=user.username)),
        *([Buttons([(say(f"{kind}.button"), new_link(user, kind))])] if kind in LINK_LIFE else []),
        block("note", say(f"{kind}.note")),
    ]
    return Letter(f"Perudo: {say(f'{kind}.title').lower()}", parts, user.language)
