"""A user's notification preferences, and the outbox rows and inbox items that follow from them."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Least
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import User
from perudo_api.common.database.reading import new_row
from perudo_api.outbox.enqueue import News, enqueue
from perudo_api.outbox.mailboxes import mailbox
from perudo_api.outbox.messages import Drop, NotBefore
from perudo_api.outbox.models import Channel, DeliveryStatus, InboxItem, Mailbox, Notification

SITE_KIND = "site"  # A notice to all. Its topic is the notice's id.
# The kinds that a user can turn on or off, with their defaults.
KINDS = {
    **dict.fromkeys(["turn", "nudge", "timed_out", "out", "game_over", "invitation", "tournament", "club"], True),
    SITE_KIND: True,
    **dict.fromkeys(["bid", "started", "chat"], False),
}
# Until the user chooses, these are pushed if turns are.
_PUSHED_LIKE_TURNS = ("started", "chat")
# Until the user chooses, these follow an older kind, so that someone who had turned all mail off still gets none.
_DEFAULTS_TO = {"tournament": "game_over", "club": "invitation", SITE_KIND: "invitation"}
# These kinds have no switch of their own, and follow another kind's.
_FOLLOWS = {
    **dict.fromkeys(["pause", "ending"], "turn"),
    **dict.fromkeys(["declined", "table_full", "new_host", "group_invitation"], "invitation"),
    **dict.fromkeys(["cancelled", "removed"], "game_over"),
}
GROUP_KINDS = ("group_invitation", "tournament", "club")  # Their topic is the id of a tournament or a club.
# A turn, a bid and a nudge are left out: they would soon be out of date, and the list of games shows whose turn it is.
INBOX_KINDS = (
    *("invitation", "rematch", "declined", "table_full", "removed", "cancelled", "started", "chat", "pause"),
    *("timed_out", "out", "game_over", "restored", "notice", "mail_stopped", "ending", "new_host", "access"),
    *GROUP_KINDS,
    SITE_KIND,
)
CHANNEL_GROUPS = ("mail", "push", "webhook")
_GROUP_OF_CHANNEL = {"mail": "mail", "webpush": "push", "fcm": "push", "webhook": "webhook"}


def _groups_of(kind: str) -> tuple[str, ...]:
    return (*CHANNEL_GROUPS, "inbox") if kind in INBOX_KINDS else CHANNEL_GROUPS


def preferences(user: User) -> dict[str, dict[str, bool]]:
    return {kind: {group: _is_on(user, kind, group) for group in _groups_of(kind)} for kind in KINDS}


def wants(user: User, kind: str, channel: str) -> bool:
    return _is_on(user, kind, _GROUP_OF_CHANNEL[channel])


def _is_on(user: User, kind: str, group: str) -> bool:
    kind = _FOLLOWS.get(kind, kind)
    if (chosen := user.preferences.get(kind, {}).get(group)) is not None:
        return bool(chosen)
    if group == "push" and kind in _PUSHED_LIKE_TURNS:
        return _is_on(user, "turn", group)
    if kind in _DEFAULTS_TO:
        return _is_on(user, _DEFAULTS_TO[kind], group)
    return group == "inbox" or KINDS.get(kind, True)


def notifications_for(
    user: User, kind: str, topic: str, *, by_mail: bool = True, sender: User | None = None, **data: Any
) -> list[News]:
    """Return a row, not yet stored, for each channel on which `user` wants this kind, and for their inbox."""
    mails = by_mail and user.email_verified and not user.leaving
    channels: list[dict[str, Any]] = [{"channel": Channel.MAIL}] if mails else []
    if user.has_endpoints:
        channels += [{"channel": point.channel, "endpoint": point} for point in user.endpoints.filter(disabled="")]
    wanted = (option for option in channels if wants(user, kind, option["channel"]))
    rows = [new_row(Notification, user=user, kind=kind, topic=topic, data=data, **option) for option in wanted]
    return [*rows, *inbox_items_for(user, kind, topic, sender=sender, **data)]


def notify_users(users: Iterable[User | None], kind: str, topic: str, **data: Any) -> None:
    """Store a notification for each user, once. One who is banned or suspended gets it only in their inbox."""
    now, rows = timezone.now(), []
    for user in dict.fromkeys(filter(None, users)):
        rows += (inbox_items_for if user.is_banned_or_suspended(now) else notifications_for)(user, kind, topic, **data)
    enqueue(rows)


def inbox_items_for(user: User, kind: str, topic: str, *, sender: User | None = None, **data: Any) -> list[News]:
    """A found match cannot be turned off, because clients take the player to the table when it comes."""
    if kind not in INBOX_KINDS or user.leaving or not (data.get("matched") or _is_on(user, kind, "inbox")):
        return []
    kind = "rematch" if data.get("rematch") else kind  # To webhooks it stays an `invitation`, as programs expect.
    game = (kind not in GROUP_KINDS and kind != SITE_KIND and topic) or data.get("game")
    warning = data.get("warning", False)
    return [InboxItem(user=user, kind=kind, game=game, data=data, sender=sender, must_acknowledge=warning)]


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
        notification.mailbox = mailbox(user.email)
        if notification.mailbox.bounced_at and not even_if_bounced:
            raise Drop("Mail to your address has bounced.")
    return user


def unsubscribe_link(
    address: str, language: str, *, known: Mailbox | None = None, only_notices: bool = False
) -> tuple[str, str]:
    url = f"{settings.SITE_URL}/unsubscribe/{(known or mailbox(address)).unsubscribe_token}" + "/notices" * only_notices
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
