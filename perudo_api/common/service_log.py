"""Logging a failure of the database or the broker once in each process, and once more when it is over."""

import logging
import threading
import time

logger = logging.getLogger("perudo.services")

# A database that is full or read-only fails some work and not the rest, so one success does not end a failure.
# This exceeds the time between two of a process's periodic writes.
QUIET_SECONDS = 3
NEW_CAUSE_SECONDS = 60


class ServiceLog:
    def __init__(self, name: str) -> None:
        self._name, self._lock = name, threading.Lock()
        self._causes: set[str] = set()  # Those logged since it last worked.
        self._logged_at = self._failed_at = 0.0

    def failed(self, error: object, level: int = logging.ERROR) -> None:
        """Log the first failure. If it lasts, log any other cause too, such as a password that is now refused."""
        cause = " ".join(str(error).split())
        with self._lock:
            now = self._failed_at = time.monotonic()
            if cause in self._causes or (self._causes and now - self._logged_at < NEW_CAUSE_SECONDS):
                return
            logger.log(level, "The %s %s: %s", self._name, "still fails" if self._causes else "failed", cause)
            self._causes.add(cause)
            self._logged_at = now

    def worked(self) -> None:
        if not self._causes:
            return
        with self._lock:
            if self._causes and time.monotonic() - self._failed_at >= QUIET_SECONDS:
                logger.warning("The %s works again.", self._name)
                self._causes.clear()


database_log = ServiceLog("database")
broker_log = ServiceLog("broker")
