"""Wakes a web process's streams and long polls when a topic changes: by Postgres LISTEN, with polling as a fallback."""

import asyncio
from collections import defaultdict
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any

import psycopg
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq.abc import PGconn

from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.common.environment import host_list_options
from perudo_api.common.feeds import CHANNEL, changes_sent_by
from perudo_api.server.notifier import Notifier

CHECK_SECONDS = 2
_BATCH_SIZE = 500


class Waiter(asyncio.Event):
    topics: frozenset[str] = frozenset()


async def wait_for_signal(waiter: asyncio.Event, deadline: float) -> bool:
    """Return whether the waiter was woken before the deadline."""
    with suppress(TimeoutError):
        async with asyncio.timeout_at(deadline):
            await waiter.wait()
            waiter.clear()
            return True
    return False


class ChangeListener:
    def __init__(self, pool: Executor) -> None:
        self._pool = pool
        self._waiters: dict[str, set[Waiter]] = defaultdict(set)
        self._last_version: dict[str, str] = {}  # For each topic, the version at which its waiters were last woken.

    def subscribe(self, waiter: Waiter, topics: set[str]) -> None:
        """Set the waiter's topics. A new topic wakes it once, in case of a change since its last read."""
        for topic in waiter.topics - topics:
            self._waiters[topic].discard(waiter)
            if not self._waiters[topic]:
                del self._waiters[topic]
                self._last_version.pop(topic, None)
        for topic in topics - waiter.topics:
            self._waiters[topic].add(waiter)
            waiter.set()
        waiter.topics = frozenset(topics)

    async def run(self) -> None:
        await asyncio.gather(self._listen(), self._poll_versions())

    def wake_all(self) -> None:
        for topic in self._waiters:
            self._wake(topic, "")

    def _wake(self, topic: str, version: str) -> None:
        for waiter in self._waiters.get(topic, ()):
            self._last_version[topic] = version
            waiter.set()

    async def _listen(self) -> None:
        while True:
            try:
                async with await psycopg.AsyncConnection.connect(autocommit=True, **listen_parameters()) as listener:
                    await listener.execute(f"LISTEN {CHANNEL}")
                    self.wake_all()  # Any NOTIFY sent while we were disconnected is lost.
                    await self._read_notifications(listener.pgconn)
            except psycopg.Error:
                await asyncio.sleep(1)

    async def _read_notifications(self, pgconn: PGconn) -> None:
        """Use libpq directly: psycopg's `notifies` registers the socket again for every notification."""
        loop, socket, readable = asyncio.get_running_loop(), pgconn.socket, asyncio.Event()
        notifier = Notifier(pgconn)

        def send_change(topic: str, version: int) -> None:
            notifier.add(topic, version)
            if topic in self._waiters:  # This process's own streams need not wait for Postgres.
                loop.call_soon_threadsafe(self._wake, topic, str(version))

        loop.add_reader(socket, readable.set)
        try:
            with changes_sent_by(send_change):
                while True:
                    # uvloop stops watching a socket that is reset, although its error may follow unread data.
                    await wait_for_signal(readable, loop.time() + CHECK_SECONDS)
                    pgconn.consume_input()
                    while not pgconn.is_busy() and pgconn.get_result():  # The notifier's.
                        pass
                    while notification := pgconn.notifies():
                        if notification.be_pid != pgconn.backend_pid:
                            topic, _, version = notification.extra.decode().partition(" ")
                            self._wake(topic, version)
        finally:
            loop.remove_reader(socket)

    async def _poll_versions(self) -> None:
        """Poll for changes whose NOTIFY was lost, in batches that are small enough not to delay requests."""
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            topics = list(self._waiters)
            for start in range(0, len(topics), _BATCH_SIZE):
                versions = await loop.run_in_executor(self._pool, _versions, topics[start : start + _BATCH_SIZE])
                for topic, version in versions.items():
                    if self._last_version.get(topic) != version:
                        self._wake(topic, version)


def listen_parameters() -> dict[str, Any]:
    """LISTEN needs a dedicated session, which a pooler does not provide, so LISTEN_URL can override the database's."""
    defaults = connection.get_connection_params()
    parameters = {name: value for name, value in defaults.items() if name not in ("cursor_factory", "context")}
    given = conninfo_to_dict(settings.DATABASES["default"]["LISTEN_URL"])
    if "host" in given and "," in str(parameters.get("port")):  # Those are the ports of other hosts.
        del parameters["port"]
    return parameters | host_list_options(str(given.get("host", ""))) | given


def _versions(topics: list[str]) -> dict[str, str]:
    versions: dict[str, str] = {}
    with skip_if_database_is_down():
        for prefix, reader in settings.LIVE_VERSIONS.items():
            if keys := [topic.removeprefix(prefix) for topic in topics if topic.startswith(prefix)]:
                found = import_string(reader)(keys)
                versions |= {prefix + key: str(found.get(key, "gone")) for key in keys}
    return versions
