"""Recording when the service works. A gap in that record is an outage, and clocks get its time back."""

import logging
import threading
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from uuid import UUID, uuid4

import orjson
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from games.clocks.failures import record_failed_move
from games.clocks.in_flight import MoveTracker, tracker
from games.models import Heartbeat, Outage, ProcessReport, Role
from games.play.outages import MAX_HEARTBEAT_GAP
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import (
    SET_IDLE_TIMEOUT,
    idle_timeout,
    is_database_failure,
    skip_if_database_is_down,
)
from perudo_api.common.service_log import database_log

logger = logging.getLogger(__name__)

INTERVAL_SECONDS = 0.5
# A process that stops reporting may have lost moves. This long is allowed for clients to reach another.
FAILOVER = timedelta(seconds=10)

_SILENCE = {Role.MAILBOX: "The mailbox was not read"}

_BEAT = "UPDATE games_heartbeat SET at = greatest(at, %s) WHERE role = %s AND at >= %s RETURNING 1"
_REPORT = """
    UPDATE games_processreport SET at = %s, in_flight = %s WHERE id = %s AND at >= %s
    RETURNING EXISTS (SELECT FROM games_processreport WHERE at < %s)"""
_LOCK_OUTAGES = f"SELECT {SET_IDLE_TIMEOUT}, pg_advisory_xact_lock(hashtextextended('outages', 0))"


def record_heartbeat(role: Role, at: datetime | None = None) -> None:
    """Normally this is one statement and no transaction, so a process that freezes cannot block the others."""
    now = at or timezone.now()
    if run(_BEAT, now, str(role), now - MAX_HEARTBEAT_GAP[role]):
        return
    with transaction.atomic():
        run(_LOCK_OUTAGES, idle_timeout())
        last, _ = Heartbeat.objects.select_for_update().get_or_create(role=role, defaults={"at": timezone.now()})
        if (now := at or timezone.now()) - last.at > MAX_HEARTBEAT_GAP[role]:
            _record_outage(role, last.at, now, _SILENCE.get(role, f"No {role} ran"))
        last.at = max(last.at, now)
        last.save()


def last_heartbeat(role: Role) -> datetime:
    """A role that has had none is expected from now on."""
    return Heartbeat.objects.get_or_create(role=role, defaults={"at": timezone.now()})[0].at


def retire(role: Role) -> None:
    """Stop expecting a role that the site no longer runs. Its silence until now is still an outage."""
    with skip_if_database_is_down():
        if Heartbeat.objects.filter(role=role).exists():
            record_heartbeat(role)
            Heartbeat.objects.filter(role=role).delete()


def store_failed_moves() -> None:
    """For a process that takes moves and makes no reports, because its own heartbeat covers them."""
    report = tracker.report()
    for failed in report.failed_moves:
        record_failed_move(failed)
    tracker.forget(report)


def report_process(process_id: UUID, role: Role, moves: MoveTracker, at: datetime) -> None:
    """Store the failures that `moves` has seen, and then that all other moves before `at` are answered or listed."""
    report = moves.report()
    if report.database_failure:
        with transaction.atomic():
            run(_LOCK_OUTAGES, idle_timeout())
            _record_outage(role, *report.database_failure, "Moves failed on the database")
    for failed in report.failed_moves:
        record_failed_move(failed)
    moves.forget(report)
    in_flight = orjson.dumps(report.in_flight).decode()
    if run(_REPORT, at, in_flight, process_id, at - MAX_HEARTBEAT_GAP[role], at - FAILOVER) == [(False,)]:
        return
    with transaction.atomic():
        run(_LOCK_OUTAGES, idle_timeout())
        back_after_a_gap = Q(pk=process_id, at__lt=at - MAX_HEARTBEAT_GAP[role])
        for silent in ProcessReport.objects.filter(back_after_a_gap | Q(at__lt=at - FAILOVER)).select_for_update():
            start = min([silent.at, *map(datetime.fromisoformat, silent.in_flight.values())])
            _record_outage(silent.role, start, min(at, silent.at + FAILOVER), f"A {silent.role} process was silent")
            silent.delete()
        ProcessReport(process_id, role, at, orjson.loads(in_flight)).save()


def _record_outage(role: str, start: datetime, end: datetime, what: str) -> None:
    """Hold _LOCK_OUTAGES. It touches no game: each takes the outage in when it is next read or falls due.

    Outages that overlap are replaced by one new row, whose new id tells games that their deadlines are out of date.
    """
    overlapping = list(Outage.objects.filter(role=role, ended_at__gte=start, started_at__lte=end))
    if start >= end or any(known.started_at <= start and end <= known.ended_at for known in overlapping):
        return
    logger.warning("%s for %.0f s. Clocks get that time back.", what, (end - start).total_seconds())
    start, end = min([start, *(o.started_at for o in overlapping)]), max([end, *(o.ended_at for o in overlapping)])
    Outage.objects.filter(pk__in=[known.pk for known in overlapping]).delete()
    Outage.objects.create(role=role, started_at=start, ended_at=end)


class HeartbeatThread:
    """Every INTERVAL_SECONDS, runs `probes`, and if none raises, records a heartbeat and this process's report.

    `run` decides in which thread that happens.
    """

    def __init__(
        self,
        role: Role = Role.WEB,
        run: Callable[[Callable[[], None]], None] = lambda beat: beat(),
        probes: Sequence[Callable[[], None]] = (),
    ) -> None:
        self._role, self._run, self._probes, self._id = role, run, probes, uuid4()
        self._stopped, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_beating, name="heartbeat", daemon=True)
        self._failing = False

    def start(self) -> None:
        """Store any outage before returning. The probes are left out this once, since nothing is listening yet."""
        self._run(lambda: self._beat(()))
        self._thread.start()

    def stop(self) -> None:
        """Record no more heartbeats, but go on reporting the moves that are still in flight."""
        self._stopped.set()

    def close(self) -> None:
        """Call it when the last move is answered, so that the exit of this process does not count as an outage."""
        self._stopped.set()
        self._closed.set()
        self._thread.join(MAX_HEARTBEAT_GAP["web"].total_seconds())

    def _keep_beating(self) -> None:
        while not self._closed.wait(INTERVAL_SECONDS):
            self._run(lambda: self._beat(self._probes))
        self._run(lambda: self._beat((), last=True))

    def _beat(self, probes: Sequence[Callable[[], None]], *, last: bool = False) -> None:
        began = timezone.now()
        try:
            if not self._stopped.is_set():
                self._probe(probes)
                record_heartbeat(self._role)
            report_process(self._id, self._role, tracker, began)
            if last:
                ProcessReport.objects.filter(pk=self._id).delete()
        except Exception as error:  # The thread must survive anything, or clocks would stand still for good.
            if not self._stopped.is_set():
                self._log_failure(error)
            if connection.errors_occurred:
                connection.close()
        else:
            database_log.worked()
            if self._failing and not self._stopped.is_set():
                logger.warning("The heartbeat is back.")
            self._failing = False

    def _log_failure(self, error: Exception) -> None:
        if is_database_failure(error):
            database_log.failed(error)
        elif not self._failing:
            logger.warning("No heartbeat, so clocks stand still: %s", " ".join(str(error).split()))
            self._failing = True

    def _probe(self, probes: Sequence[Callable[[], None]]) -> None:
        try:
            for probe in probes:
                probe()
        except Exception:
            run("SELECT 1")  # If Postgres hangs, so must the heartbeat: that is how the thread pool knows to send 503.
            raise
