"""The mails that carry a link. They go even in quiet hours and after a bounce, since their reader has just asked."""

from accounts.services.addresses import new_link
from perudo_api.common.words import Words
from perudo_api.outbox.messages import Buttons, Drop, Letter, Part, block
from perudo_api.outbox.models import Notification


def compose(notification: Notification) -> Letter:
    user, kind = notification.user, notification.kind
    if user is None or user.email_key != notification.address_key:
        raise Drop("Your address has changed.")
    say = Words("accounts", user.language)
    parts: list[Part] = [
        block("heading", say(f"{kind}.title")),
        block("text", say(f"{kind}.mail", name=user.username)),
        Buttons([(say(f"{kind}.button"), new_link(user, kind))]),
        block("note", say(f"{kind}.note")),
    ]
    return Letter(f"Perudo: {say(f'{kind}.title').lower()}", parts, user.language)
