"""When the service was down, as its heartbeats and its outbox tell."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from games.engine.clock import MAX_UNTOLD, Reason, Stop
from games.models import Game, Role
from games.play.state import GameState
from perudo_api.common.database.reading import run
from perudo_api.outbox.models import Channel, Notification

# A role that is silent for longer than this was down. Each beats twice a second.
MAX_HEARTBEAT_GAP = {"web": timedelta(seconds=2), "worker": timedelta(seconds=5), "listener": timedelta(seconds=5)}

_Silence = tuple[str, datetime, datetime | None]
_SILENCES = """
    SELECT role, at, NULL FROM games_heartbeat
    UNION ALL SELECT role, started_at, ended_at FROM games_outage WHERE ended_at > %s"""


@dataclass(frozen=True, slots=True)
class Uptime:
    """Up to `horizon`, every outage is known. After it, one may have begun: no time is held against anyone there."""

    horizon: datetime
    outages: list[Stop]


def horizon(now: datetime) -> datetime:
    return _horizon(_silences(since=now), now)


def uptime(state: GameState, *, since: datetime, now: datetime) -> Uptime:
    game = state.game
    user = None if game.to_move is None else state.seats[game.to_move].user
    by_mail = bool(user and user.email_verified and game.pace.by_mail)
    silences = _silences(since=since)
    gaps = [(role, start, end or now) for role, start, end in silences if end or now - start > MAX_HEARTBEAT_GAP[role]]
    outages = []
    for role, start, end in gaps:
        if role != Role.LISTENER:
            outages.append(Stop(start, end, Reason.OUTAGE if role == Role.WEB else Reason.UNTOLD))
        elif by_mail:  # A listener that has been silent for longer is taken to be retired.
            outages.append(Stop(start, min(end, start + MAX_UNTOLD), Reason.UNTOLD))
    if by_mail or (user and user.has_endpoints):
        outages += _late_news(game, now)
    return Uptime(_horizon(silences, now), outages)


def _silences(*, since: datetime) -> list[_Silence]:
    """The outages that are over, and, with no end, each role's silence since its last beat. One statement, so a
    beat that closes a gap shows either before it or with its outage."""
    return run(_SILENCES, since)


def _horizon(silences: list[_Silence], now: datetime) -> datetime:
    return min([now, *(start for role, start, end in silences if not end and role != Role.LISTENER)])


def _late_news(game: Game, now: datetime) -> list[Stop]:
    """A mail is ours until our server has taken it. A push is ours until we first try: its endpoint is the player's."""
    rows = Notification.objects.filter(topic=str(game.pk), kind="turn", data__turn=game.turn)
    waits = [(row, (row.finished_at if row.channel == Channel.MAIL else row.tried_at) or now) for row in rows]
    return [Stop(row.ready_at, until, Reason.UNTOLD) for row, until in waits if row.is_late(until)]
