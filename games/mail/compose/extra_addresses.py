"""The email that asks an address whether it is a player's own."""

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext

from games.mail.compose import base
from games.mail.compose.position import reply_buttons
from games.mail.reply_addresses import new_reply_address
from perudo_api.common.text import comparable_address
from perudo_api.outbox.messages import Drop, Email, Part, block, subject_line
from perudo_api.outbox.models import Notification


def compose(notification: Notification) -> Email:
    user, address = notification.user, notification.address
    if not (user and user.extra_addresses.filter(key=comparable_address(address), confirmed=False).exists()):
        raise Drop("The address no longer waited to be confirmed.")
    with translation.override(user.language):
        heading = gettext("Is this address yours?")
        text = gettext(
            "The {site} player {name} wants to send moves from this address too. If that is you, reply “yes” from "
            "here. We will confirm it at your main address, where all your mail will still go."
        )
        subject, reply_to = (
            subject_line(heading),
            new_reply_address(None, user, shows_position=False, recipient=address),
        )
        parts: list[Part] = [
            block("heading", heading),
            block("text", text.format(site=settings.SITE_NAME, name=user.username)),
            reply_buttons(reply_to, subject, [(gettext("Yes"), "yes")]),
            block("note", gettext("If it is not you, do nothing.")),
        ]
        return base.email(subject, parts, reply_to=reply_to)
