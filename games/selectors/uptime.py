"""When the service was down, as its heartbeats tell."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from games.engine.clock import Reason, Stop
from games.models import Heartbeat, Outage, Role

# A role that is silent for longer than this was down. Both beat twice a second.
LONGEST_SILENCE = {Role.WEB.value: timedelta(seconds=2), Role.WORKER.value: timedelta(seconds=5)}
_REASONS = {Role.WEB.value: Reason.OUTAGE, Role.WORKER.value: Reason.UNTOLD}


@dataclass(frozen=True, slots=True)
class Uptime:
    """Up to `horizon`, every outage is known. After it, one may have begun: no time is held against anyone there."""

    horizon: datetime
    outages: list[Stop]


def horizon(now: datetime) -> datetime:
    return min([now, *Heartbeat.objects.values_list("at", flat=True)])


def uptime(*, since: datetime, now: datetime) -> Uptime:
    # Heartbeats are read first. One that closes a gap commits with its outage, so the gap shows in one or the other.
    beats = list(Heartbeat.objects.all())
    gaps = {(beat.role, beat.at): now for beat in beats if now - beat.at > LONGEST_SILENCE[beat.role]}
    gaps |= {(outage.role, outage.started_at): outage.ended_at for outage in Outage.objects.filter(ended_at__gt=since)}
    outages = [Stop(start, end, _REASONS[role]) for (role, start), end in gaps.items()]
    return Uptime(min([now, *(beat.at for beat in beats)]), outages)
