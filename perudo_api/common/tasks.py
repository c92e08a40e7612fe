"""Waking a Celery worker. The work itself is a row, so a message that is lost only makes it wait for the sweep."""

import logging
import threading
import time
from functools import partial

from django.db import transaction
from kombu import Connection

from perudo_api.celery import app

logger = logging.getLogger(__name__)

_TIMEOUTS = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}
_REST_SECONDS = 5


class _Sender(threading.local):
    connection: Connection | None = None


_sender = _Sender()
_resting_until = 0.0


def send_task_on_commit(task: str, *args: str) -> None:
    """Send a task, by name, once the current transaction has committed."""
    transaction.on_commit(partial(_send, task, args))


def _send(task: str, args: tuple[str, ...]) -> None:
    global _resting_until
    if time.monotonic() < _resting_until:
        return
    try:
        if _sender.connection is None:
            _sender.connection = app.connection_for_write(transport_options=_TIMEOUTS)
        app.send_task(task, args, connection=_sender.connection, retry=False, ignore_result=True, expires=60)
    except Exception as error:  # Whatever it is, it must not turn a committed move into an error.
        _sender.connection = None
        _resting_until = time.monotonic() + _REST_SECONDS  # A broker that hangs costs one move a second, not all.
        logger.warning("The broker did not take %s, which waits for the sweep: %s", task, error)
