"""Heartbeats. Each process records that it can reach the database, and a gap between two records is an outage."""

import logging
import threading
from collections.abc import Callable

from django.db import DatabaseError, InterfaceError, connection, transaction
from django.utils import timezone

from games.models import Heartbeat, Outage, Role
from games.models.game import RUNNING
from games.play.outages import MAX_HEARTBEAT_GAP
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT, idle_timeout

logger = logging.getLogger(__name__)

_BEAT = "UPDATE games_heartbeat SET at = greatest(at, %s) WHERE role = %s AND at >= %s RETURNING 1"

INTERVAL_SECONDS = 0.5


def record_heartbeat(role: Role) -> None:
    """Normally this is one statement and no transaction, so a process that freezes cannot block the others."""
    now = timezone.now()
    if not run(_BEAT, now, str(role), now - MAX_HEARTBEAT_GAP[role]):
        _record_after_gap(role)


def _record_after_gap(role: Role) -> None:
    with transaction.atomic():
        run(f"SELECT {SET_IDLE_TIMEOUT}", idle_timeout())
        last, _ = Heartbeat.objects.select_for_update().get_or_create(role=role, defaults={"at": timezone.now()})
        now = timezone.now()
        if now - last.at > MAX_HEARTBEAT_GAP[role]:
            with connection.cursor() as cursor:
                cursor.execute(
                    "INSERT INTO games_recheck (game_id) SELECT id FROM games_game "
                    "WHERE due_at IS NOT NULL AND status = ANY(%s)",
                    [[status.value for status in RUNNING]],
                )
                cursor.execute("ANALYZE games_recheck")  # The sweep's statements were planned for an empty table.
            connection.check_constraints()  # With many games this takes seconds, so do it before reading the time.
            now = timezone.now()  # Read again, or a slow insert would look like the next outage.
            Outage.objects.create(role=role, started_at=last.at, ended_at=now)
            logger.warning("No %s ran for %.0f s. Clocks get that time back.", role, (now - last.at).total_seconds())
        last.at = max(last.at, now)
        last.save()


class HeartbeatThread:
    """Records a heartbeat for `role` every INTERVAL_SECONDS. `run` decides in which thread each is recorded."""

    def __init__(self, role: Role = Role.WEB, run: Callable[[Callable[[], None]], None] = lambda beat: beat()) -> None:
        self._role, self._run = role, run
        self._stopped = threading.Event()
        self._failing = False

    def start(self) -> None:
        """Record the first heartbeat before returning, so that any outage is stored before a request is served."""
        self._run(self._beat)
        threading.Thread(target=self._keep_beating, name="heartbeat", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _keep_beating(self) -> None:
        while not self._stopped.wait(INTERVAL_SECONDS):
            self._run(self._beat)

    def _beat(self) -> None:
        try:
            record_heartbeat(self._role)
            self._failing = False
        except (DatabaseError, InterfaceError) as error:
            if not self._failing:
                logger.warning("No heartbeat, so clocks stand still: %s", " ".join(str(error).split()))
            self._failing = True
            connection.close()
