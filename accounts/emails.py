"""Mails about the account itself. They are urgent, so they go even in quiet hours and after a bounce."""

from accounts.links import LINK_LIFE, new_link, undo_link
from accounts.models import User
from perudo_api.common.languages import Words
from perudo_api.outbox.messages import Buttons, Drop, Email, Part, block
from perudo_api.outbox.models import Notification


def compose(notification: Notification) -> Email:
    user, kind = notification.user, notification.kind
    if user is None or (kind in LINK_LIFE and user.email_key != notification.address_key):
        raise Drop("Your address has changed.")
    if notification.data.get("undone"):
        raise Drop("The change was undone.")
    say = Words("accounts", user.language)
    parts: list[Part] = [
        block("heading", say(f"{kind}.title")),
        block("text", say(f"{kind}.mail", name=user.username)),
        Buttons([(say(f"{kind}.button"), _link(user, notification))]),
        block("note", say(f"{kind}.note")),
    ]
    return Email(f"Perudo: {say(f'{kind}.title').lower()}", parts, user.language)


def _link(user: User, notification: Notification) -> str:
    if notification.kind in LINK_LIFE:
        return new_link(user, notification.kind)
    return undo_link(user, address_key=notification.address_key, moved_at=notification.created_at)
