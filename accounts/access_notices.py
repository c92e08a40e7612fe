"""Telling a user that a narrow token was made for their account, since someone else may have done it."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.links import send_mail
from accounts.models import Token
from accounts.notifications import inbox_items_for
from accounts.scopes import INCLUDE_READ
from perudo_api.outbox.enqueue import enqueue
from perudo_api.outbox.mailboxes import mailbox
from perudo_api.outbox.messages import Buttons, Drop, Email, Part, block, subject_line
from perudo_api.outbox.models import Notification

_ABILITIES = {
    "read": _("see your games with your dice"),
    "play": _("play as you"),
    "chat": _("read your chat and write in it"),
    "organise": _("run your clubs and tournaments"),
}


def tell_owner(token: Token) -> None:
    """It is mailed too, because a token that may play can mark the inbox as read."""
    user = token.user
    data: dict[str, Any] = {"name": token.device, "scopes": token.scopes, "app": token.app_id is not None}
    enqueue(inbox_items_for(user, "access", "", **data))
    if user.email_verified:
        send_mail(user=user, purpose="access", data=data)


def describe(data: Mapping[str, Any]) -> list[str]:
    if data["app"]:
        headline = gettext("The app “{name}” was given access to your account")
    else:
        headline = gettext("The token “{name}” was made for your account")
    scopes = {*data["scopes"], *(["read"] if INCLUDE_READ.intersection(data["scopes"]) else [])}
    abilities = "; ".join(str(ability) for scope, ability in _ABILITIES.items() if scope in scopes)
    return [
        headline.format(name=data["name"]),
        gettext("It can: {abilities}.").format(abilities=abilities),
        gettext("If this was not your doing, revoke it in your settings, and change your password."),
    ]


def compose_email(notification: Notification) -> Email:
    """It goes to the address that the account had then, and does not wait for quiet hours or the digest."""
    user = notification.user
    if user is None or mailbox(notification.address).bounced_at:
        raise Drop("Mail to your address has bounced.")
    with translation.override(user.language):
        title = gettext("New access to your account")
        headline, abilities, advice = describe(notification.data)
        parts: list[Part] = [
            block("heading", title),
            block("text", f"{headline} ({user.username}). {abilities}"),
            Buttons([(gettext("See who has access"), f"{settings.SITE_URL}/settings")]),
            block("note", advice),
        ]
    return Email(subject_line(title.lower()), parts, user.language)
