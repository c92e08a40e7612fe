"""Shares a lane's threads between users.

A notification that falls due is moved to the queue of the user that it counts against. A claim then picks a queue, and
that queue's first row, each from an index, so its cost does not depend on anyone's backlog. A queue is served by one
thread at a time, on whichever machine.
"""

import threading
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth import get_user_model
from django.db.models import QuerySet
from django.utils import timezone

from perudo_api.common.database.reading import build, run, run_for_json
from perudo_api.outbox.enqueue import LANES
from perudo_api.outbox.lanes import locked_lane
from perudo_api.outbox.models import URGENT_KIND, Notification, Queue

THREADS_PER_LANE = 4
THREADS_FOR_SLOW_QUEUES = 2
LEASE = timedelta(minutes=2)  # A claimed row and its queue are free again after this, in case its worker has crashed.
SLOW_SECONDS = 1  # An attempt that takes longer marks its queue as slow.
SLOW_MAIL_SECONDS = 3
SLOW_PERIOD_PER_SECOND = timedelta(minutes=1)  # How long the mark lasts, for each second that the attempt took.
SETBACK_PER_SECOND = timedelta(seconds=10)  # How far back in the order any attempt moves its queue.
BATCH = 1000

# The statements that use a value more than once number their parameters.

# An email that a user asked us to send counts against that user. One to an invited stranger counts against the game.
_KEY = "$1::text || ':' || coalesce(asked_by::text, user_id::text, topic)"

# $1 is the lane, $2 a channel, $3 the time, and $4 the most rows to move.
# A row that joins a slow queue waits from then on because of its user's own endpoints or addresses.
_FILL_QUEUES = f"""
    WITH queued AS (
        UPDATE outbox_notification SET queue = {_KEY}, own_wait_from = coalesce(
            own_wait_from, (SELECT $3::timestamptz FROM outbox_queue WHERE key = {_KEY} AND slow_until > $3))
        WHERE id = ANY(ARRAY(
            SELECT id FROM outbox_notification WHERE channel = $2 AND queue = '' AND due_at <= $3
            ORDER BY due_at LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED))
        RETURNING queue, kind, due_at
    )
    INSERT INTO outbox_queue AS q (key, lane, urgent, position, busy_until, slow_until)
    SELECT queue, $1, bool_or(kind = '{URGENT_KIND}'), min(due_at), $3, $3 FROM queued GROUP BY queue
    ON CONFLICT (key) DO UPDATE SET
        urgent = excluded.urgent OR q.urgent IS TRUE,
        position = CASE WHEN q.urgent IS NULL THEN greatest(q.position, excluded.position) ELSE q.position END"""

# The first free queue, with its first two rows and their users. $1 is the lane, $2 the time, $3 whether to look among
# urgent queues or the others, and $4 whether a slow queue will do.
_NEXT_QUEUE = f"""
    SELECT json_build_array(q, ARRAY(
        SELECT json_build_array(n, (SELECT u FROM accounts_user u WHERE u.id = n.user_id)) FROM outbox_notification n
        WHERE queue = q.key AND queue <> '' AND due_at IS NOT NULL
        ORDER BY kind = '{URGENT_KIND}' DESC, due_at LIMIT 2))::text
    FROM (SELECT * FROM outbox_queue WHERE lane = $1 AND busy_until <= $2 AND urgent = $3 AND ($4 OR slow_until <= $2)
          ORDER BY position LIMIT 1) q"""

# $1 is the row or null, $2 its queue, $3 the queue's urgency without it, $4 the time, and $5 the end of the lease.
_LEASE = """
    WITH leased AS (
        UPDATE outbox_notification SET queue = '', due_at = $5 WHERE id = $1 AND fate = 'pending' RETURNING id)
    UPDATE outbox_queue SET urgent = $3, busy_until = CASE WHEN EXISTS (TABLE leased) THEN $5 ELSE $4 END
    WHERE key = $2 RETURNING EXISTS (TABLE leased)"""

_DELETE_EMPTY_QUEUES = """
    DELETE FROM outbox_queue WHERE lane = $1 AND urgent IS NULL AND busy_until <= $2 AND slow_until <= $2"""

# $1 is the queue, $2 the end of our lease, which may have passed on, $3 the time, $4 the new position, and $5 the end
# of a new mark as slow. From $6, unless that is null, the queue's turn notices have waited for their own user.
_RELEASE = f"""
    WITH own_wait AS (
        UPDATE outbox_notification SET own_wait_from = greatest(ready_at, $6) WHERE id = ANY(ARRAY(
            SELECT id FROM outbox_notification
            WHERE $6::timestamptz IS NOT NULL
            AND queue = $1 AND kind = '{URGENT_KIND}' AND due_at IS NOT NULL AND own_wait_from IS NULL
            FOR NO KEY UPDATE SKIP LOCKED)))
    UPDATE outbox_queue SET busy_until = $3, position = $4, slow_until = greatest(slow_until, $5)
    WHERE key = $1 AND busy_until = $2"""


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
            for channel in LANES[lane]:
                run(_FILL_QUEUES, lane, channel, now, BATCH)
            found = None
            while not found and (picked := _next_queue(lane, now)):
                found = _lease_first_row(*picked, now)
            if not found:
                run(_DELETE_EMPTY_QUEUES, lane, now)
                return None
        _claims[lane].add(found)
    return found


def release(claim: Claim, *, charge: bool) -> None:
    """Frees the thread and the queue. With `charge`, the time that the attempt took counts against the queue's user."""
    queue, now = claim.queue, timezone.now()
    seconds = time.monotonic() - claim.monotonic_at if charge else 0
    _claims[queue.lane].discard(claim)
    slow = seconds > (SLOW_MAIL_SECONDS if queue.lane == "mail" else SLOW_SECONDS)
    slow_until = now + seconds * SLOW_PERIOD_PER_SECOND if slow else None
    position = now + seconds * SETBACK_PER_SECOND
    run(_RELEASE, queue.key, claim.at + LEASE, now, position, slow_until, claim.at if charge else None)


def retry_now(waiting: QuerySet[Notification]) -> None:
    """Make postponed rows due. One that is due within LEASE may be being sent, and is left alone."""
    now = timezone.now()
    waiting.filter(due_at__gt=now + LEASE).update(due_at=now)


def _next_queue(lane: str, now: datetime) -> tuple[Queue, list[Notification]] | None:
    """Turn notices go first, and one thread is kept for those of users who are not slow."""
    running = _claims[lane].copy()
    if len(running) >= THREADS_PER_LANE:
        return None
    only_reserved = sum(not claim.may_use_reserved_thread for claim in running) >= THREADS_PER_LANE - 1
    slow_will_do = not only_reserved and sum(claim.slow for claim in running) < THREADS_FOR_SLOW_QUEUES
    for urgent in [True] if only_reserved else [True, False]:
        for queue, rows in run_for_json(_NEXT_QUEUE, lane, now, urgent, slow_will_do):
            waiting = [build(Notification, row, user=user and build(get_user_model(), user)) for row, user in rows]
            return build(Queue, queue), waiting
    return None


def _lease_first_row(queue: Queue, rows: list[Notification], now: datetime) -> Claim | None:
    """Returns None, and corrects the queue, if the rows that it was picked for have been deleted."""
    first = rows.pop(0) if rows and (rows[0].kind == URGENT_KIND) == queue.urgent else None
    urgent = rows[0].kind == URGENT_KIND if rows else None
    [(leased,)] = run(_LEASE, first and first.pk, queue.key, urgent, now, now + LEASE)
    return Claim(first, queue, now, time.monotonic(), slow=queue.slow_until > now) if first and leased else None
