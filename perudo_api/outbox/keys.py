"""What the server needs in order to push."""

from django.conf import settings

from perudo_api.outbox.models import ServerKey
from perudo_api.push import webpush
from perudo_api.push.guard import Guard


def vapid_key() -> str:
    """Made on first use. Every browser's subscription is bound to it, so it never changes."""
    return ServerKey.objects.get_or_create(name="vapid", defaults={"private": webpush.new_private_key()})[0].private


def guard() -> Guard:
    return Guard(frozenset(settings.WEBHOOK_PRIVATE_HOSTS))
