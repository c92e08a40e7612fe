"""When the service was down, worked out from its heartbeats and from late notifications."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from games.engine.clock import MAX_UNTOLD, Reason, Stop
from games.models import Role
from games.play.late_notifications import late_notifications
from games.play.state import GameState
from perudo_api.common.database.reading import run

# A role with no heartbeat for longer than this was down. Each records one twice a second.
MAX_HEARTBEAT_GAP = {"web": timedelta(seconds=2), "worker": timedelta(seconds=5), "listener": timedelta(seconds=5)}

_Gap = tuple[str, datetime, datetime | None]
_GAPS = """
    SELECT role, at, NULL FROM games_heartbeat
    UNION ALL SELECT role, started_at, ended_at FROM games_outage WHERE ended_at > %s"""


@dataclass(frozen=True, slots=True)
class Uptime:
    """Every outage up to `horizon` is known. One may have begun since, so nobody is timed out for later time."""

    horizon: datetime
    outages: list[Stop]


def horizon(now: datetime) -> datetime:
    return _horizon(_read_gaps(since=now), now)


def uptime(state: GameState, *, since: datetime, now: datetime) -> Uptime:
    game = state.game
    user = None if game.to_move is None else state.seats[game.to_move].user
    by_mail = bool(user and user.email_verified and game.pace.by_mail)
    gaps = _read_gaps(since=since)
    down = [(role, start, end or now) for role, start, end in gaps if end or now - start > MAX_HEARTBEAT_GAP[role]]
    outages = []
    for role, start, end in down:
        if role != Role.LISTENER:
            outages.append(Stop(start, end, Reason.OUTAGE if role == Role.WEB else Reason.UNTOLD))
        elif by_mail:  # A mail listener that is down for longer than MAX_UNTOLD is assumed to have been removed.
            outages.append(Stop(start, min(end, start + MAX_UNTOLD), Reason.UNTOLD))
    if by_mail or (user and user.has_endpoints):
        outages += late_notifications(game, now)
    return Uptime(_horizon(gaps, now), outages)


def _read_gaps(*, since: datetime) -> list[_Gap]:
    """Return the outages that have ended, and each role's last heartbeat as a gap with no end.

    It is one statement, so a heartbeat that ends a gap is seen together with its outage, or not at all.
    """
    return run(_GAPS, since)


def _horizon(gaps: list[_Gap], now: datetime) -> datetime:
    return min([now, *(start for role, start, end in gaps if not end and role != Role.LISTENER)])
