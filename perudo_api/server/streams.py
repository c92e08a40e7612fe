"""The open server-sent event streams and long polls of one web process."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Executor
from contextlib import asynccontextmanager, suppress
from typing import Any

from django.conf import settings

from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.feeds import Feed, Follow, end_frame
from perudo_api.common.problems import Problem, rate_limited
from perudo_api.server import listener
from perudo_api.server.listener import ChangeListener, Waiter
from perudo_api.server.sockets import max_connections

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

KEEP_ALIVE_SECONDS = 15
MAX_OPEN = 20_000  # In one web process.
MAX_OPEN_PER_OWNER = 50  # Per user, or per network for anonymous clients.
_SEND_TIMEOUT_SECONDS = 30
_OTHER_CONNECTIONS = 1000


def max_open() -> int:
    """Under a low limit on open files, streams leave some connections for moves and for the probe."""
    connections = max_connections()
    return min(MAX_OPEN, max(connections - _OTHER_CONNECTIONS, connections // 2))


class OpenStreams:
    def __init__(self, pool: Executor) -> None:
        self.listener = ChangeListener(pool)
        self._pool = pool
        self._open: Counter[str] = Counter()
        self._total, self._most = 0, max_open()
        self._closed = False

    def close(self) -> None:
        """End every stream and long poll, with no `end` frame: its client resumes, here or on another machine."""
        self._closed = True
        self.listener.wake_all()

    def is_open(self, gone: asyncio.Future[Any]) -> bool:
        return not (self._closed or gone.done())

    @asynccontextmanager
    async def waiter(self, follow: Follow, receive: Receive) -> AsyncIterator[tuple[Waiter, asyncio.Future[Any]]]:
        """Yield an event that is set on each change or disconnect, and a future that is done after a disconnect."""
        if self._total >= self._most or (settings.RATE_LIMITS and self._open[follow.owner] >= MAX_OPEN_PER_OWNER):
            detail = ErrorText(
                "too_many_streams", "Too many streams and long polls are open. /me/stream covers all your games."
            )
            raise rate_limited(detail, 10)
        waiter, gone = Waiter(), asyncio.ensure_future(_disconnection(receive))
        gone.add_done_callback(lambda _: waiter.set())
        self.listener.subscribe(waiter, follow.topics)
        self._open[follow.owner] += 1
        self._total += 1
        try:
            yield waiter, gone
        finally:
            gone.cancel()
            self.listener.subscribe(waiter, set())
            self._total -= 1
            self._open[follow.owner] -= 1
            if not self._open[follow.owner]:
                del self._open[follow.owner]

    async def stream(self, feed: Feed, waiter: Waiter, gone: asyncio.Future[Any], send: Send) -> None:
        loop, keep_open = asyncio.get_running_loop(), True
        sent_at = loop.time()
        while keep_open:
            signalled = await listener.wait_for_signal(waiter, sent_at + KEEP_ALIVE_SECONDS)
            if not self.is_open(gone):
                if not gone.done():
                    await send({"type": "http.response.body", "body": b""})
                return
            frames, keep_open = await loop.run_in_executor(self._pool, _poll, feed) if signalled else (b":\n\n", True)
            self.listener.subscribe(waiter, feed.topics)
            if feed.more:
                waiter.set()
            if frames or not keep_open:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_SEND_TIMEOUT_SECONDS):
                        await send({"type": "http.response.body", "body": frames, "more_body": keep_open})
                        sent_at = loop.time()
                        continue
                return


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _poll(feed: Feed) -> tuple[bytes, bool]:
    """Return new frames, and whether the stream stays open. If the database is down, the client resumes later."""
    with skip_if_database_is_down():
        try:
            return feed.poll(), True
        except Problem as problem:
            return end_frame(problem, feed.language), False
    return b"", False
