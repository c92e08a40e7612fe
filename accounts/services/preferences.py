"""Choosing what to be told."""

from django.db import transaction
from django.utils import timezone

from accounts.audience import KINDS
from accounts.models import User
from perudo_api.outbox.models import Fate, Mailbox


def choose(*, user: User, changes: dict[str, dict[str, bool]]) -> User:
    with transaction.atomic():
        user = User.objects.lock(user)
        for kind, ways in changes.items():
            user.preferences[kind] = user.preferences.get(kind, {}) | ways
        user.save()
    return user


def set_subscribed(*, mailbox: Mailbox, subscribed: bool) -> None:
    """Turn all mail that can be chosen off, or back to how it is at first."""
    if user := User.objects.owner_of(mailbox.key):
        choose(user=user, changes={kind: {"mail": subscribed and usual} for kind, usual in KINDS.items()})
    else:
        Mailbox.objects.filter(pk=mailbox.pk).update(wants_no_invitations=not subscribed)


def release_held(*, user: User) -> None:
    """Look again at what was waiting for the end of quiet hours, since those have changed."""
    now = timezone.now()
    user.notifications.filter(fate=Fate.PENDING, ready_at__gt=now).update(ready_at=now, due_at=now)
