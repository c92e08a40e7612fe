"""The heartbeat of a process that takes moves: the proof that it could."""

import logging
import threading
from collections.abc import Callable

from django.db import DatabaseError, InterfaceError, connection

from games.models import Role
from games.services import heartbeats

logger = logging.getLogger(__name__)

INTERVAL_SECONDS = 0.5


class Pulse:
    def __init__(self, role: Role = Role.WEB, run: Callable[[Callable[[], None]], None] = lambda beat: beat()) -> None:
        self._role, self._run = role, run
        self._stopped = threading.Event()
        self._failing = False

    def start(self) -> None:
        """The first beat comes before the first request, so that no request meets an outage that is not on record."""
        self._run(self._beat)
        threading.Thread(target=self._keep_beating, name="pulse", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _keep_beating(self) -> None:
        while not self._stopped.wait(INTERVAL_SECONDS):
            self._run(self._beat)

    def _beat(self) -> None:
        try:
            heartbeats.beat(self._role)
            self._failing = False
        except (DatabaseError, InterfaceError) as error:
            if not self._failing:
                logger.warning("No heartbeat, so clocks stand still: %s", " ".join(str(error).split()))
            self._failing = True
            connection.close()
