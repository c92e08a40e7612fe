"""Shares a lane's threads between users.

A notification that falls due is moved to the queue of the user that it counts against. A claim then picks a queue, and
that queue's first row, each from an index, so its cost does not depend on anyone's backlog. A queue is served by one
thread at a time, on whichever machine.
"""

import threading
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

from perudo_api.outbox.enqueue import LANES
from perudo_api.outbox.lanes import locked_lane
from perudo_api.outbox.models import IS_URGENT, URGENT_KIND, DeliveryStatus, Notification, Queue

THREADS_PER_LANE = 4
THREADS_FOR_SLOW_QUEUES = 2
LEASE = timedelta(minutes=2)  # A claimed row and its queue are free again after this, in case its worker has crashed.
SLOW_SECONDS = 1  # An attempt that takes longer marks its queue as slow.
SLOW_MAIL_SECONDS = 3
SLOW_PERIOD_PER_SECOND = timedelta(minutes=1)  # How long the mark lasts, for each second that the attempt took.
SETBACK_PER_SECOND = timedelta(seconds=10)  # How far back in the order any attempt moves its queue.
BATCH = 1000

# An email that a user asked us to send counts against that user. One to an invited stranger counts against the game.
_KEY = "%(lane)s || ':' || coalesce(asked_by::text, user_id::text, topic)"

# A row that joins a slow queue waits from then on because of its user's own endpoints or addresses.
_FILL_QUEUES = f"""
    WITH queued AS (
        UPDATE outbox_notification SET queue = {_KEY}, own_wait_from = coalesce(
            own_wait_from, (SELECT %(now)s FROM outbox_queue WHERE key = {_KEY} AND slow_until > %(now)s))
        WHERE id = ANY(ARRAY(
            SELECT id FROM outbox_notification WHERE channel = %(channel)s AND queue = '' AND due_at <= %(now)s
            ORDER BY due_at LIMIT %(batch)s FOR NO KEY UPDATE SKIP LOCKED))
        RETURNING queue, kind, due_at
    )
    INSERT INTO outbox_queue AS q (key, lane, urgent, position, busy_until, slow_until)
    SELECT queue, %(lane)s, bool_or(kind = %(urgent)s), min(due_at), %(now)s, %(now)s FROM queued GROUP BY queue
    ON CONFLICT (key) DO UPDATE SET
        urgent = excluded.urgent OR q.urgent IS TRUE,
        position = CASE WHEN q.urgent IS NULL THEN greatest(q.position, excluded.position) ELSE q.position END"""

_MARK_OWN_WAIT = """
    UPDATE outbox_notification SET own_wait_from = greatest(ready_at, %s) WHERE id = ANY(ARRAY(
        SELECT id FROM outbox_notification
        WHERE queue = %s AND kind = %s AND due_at IS NOT NULL AND own_wait_from IS NULL
        FOR NO KEY UPDATE SKIP LOCKED))"""


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    notification: Notification
    queue: Queue
    at: datetime
    monotonic_at: float
    slow: bool

    @property
    def may_use_reserved_thread(self) -> bool:
        return self.notification.kind == URGENT_KIND and not self.slow


_locks = {lane: threading.Lock() for lane in LANES}
_claims: dict[str, set[Claim]] = {lane: set() for lane in LANES}  # What this process's threads are sending.


def claim(lane: str) -> Claim | None:
    """Leases the next row that this process has a thread for. The caller must `release` it."""
    with _locks[lane]:
        with locked_lane(lane) as now:
            _fill_queues(lane, now)
            found = None
            while not found and (queue := _next_queue(lane, now)):
                found = _lease_first_row(queue, now)
            if not found:
                Queue.objects.filter(lane=lane, urgent=None, busy_until__lte=now, slow_until__lte=now).delete()
                return None
        _claims[lane].add(found)
    return found


def release(claim: Claim, *, charge: bool) -> None:
    """Frees the thread and the queue. With `charge`, the time that the attempt took counts against the queue's user."""
    queue, now, seconds = claim.queue, timezone.now(), time.monotonic() - claim.monotonic_at
    _claims[queue.lane].discard(claim)
    changes = {"busy_until": now, "position": now}
    if charge:
        with connection.cursor() as cursor:
            cursor.execute(_MARK_OWN_WAIT, [claim.at, queue.key, URGENT_KIND])
        changes["position"] = now + seconds * SETBACK_PER_SECOND
        if seconds > (SLOW_MAIL_SECONDS if queue.lane == "mail" else SLOW_SECONDS):
            changes["slow_until"] = max(queue.slow_until, now + seconds * SLOW_PERIOD_PER_SECOND)
    Queue.objects.filter(key=queue.key, busy_until=claim.at + LEASE).update(
        **changes
    )  # Unless the lease has passed on.


def _fill_queues(lane: str, now: datetime) -> None:
    with connection.cursor() as cursor:
        for channel in LANES[lane]:
            cursor.execute(
                _FILL_QUEUES,
                {"lane": lane, "channel": channel.value, "now": now, "batch": BATCH, "urgent": URGENT_KIND},
            )


def _next_queue(lane: str, now: datetime) -> Queue | None:
    """Turn notices go first, and one thread is kept for those of users who are not slow."""
    running = _claims[lane].copy()
    if len(running) >= THREADS_PER_LANE:
        return None
    only_reserved = sum(not claim.may_use_reserved_thread for claim in running) >= THREADS_PER_LANE - 1
    free = Queue.objects.filter(lane=lane, busy_until__lte=now).order_by("position")
    if only_reserved or sum(claim.slow for claim in running) >= THREADS_FOR_SLOW_QUEUES:
        free = free.filter(slow_until__lte=now)
    return free.filter(urgent=True).first() or (None if only_reserved else free.filter(urgent=False).first())


def _lease_first_row(queue: Queue, now: datetime) -> Claim | None:
    """Returns None, and corrects the queue, if the rows that it was picked for have been deleted."""
    waiting = Notification.objects.filter(queue=queue.key, due_at__isnull=False)
    rows, found = list(waiting.order_by(IS_URGENT.desc(), "due_at")[:2]), None
    if rows and (rows[0].kind == URGENT_KIND) == queue.urgent:
        first = rows.pop(0)
        if Notification.objects.filter(pk=first.pk, fate=DeliveryStatus.PENDING).update(queue="", due_at=now + LEASE):
            found = Claim(first, queue, now, time.monotonic(), slow=queue.slow_until > now)
    urgent = rows[0].kind == URGENT_KIND if rows else None
    Queue.objects.filter(key=queue.key).update(urgent=urgent, busy_until=now + LEASE if found else now)
    return found
