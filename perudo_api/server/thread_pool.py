"""The threads in which a web process runs Django. Each holds one database connection."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from perudo_api.common.problems import unavailable

Result = TypeVar("Result")

THREADS = 8
STALL_SECONDS = 5


class ThreadPool:
    """The pool is stalled while a heartbeat is stuck in it, as when Postgres hangs. Requests then get 503 at once."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(THREADS, thread_name_prefix="request")
        self._waiting: set[asyncio.Future[Any]] = set()
        self._heartbeat_started: float | None = None
        self._stalled = False

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        if self._stalled:
            raise unavailable()
        future = asyncio.get_running_loop().run_in_executor(self.threads, work, *arguments)
        self._waiting.add(future)
        try:
            return await future
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and not task.cancelling():  # Cancelled by `detect_stalls`.
                raise unavailable() from None
            raise
        finally:
            self._waiting.discard(future)

    def run_heartbeat(self, beat: Callable[[], None]) -> None:
        """The heartbeat queues with the requests, so a server that is too stalled to take a move counts as down."""
        self._heartbeat_started = time.monotonic()
        self.threads.submit(beat).result()
        self._heartbeat_started, self._stalled = None, False

    async def detect_stalls(self) -> None:
        late_before = None
        while True:
            await asyncio.sleep(0.5)
            since = self._heartbeat_started
            late = since if since and time.monotonic() - since > STALL_SECONDS else None
            # It must be late on two checks in a row: after the whole process was suspended, everything looks late once.
            self._stalled, late_before = late is not None and late == late_before, late
            if self._stalled:
                for future in self._waiting:
                    future.cancel()
