"""Sending Celery tasks. The work itself is stored in a row, so a lost message only delays it until the next sweep."""

import logging
import threading
import time
from functools import partial
from typing import Any

from django.db import transaction
from kombu import Connection

from perudo_api.celery import app
from perudo_api.common.service_log import broker_log

_TIMEOUTS = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}
_BACKOFF_SECONDS = 5


class _Sender(threading.local):
    connection: Connection | None = None


_sender = _Sender()
_skip_until = 0.0


def send_task_on_commit(task: str, *args: str) -> None:
    """Send a task, by name, once the current transaction has committed."""
    transaction.on_commit(partial(send_task, task, args))


def send_task(task: str, args: tuple[str, ...], *, countdown: float | None = None, expires: float = 60) -> None:
    """Send a task at once, to be run in `countdown` seconds. It never raises."""
    global _skip_until
    if time.monotonic() < _skip_until:
        return
    try:
        if _sender.connection is None:
            _sender.connection = app.connection_for_write(transport_options=_TIMEOUTS)
        timing: dict[str, Any] = {"countdown": countdown, "expires": expires}
        app.send_task(task, args, connection=_sender.connection, retry=False, ignore_result=True, **timing)
    except Exception as error:  # No broker failure may turn a committed move into an error response.
        _sender.connection = None
        # Stop sending for a while, so that a hung broker does not add its one-second timeout to every move.
        _skip_until = time.monotonic() + _BACKOFF_SECONDS
        broker_log.failed(error, logging.WARNING)  # The sweep will do the work.
    else:
        broker_log.worked()
