"""Who wants to hear what, and by which way.

MERGED: Choosing what to be told.
"""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from perudo_api.common.languages import Words
from perudo_api.outbox.mailboxes import mailbox
from perudo_api.outbox.messages import Drop
from perudo_api.outbox.models import Channel, DeliveryStatus, Mailbox, Notification

# The kinds that a user can choose, and whether each is on at first.
KINDS = {
    "turn": True,
    "nudge": True,
    "timed_out": True,
    "out": True,
    "game_over": True,
    "invitation": True,
    "bid": False,
}
CHANNEL_GROUPS = ("mail", "push", "webhook")
_WAY_OF = {"mail": "mail", "webpush": "push", "fcm": "push", "webhook": "webhook"}


def preferences(user: User) -> dict[str, dict[str, bool]]:
    return {
        kind: dict.fromkeys(CHANNEL_GROUPS, usual) | user.preferences.get(kind, {}) for kind, usual in KINDS.items()
    }


def wants(user: User, kind: str, channel: str) -> bool:
    return bool(user.preferences.get(kind, {}).get(_WAY_OF[channel], KINDS.get(kind, True)))


def notifications_for(user: User, kind: str, topic: str, *, by_mail: bool = True, **data: Any) -> list[Notification]:
    """Return a row, not yet stored, for each way in which `user` wants to hear this."""
    ways: list[dict[str, Any]] = (
        [{"channel": Channel.MAIL}] if by_mail and user.email_verified and not user.leaving else []
    )
    if user.has_endpoints:
        ways += [{"channel": point.channel, "endpoint": point} for point in user.endpoints.filter(disabled="")]
    wanted = (way for way in ways if wants(user, kind, way["channel"]))
    return [Notification(user=user, kind=kind, topic=topic, data=data, **way) for way in wanted]


def check_recipient(notification: Notification) -> User:
    """Check again, at the moment of sending, and address a mail to where its user is now."""
    user = notification.user
    assert user is not None
    if not wants(user, notification.kind, notification.channel):
        raise Drop("You have turned this kind off.")
    if notification.channel == Channel.MAIL:
        if not user.email_verified:
            raise Drop("Your address is not verified.")
        notification.address = user.email
        if mailbox(user.email).bounced_at:
            raise Drop("Mail to your address has bounced.")
    return user


def unsubscribe_link(address: str, language: str) -> tuple[str, str]:
    url = f"{settings.SITE_URL}/unsubscribe/{mailbox(address).unsubscribe_token}"
    return Words("accounts", language)("unsubscribe.link"), url


def change_preferences(*, user: User, changes: dict[str, dict[str, bool]]) -> User:
    with transaction.atomic():
        user = User.objects.lock(user)
        for kind, ways in changes.items():
            user.preferences[kind] = user.preferences.get(kind, {}) | ways
        user.save()
    return user


def set_subscribed(*, mailbox: Mailbox, subscribed: bool) -> None:
    """Turn all mail that can be chosen off, or back to how it is at first."""
    if user := User.objects.owner_of(mailbox.key):
        change_preferences(user=user, changes={kind: {"mail": subscribed and usual} for kind, usual in KINDS.items()})
    else:
        Mailbox.objects.filter(pk=mailbox.pk).update(wants_no_invitations=not subscribed)


def release_held(*, user: User) -> None:
    """Look again at what was waiting for the end of quiet hours, since those have changed."""
    now = timezone.now()
    user.notifications.filter(fate=DeliveryStatus.PENDING, ready_at__gt=now).update(ready_at=now, due_at=now)
