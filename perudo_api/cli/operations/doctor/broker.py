"""Whether the broker answers, and whether workers consume its queues."""

import time
from typing import Any

from django.conf import settings

from perudo_api.celery import app
from perudo_api.cli.operations.doctor.findings import Finding, cause, failure, ok
from perudo_api.common import environment

QUEUE_WAIT_SECONDS = 5
_TIMEOUTS = {"socket_timeout": 3, "socket_connect_timeout": 3, "max_retries": 0}
_CONSEQUENCES = {"celery": "bots, queued moves and timeouts wait", "outbox": "no mail or push is sent"}


def check() -> tuple[Finding, list[Finding]]:
    """Return the finding for the broker, and one for each queue that no worker consumes."""
    try:
        with app.connection_for_write(settings.CELERY_BROKER_URL, transport_options=_TIMEOUTS) as connection:
            stuck = _stuck_queues(connection.default_channel.client)  # type: ignore[attr-defined]
    except Exception as error:  # kombu, redis and ssl each have their own exception classes.
        if environment.text("PERUDO_BROKER_URL"):
            fix = "Start Valkey or Redis, or correct PERUDO_BROKER_URL."
            return failure(f"It cannot be used: {cause(error)}.", fix), []
        fix = f"Start it with `perudo up`. If that is running, read {settings.DATA_DIR / 'broker/broker.log'}."
        return failure(f"The broker of {settings.DATA_DIR} does not answer.", fix), []
    return ok("It answers."), [
        failure(
            f"No worker takes tasks from the queue `{queue}`, so {_CONSEQUENCES[queue]}.",
            "Restart `perudo up` or `perudo worker`, and give it this same broker.",
        )
        for queue in stuck
    ]


def _stuck_queues(client: Any) -> list[str]:
    """Beat adds to each queue every few seconds. A queue has no worker if its oldest task does not change."""
    oldest = {queue: task for queue in _CONSEQUENCES if (task := client.lindex(queue, -1))}
    deadline = time.monotonic() + QUEUE_WAIT_SECONDS
    while oldest and time.monotonic() < deadline:
        time.sleep(0.1)
        oldest = {queue: task for queue, task in oldest.items() if client.lindex(queue, -1) == task}
    return list(oldest)
