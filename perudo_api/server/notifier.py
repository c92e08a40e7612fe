"""Telling other web processes of this one's changes, with one NOTIFY statement for all that come close together."""

import asyncio
import threading
from contextlib import suppress

import orjson
import psycopg
from psycopg.pq import TransactionStatus
from psycopg.pq.abc import PGconn

from perudo_api.common.feeds import CHANNEL

PAUSE_SECONDS = 0.02
_NOTIFY = b"SELECT pg_notify($1, key || ' ' || value) FROM json_each_text($2)"


class Notifier:
    """It sends the first change at once, and then pauses. The other processes poll for any that it fails to send."""

    def __init__(self, pgconn: PGconn) -> None:
        """Call it in the event loop, which must also read the connection's results."""
        self._pgconn, self._loop = pgconn, asyncio.get_running_loop()
        self._versions: dict[str, int] = {}
        self._lock, self._sending = threading.Lock(), False

    def add(self, topic: str, version: int) -> None:
        """Any thread may call this."""
        with self._lock:
            self._versions[topic] = max(version, self._versions.get(topic, 0))
            start, self._sending = not self._sending, True
        if start:
            self._loop.call_soon_threadsafe(self._send)

    def _send(self) -> None:
        with suppress(psycopg.Error):  # The listener finds the connection broken too, and makes a new Notifier.
            if self._pgconn.flush() == 0 and self._pgconn.transaction_status == TransactionStatus.IDLE:
                with self._lock:
                    versions, self._versions = self._versions, {}
                    self._sending = bool(versions)
                if not versions:
                    return
                self._pgconn.send_query_params(_NOTIFY, [CHANNEL.encode(), orjson.dumps(versions)])
            self._loop.call_later(PAUSE_SECONDS, self._send)
