"""Waking the waiters of one web process, when any process has changed what they follow."""

import asyncio
from collections import defaultdict
from concurrent.futures import Executor
from typing import Any

import psycopg
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq.abc import PGconn

from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.common.feeds import CHANNEL

CHECK_SECONDS = 2
_AT_A_TIME = 500


class Waiter(asyncio.Event):
    topics: frozenset[str] = frozenset()


class ChangeListener:
    def __init__(self, pool: Executor) -> None:
        self._pool = pool
        self._waiters: dict[str, set[Waiter]] = defaultdict(set)
        self._told: dict[str, str] = {}  # For each topic, the version at which its waiters were last woken.

    def follow(self, waiter: Waiter, topics: set[str]) -> None:
        """A new topic wakes its waiter once, for whatever happened between its last look and now."""
        for topic in waiter.topics - topics:
            self._waiters[topic].discard(waiter)
            if not self._waiters[topic]:
                del self._waiters[topic]
                self._told.pop(topic, None)
        for topic in topics - waiter.topics:
            self._waiters[topic].add(waiter)
            waiter.set()
        waiter.topics = frozenset(topics)

    async def run(self) -> None:
        await asyncio.gather(self._listen(), self._check())

    def wake_all(self) -> None:
        for topic in self._waiters:
            self._wake(topic, "")

    def _wake(self, topic: str, version: str) -> None:
        for waiter in self._waiters.get(topic, ()):
            self._told[topic] = version
            waiter.set()

    async def _listen(self) -> None:
        while True:
            try:
                async with await psycopg.AsyncConnection.connect(autocommit=True, **listen_parameters()) as listener:
                    await listener.execute(f"LISTEN {CHANNEL}")
                    self.wake_all()  # What was said while nobody listened is gone.
                    await self._hear(listener.pgconn)
            except psycopg.Error:
                await asyncio.sleep(1)

    async def _hear(self, wire: PGconn) -> None:
        """psycopg's `notifies` would watch the socket anew, with a timer, for every signal."""
        loop, socket, readable = asyncio.get_running_loop(), wire.socket, asyncio.Event()
        loop.add_reader(socket, readable.set)
        try:
            while await readable.wait():
                readable.clear()
                wire.consume_input()
                while heard := wire.notifies():
                    topic, _, version = heard.extra.decode().partition(" ")
                    self._wake(topic, version)
        finally:
            loop.remove_reader(socket)

    async def _check(self) -> None:
        """Find what no signal told of. It asks about many topics at once, in parts that hold nobody up."""
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            topics = list(self._waiters)
            for start in range(0, len(topics), _AT_A_TIME):
                versions = await loop.run_in_executor(self._pool, _versions, topics[start : start + _AT_A_TIME])
                for topic, version in versions.items():
                    if self._told.get(topic) != version:
                        self._wake(topic, version)


def listen_parameters() -> dict[str, Any]:
    """LISTEN needs a session of its own, which a pooler does not give."""
    usual = connection.get_connection_params()
    parameters = {name: value for name, value in usual.items() if name not in ("cursor_factory", "context")}
    return parameters | conninfo_to_dict(settings.DATABASES["default"]["LISTEN_URL"])


def _versions(topics: list[str]) -> dict[str, str]:
    versions: dict[str, str] = {}
    with skip_if_database_is_down():
        for prefix, reader in settings.LIVE_VERSIONS.items():
            if keys := [topic.removeprefix(prefix) for topic in topics if topic.startswith(prefix)]:
                found = import_string(reader)(keys)
                versions |= {prefix + key: str(found.get(key, "gone")) for key in keys}
    return versions
