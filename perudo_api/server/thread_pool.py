"""The threads in which a web process runs Django. Each holds one database connection.

Each kind of work has threads of its own, so that no amount of other work can take the threads that moves need.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any, TypeVar

from perudo_api.common.problems import unavailable
from perudo_api.common.service_log import database_log

Result = TypeVar("Result")

THREADS = 4  # For reads, streams, and whatever has no threads of its own.
MOVE_THREADS = 4
PASSWORD_THREADS = 2
EXPORT_THREADS = 1  # An export is CPU-bound, so a second one would only take the GIL from moves more often.
STALL_SECONDS = 5


class ThreadPool:
    """The pool is stalled while a heartbeat is stuck, as when Postgres hangs. Requests then get 503 at once."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(THREADS, thread_name_prefix="request")
        self.moves = ThreadPoolExecutor(MOVE_THREADS, thread_name_prefix="move")
        self.passwords = ThreadPoolExecutor(PASSWORD_THREADS, thread_name_prefix="password")
        self.exports = ThreadPoolExecutor(EXPORT_THREADS, thread_name_prefix="export")
        self._waiting: set[asyncio.Future[Any]] = set()
        self._heartbeat_started: float | None = None
        self._stalled = False

    async def run(self, work: Callable[..., Result], *arguments: Any, threads: Executor | None = None) -> Result:
        if self._stalled:
            raise unavailable()
        future = asyncio.get_running_loop().run_in_executor(threads or self.threads, work, *arguments)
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
        """Run a heartbeat in the caller's thread, and have `detect_stalls` time it."""
        self._heartbeat_started = time.monotonic()
        beat()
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
                database_log.failed(f"It has not answered for {STALL_SECONDS} s.")
                for future in self._waiting:
                    future.cancel()
