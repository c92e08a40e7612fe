"""Keeping a response open."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Executor
from contextlib import asynccontextmanager, suppress
from typing import Any

from django.conf import settings

from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.common.feeds import Feed, Follow, frame
from perudo_api.common.problems import Problem, rate_limited
from perudo_api.server.listener import ChangeListener, Waiter

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

KEEP_ALIVE_SECONDS = 15
MAX_OPEN = 10_000  # In one web process.
MAX_OPEN_BY_ONE = 50
_PATIENCE_WITH_A_READER = 30


class OpenStreams:
    def __init__(self, pool: Executor) -> None:
        self.hub = ChangeListener(pool)
        self._pool = pool
        self._open: Counter[str] = Counter()
        self._total = 0
        self._closed = False

    def close(self) -> None:
        """End every stream and long poll, with no `end` frame: its client resumes, here or on another machine."""
        self._closed = True
        self.hub.wake_all()

    def goes_on(self, gone: asyncio.Future[Any]) -> bool:
        return not (self._closed or gone.done())

    @asynccontextmanager
    async def waiter(self, follow: Follow, receive: Receive) -> AsyncIterator[tuple[Waiter, asyncio.Future[Any]]]:
        """Yield what is set at each signal, and what is done once the client has gone. That sets it too."""
        if self._total >= MAX_OPEN or (settings.RATE_LIMITS and self._open[follow.owner] >= MAX_OPEN_BY_ONE):
            raise rate_limited("Too many streams and long polls are open. /me/stream covers all your games.", 10)
        waiter, gone = Waiter(), asyncio.ensure_future(_disconnection(receive))
        gone.add_done_callback(lambda _: waiter.set())
        self.hub.follow(waiter, follow.topics)
        self._open[follow.owner] += 1
        self._total += 1
        try:
            yield waiter, gone
        finally:
            gone.cancel()
            self.hub.follow(waiter, set())
            self._total -= 1
            self._open[follow.owner] -= 1
            if not self._open[follow.owner]:
                del self._open[follow.owner]

    async def stream(self, feed: Feed, waiter: Waiter, gone: asyncio.Future[Any], send: Send) -> None:
        loop, going = asyncio.get_running_loop(), True
        sent_at = loop.time()
        while going:
            signalled = await signalled_by(waiter, sent_at + KEEP_ALIVE_SECONDS)
            if not self.goes_on(gone):
                if not gone.done():
                    await send({"type": "http.response.body", "body": b""})
                return
            frames, going = await loop.run_in_executor(self._pool, _poll, feed) if signalled else (b":\n\n", True)
            self.hub.follow(waiter, feed.topics)
            if feed.more:
                waiter.set()
            if frames or not going:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_PATIENCE_WITH_A_READER):
                        await send({"type": "http.response.body", "body": frames, "more_body": going})
                        sent_at = loop.time()
                        continue
                return


async def signalled_by(waiter: Waiter, deadline: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout_at(deadline):
            await waiter.wait()
            waiter.clear()
            return True
    return False


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _poll(feed: Feed) -> tuple[bytes, bool]:
    """Return new frames, and whether the stream goes on. If the database is down, the client resumes later."""
    with skip_if_database_is_down():
        try:
            return feed.poll(), True
        except Problem as problem:
            return frame({"type": "end", "code": problem.code, "detail": problem.detail}, name="end"), False
    return b"", False
