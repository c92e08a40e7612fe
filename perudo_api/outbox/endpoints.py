"""What the server needs in order to push.

MERGED: Sending an alert to a browser, an app or a program.
"""

from functools import cache

import orjson
from django.conf import settings

from perudo_api.common.json_types import format_time
from perudo_api.outbox.errors import Refused
from perudo_api.outbox.messages import Alert
from perudo_api.outbox.models import Channel, Endpoint, Notification, ServerKey
from perudo_api.outbox.push import fcm, webhook, webpush
from perudo_api.outbox.push.guard import Guard

LIFE_SECONDS = 24 * 3600  # For which a push service keeps it for a phone that is off.


def vapid_key() -> str:
    """Made on first use. Every browser's subscription is bound to it, so it never changes."""
    return ServerKey.objects.get_or_create(name="vapid", defaults={"private": webpush.new_private_key()})[0].private


def guard() -> Guard:
    return Guard(frozenset(settings.WEBHOOK_PRIVATE_HOSTS))


def send(notification: Notification, endpoint: Endpoint, alert: Alert) -> None:
    topic = notification.topic or notification.kind  # A newer alert on a topic replaces one that still waits.
    data = {"title": alert.title, "text": alert.text, **alert.data}
    body = orjson.dumps({"type": notification.kind, "timestamp": format_time(notification.created_at), "data": data})
    if endpoint.channel == Channel.WEBHOOK:
        webhook.send(guard(), url=endpoint.target, message_id=f"msg_{notification.pk.hex}", body=body, **endpoint.keys)
    elif endpoint.channel == Channel.WEBPUSH:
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
def _fcm_sender(path: str, url: str) -> fcm.Sender:
    return fcm.Sender(fcm.Credentials.read(path), url)
