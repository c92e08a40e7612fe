"""Sends an alert to an endpoint: a browser (Web Push), a mobile app (Firebase) or a webhook.

`webpush` and `fcm` are imported on first use. They load cryptography and google-auth, about 10 MB that the games
worker does not need.
"""

# ruff: noqa: PLC0415

from functools import cache
from typing import TYPE_CHECKING

import orjson
from django.conf import settings

from perudo_api.common.json_types import format_time
from perudo_api.outbox.errors import Refused
from perudo_api.outbox.messages import Alert
from perudo_api.outbox.models import Channel, Endpoint, Notification, ServerKey
from perudo_api.outbox.push import webhook
from perudo_api.outbox.push.guard import Guard

if TYPE_CHECKING:
    from perudo_api.outbox.push import fcm

LIFE_SECONDS = 24 * 3600  # How long a push service keeps an alert for a device that is offline.


def vapid_key() -> str:
    """The private VAPID key, generated on first use. Browsers' subscriptions are bound to it, so it never changes."""
    from perudo_api.outbox.push import webpush

    return ServerKey.objects.get_or_create(name="vapid", defaults={"private": webpush.new_private_key()})[0].private


def guard() -> Guard:
    return Guard(frozenset(settings.WEBHOOK_PRIVATE_HOSTS))


def send(notification: Notification, endpoint: Endpoint, alert: Alert) -> None:
    topic = notification.topic or notification.kind  # A newer alert on a topic replaces an undelivered one.
    data = {"title": alert.title, "text": alert.text, **alert.data}
    body = orjson.dumps({"type": notification.kind, "timestamp": format_time(notification.created_at), "data": data})
    if endpoint.channel == Channel.WEBHOOK:
        webhook.send(guard(), url=endpoint.target, message_id=f"msg_{notification.pk.hex}", body=body, **endpoint.keys)
    elif endpoint.channel == Channel.WEBPUSH:
        from perudo_api.outbox.push import webpush

        webpush.send(
            guard(),
            endpoint=endpoint.target,
            private_key=vapid_key(),
            contact=f"mailto:{settings.CONTACT_ADDRESS}",
            body=body,
            ttl=LIFE_SECONDS,
            topic=topic,
            **endpoint.keys,
        )
    elif settings.FCM_CREDENTIALS:
        _fcm_sender(settings.FCM_CREDENTIALS, settings.FCM_URL).send(
            token=endpoint.target,
            title=alert.title,
            text=alert.text,
            data={"type": notification.kind} | {key: str(value) for key, value in alert.data.items()},
            ttl=LIFE_SECONDS,
            collapse_key=topic,
        )
    else:
        raise Refused("This server no longer sends through Firebase.")


@cache
def _fcm_sender(path: str, url: str) -> "fcm.Sender":
    from perudo_api.outbox.push import fcm

    return fcm.Sender(fcm.Credentials.read(path), url)
