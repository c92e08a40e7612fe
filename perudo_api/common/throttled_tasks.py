"""Sending a task that works through a whole backlog, so that one for each new item would be wasted."""

import threading
import time
from contextlib import suppress
from queue import Full, Queue

from perudo_api.common.tasks import send_task


class ThrottledTask:
    """Each process sends the first at once, from a thread, and the next after a pause."""

    def __init__(self, task: str, *args: str, pause_seconds: float, most_waiting: int = 1) -> None:
        self._task, self._args, self._pause_seconds, self._lock = task, args, pause_seconds, threading.Lock()
        self._waiting: Queue[None] = Queue(most_waiting)
        self._thread: threading.Thread | None = None

    def wake(self) -> None:
        with self._lock:
            if not (self._thread and self._thread.is_alive()):  # A fork does not copy the thread.
                self._waiting = Queue(self._waiting.maxsize)
                self._thread = threading.Thread(target=self._send_tasks, name=f"wake-{self._task}", daemon=True)
                self._thread.start()
        with suppress(Full):
            self._waiting.put_nowait(None)

    def _send_tasks(self) -> None:
        while True:
            self._waiting.get()
            send_task(self._task, self._args)
            time.sleep(self._pause_seconds)
