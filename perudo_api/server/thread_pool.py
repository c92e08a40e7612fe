"""The threads in which a web process runs Django. Each holds one database connection."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from perudo_api.common.problems import unavailable

Result = TypeVar("Result")

THREADS = 8
JAMMED_SECONDS = 5


class ThreadPool:
    """It is jammed while a heartbeat cannot get through it, as when Postgres hangs. Requests then get 503 at once."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(THREADS, thread_name_prefix="request")
        self._waiting: set[asyncio.Future[Any]] = set()
        self._beating_since: float | None = None
        self._jammed = False

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        if self._jammed:
            raise unavailable()
        future = asyncio.get_running_loop().run_in_executor(self.threads, work, *arguments)
        self._waiting.add(future)
        try:
            return await future
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and not task.cancelling():  # It was `watch`, not our own caller.
                raise unavailable() from None
            raise
        finally:
            self._waiting.discard(future)

    def beat(self, beat: Callable[[], None]) -> None:
        """The pulse waits in line with the requests, so a server too jammed to take a move counts as down."""
        self._beating_since = time.monotonic()
        self.threads.submit(beat).result()
        self._beating_since, self._jammed = None, False

    async def watch(self) -> None:
        late_before = None
        while True:
            await asyncio.sleep(0.5)
            since = self._beating_since
            late = since if since and time.monotonic() - since > JAMMED_SECONDS else None
            # Seen twice, since a process that has itself been frozen wakes to find everything late.
            self._jammed, late_before = late is not None and late == late_before, late
            if self._jammed:
                for future in self._waiting:
                    future.cancel()
