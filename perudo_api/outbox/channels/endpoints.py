"""Sending an alert to a browser, an app or a program."""

from functools import cache

import orjson
from django.conf import settings

from perudo_api.common.times import stamp
from perudo_api.outbox.keys import guard, vapid_key
from perudo_api.outbox.messages import Alert
from perudo_api.outbox.models import Channel, Endpoint, Notification
from perudo_api.push import fcm, webhook, webpush
from perudo_api.push.errors import Refused

LIFE_SECONDS = 24 * 3600  # For which a push service keeps it for a phone that is off.


def send(notification: Notification, endpoint: Endpoint, alert: Alert) -> None:
    topic = notification.topic or notification.kind  # A newer alert on a topic replaces one that still waits.
    data = {"title": alert.title, "text": alert.text, **alert.data}
    body = orjson.dumps({"type": notification.kind, "timestamp": stamp(notification.created_at), "data": data})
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
