"""A user's notification preferences, and the outbox rows that follow from them."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Least
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import User
from perudo_api.outbox.mailboxes import mailbox
from perudo_api.outbox.messages import Drop, NotBefore
from perudo_api.outbox.models import Channel, DeliveryStatus, Mailbox, Notification

# The kinds that a user can turn on or off, with their defaults.
KINDS = dict.fromkeys(["turn", "nudge", "timed_out", "out", "game_over", "invitation"], True) | {"bid": False}
# These kinds have no switch of their own, and follow another kind's.
_FOLLOWS = {"pause": "turn", "declined": "invitation", "cancelled": "game_over"}
CHANNEL_GROUPS = ("mail", "push", "webhook")
_GROUP_OF_CHANNEL = {"mail": "mail", "webpush": "push", "fcm": "push", "webhook": "webhook"}


def preferences(user: User) -> dict[str, dict[str, bool]]:
    return {
        kind: dict.fromkeys(CHANNEL_GROUPS, default) | user.preferences.get(kind, {}) for kind, default in KINDS.items()
    }


def wants(user: User, kind: str, channel: str) -> bool:
    kind = _FOLLOWS.get(kind, kind)
    return bool(user.preferences.get(kind, {}).get(_GROUP_OF_CHANNEL[channel], KINDS.get(kind, True)))


def notifications_for(user: User, kind: str, topic: str, *, by_mail: bool = True, **data: Any) -> list[Notification]:
    """Return a row, not yet stored, for each channel on which `user` wants this kind."""
    mails = by_mail and user.email_verified and not user.leaving
    channels: list[dict[str, Any]] = [{"channel": Channel.MAIL}] if mails else []
    if user.has_endpoints:
        channels += [{"channel": point.channel, "endpoint": point} for point in user.endpoints.filter(disabled="")]
    wanted = (option for option in channels if wants(user, kind, option["channel"]))
    return [Notification(user=user, kind=kind, topic=topic, data=data, **option) for option in wanted]


def check_recipient(notification: Notification, *, even_if_bounced: bool = False) -> User:
    """At sending time, check that the user still wants it, and set an email's address to their current one."""
    user = notification.user
    assert user is not None
    if not wants(user, notification.kind, notification.channel):
        raise Drop("You have turned this kind off.")
    if notification.channel == Channel.MAIL:
        if not user.email_verified:
            raise Drop("Your address is not verified.")
        notification.address = user.email
        if mailbox(user.email).bounced_at and not even_if_bounced:
            raise Drop("Mail to your address has bounced.")
    return user


def unsubscribe_link(address: str, language: str) -> tuple[str, str]:
    url = f"{settings.SITE_URL}/unsubscribe/{mailbox(address).unsubscribe_token}"
    with translation.override(language):
        return _("Stop these mails"), url


def change_preferences(*, user: User, changes: dict[str, dict[str, bool]]) -> User:
    with transaction.atomic():
        user = User.objects.lock(user)
        for kind, channels in changes.items():
            user.preferences[kind] = user.preferences.get(kind, {}) | channels
        user.save()
    return user


def set_subscribed(*, mailbox: Mailbox, subscribed: bool) -> None:
    """Turn off all optional mail, or restore the defaults."""
    if user := User.objects.owner_of(mailbox.key):
        changes = {kind: {"mail": subscribed and default} for kind, default in KINDS.items()}
        change_preferences(user=user, changes=changes)
    else:
        Mailbox.objects.filter(pk=mailbox.pk).update(wants_no_invitations=not subscribed)


def release_held(*, user: User) -> None:
    """After a change of quiet hours or of the digest, make due whatever was held for them, to check it again."""
    now, reasons = timezone.now(), (NotBefore.DETAIL, NotBefore.FOR_DIGEST)
    held = user.notifications.filter(fate=DeliveryStatus.PENDING, detail__in=reasons, due_at__gt=now)
    held.update(ready_at=Least("ready_at", Value(now)), due_at=now)
