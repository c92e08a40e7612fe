"""When a lane could send for nobody, because no outbox worker ran or because our mail server was down."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Least
from django.utils import timezone

from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT, idle_timeout
from perudo_api.outbox.enqueue import LANES
from perudo_api.outbox.models import LATE_AFTER, Lane, LaneOutage

_HEARTBEAT_INTERVAL = timedelta(seconds=1)

# One statement, so that a heartbeat that ends a gap is seen together with its outage, or not at all.
_OUTAGES = """
    SELECT started_at, ended_at FROM outbox_laneoutage WHERE lane = %s AND ended_at > %s
    UNION ALL SELECT working_at, %s FROM outbox_lane WHERE name = %s AND working_at < %s"""


@contextmanager
def locked_lane(name: str) -> Iterator[datetime]:
    """Opens a transaction that holds the lane's lock, records a heartbeat, and yields the time.

    Beat starts a delivery in each lane every two seconds, so a longer gap than LATE_AFTER is an outage.
    """
    with transaction.atomic():
        run(f"SELECT {SET_IDLE_TIMEOUT}", idle_timeout())
        lane, _ = Lane.objects.select_for_update().get_or_create(name=name, defaults={"working_at": timezone.now()})
        now = timezone.now()
        if not lane.server_down and now - lane.working_at > _HEARTBEAT_INTERVAL:
            if now - lane.working_at > LATE_AFTER:
                LaneOutage.objects.create(lane=name, started_at=lane.working_at, ended_at=now)
            Lane.objects.filter(name=name).update(working_at=now)
        yield now


def record_server_down(*, since: datetime) -> None:
    lane = Lane.objects.filter(name="mail", server_down=False)
    lane.update(server_down=True, working_at=Least("working_at", Value(since)))


def record_server_up(*, retried_within: timedelta) -> None:
    """Ends an outage of our mail server, if there is one. It lasts until the mail that it delayed has been retried."""
    down = Lane.objects.filter(name="mail", server_down=True)
    if not down.exists():
        return
    with locked_lane("mail") as now:
        if lane := down.first():
            if now - lane.working_at > LATE_AFTER:
                LaneOutage.objects.create(lane=lane.name, started_at=lane.working_at, ended_at=now + retried_within)
            down.update(server_down=False, working_at=now)


def outages(channel: str, *, since: datetime, now: datetime) -> list[tuple[datetime, datetime]]:
    """The start and end of each outage of the channel's lane that reaches past `since`, including one that goes on."""
    lane = next(name for name, channels in LANES.items() if channel in channels)
    return run(_OUTAGES, lane, since, now, lane, now - LATE_AFTER)
