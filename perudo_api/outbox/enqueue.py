"""Adds notifications to the outbox, in the transaction that caused them."""

from collections.abc import Sequence

from perudo_api.common.database.writing import store
from perudo_api.common.tasks import send_task_on_commit
from perudo_api.outbox.models import Channel, Notification

# A lane is a group of channels with its own share of the worker threads, so that slow webhooks cannot delay email.
LANES = {"mail": [Channel.MAIL], "push": [Channel.WEBPUSH, Channel.FCM], "webhook": [Channel.WEBHOOK]}


def enqueue(notifications: Sequence[Notification]) -> None:
    if not notifications:
        return
    store(new=notifications)
    for lane, channels in LANES.items():
        if any(notification.channel in channels for notification in notifications):
            send_task_on_commit("outbox.deliver", lane)
