"""Waking the waiters of one web process, when any process has changed what they follow."""

import asyncio
import logging
from collections import defaultdict
from concurrent.futures import Executor

import psycopg
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from perudo_api.common.feeds import CHANNEL
from perudo_api.common.outage import unless_the_database_is_down

logger = logging.getLogger(__name__)

CHECK_SECONDS = 2


class Waiter(asyncio.Event):
    topics: frozenset[str] = frozenset()


class Hub:
    def __init__(self, pool: Executor) -> None:
        self._pool = pool
        self._waiters: dict[str, set[Waiter]] = defaultdict(set)

    def follow(self, waiter: Waiter, topics: set[str]) -> None:
        """A new topic wakes its waiter once, for whatever happened between its last look and now."""
        for topic in waiter.topics - topics:
            self._waiters[topic].discard(waiter)
            if not self._waiters[topic]:
                del self._waiters[topic]
        for topic in topics - waiter.topics:
            self._waiters[topic].add(waiter)
            waiter.set()
        waiter.topics = frozenset(topics)

    async def run(self) -> None:
        await asyncio.gather(self._listen(), self._check())

    def _wake(self, *topics: str) -> None:
        for topic in topics:
            for waiter in self._waiters.get(topic, ()):
                waiter.set()

    async def _listen(self) -> None:
        parameters = connection.get_connection_params()
        parameters = {name: value for name, value in parameters.items() if name not in ("cursor_factory", "context")}
        while True:
            try:
                async with await psycopg.AsyncConnection.connect(autocommit=True, **parameters) as listener:
                    await listener.execute(f"LISTEN {CHANNEL}")
                    self._wake(*self._waiters)  # What was said while nobody listened is gone.
                    async for heard in listener.notifies():
                        self._wake(heard.payload)
            except psycopg.Error:
                await asyncio.sleep(1)

    async def _check(self) -> None:
        """Find what no signal told of, with one query for each kind of topic, however many wait."""
        seen: dict[str, object] = {}
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            versions = await asyncio.get_running_loop().run_in_executor(self._pool, _versions, list(self._waiters))
            self._wake(*(topic for topic, version in versions.items() if seen.get(topic) != version))
            seen = versions


def _versions(topics: list[str]) -> dict[str, object]:
    versions: dict[str, object] = {}
    with unless_the_database_is_down():
        for prefix, reader in settings.LIVE_VERSIONS.items():
            if keys := [topic.removeprefix(prefix) for topic in topics if topic.startswith(prefix)]:
                found = import_string(reader)(keys)
                versions |= {prefix + key: found.get(key, "gone") for key in keys}
    return versions
