"""Emails about the account itself. They are urgent, so they are sent even in quiet hours and after a bounce."""

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from accounts.links import LINK_LIFE, new_link, undo_link
from accounts.models import User
from perudo_api.outbox.messages import Buttons, Drop, Email, Part, block
from perudo_api.outbox.models import Notification

# The title, text, button label and footnote of each kind.
_SENTENCES = {
    "verify": (
        _("Confirm your address"),
        _(
            "The Perudo account {name} has given this address. "
            "Confirm it to be told when it is your turn, and to play by replying."
        ),
        _("Confirm my address"),
        _(
            "The link works for a week. "
            "If this account is not yours, do nothing, and you will get no mail about its games."
        ),
    ),
    "reset": (
        _("Set a new password"),
        _("Someone has asked to set a new password for your Perudo account, {name}."),
        _("Choose a password"),
        _("The link works once, for two hours. If it was not you, do nothing, and nothing will change."),
    ),
    "signin": (
        _("Sign in"),
        _(
            "Someone has asked to sign in to your Perudo account, {name}. "
            "If it was you, open this link, or copy it into the app that asked."
        ),
        _("Your sign-in link"),
        _("The link works once, for half an hour. Give it to nobody else. If it was not you, do nothing."),
    ),
    "delete": (
        _("Delete your account"),
        _("Someone has asked to delete your Perudo account, {name}."),
        _("Go on to delete it"),
        _("The link works for two hours. If it was not you, do nothing, and nothing will change."),
    ),
    "moved": (
        _("Your address was changed"),
        _(
            "The Perudo account {name} no longer uses this address. If that was not your doing, take the account back: "
            "this address returns, you choose a new password, and every device is signed out."
        ),
        _("Take my account back"),
        _("The link works once, for a week. If you made the change yourself, do nothing."),
    ),
}


def compose(notification: Notification) -> Email:
    user, kind = notification.user, notification.kind
    if user is None or (kind in LINK_LIFE and user.email_key != notification.address_key):
        raise Drop("Your address has changed.")
    if notification.data.get("undone"):
        raise Drop("The change was undone.")
    with translation.override(user.language):
        title, text, button, note = (sentence.format(name=user.username) for sentence in _SENTENCES[kind])
    parts: list[Part] = [
        block("heading", title),
        block("text", text),
        Buttons([(button, _link(user, notification))]),
        block("note", note),
    ]
    return Email(f"Perudo: {title.lower()}", parts, user.language)


def _link(user: User, notification: Notification) -> str:
    if notification.kind in LINK_LIFE:
        return new_link(user, notification.kind)
    return undo_link(user, address_key=notification.address_key, moved_at=notification.created_at)
