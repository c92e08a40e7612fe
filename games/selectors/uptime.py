"""When the service was down, as its heartbeats and its outbox tell."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from games.engine.clock import Reason, Stop
from games.models import Heartbeat, Outage, Role
from games.selectors.state import GameState
from perudo_api.outbox.models import Channel, Notification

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


def uptime(state: GameState, *, since: datetime, now: datetime) -> Uptime:
    # Heartbeats are read first. One that closes a gap commits with its outage, so the gap shows in one or the other.
    beats = list(Heartbeat.objects.all())
    gaps = {(beat.role, beat.at): now for beat in beats if now - beat.at > LONGEST_SILENCE[beat.role]}
    gaps |= {(outage.role, outage.started_at): outage.ended_at for outage in Outage.objects.filter(ended_at__gt=since)}
    outages = [Stop(start, end, _REASONS[role]) for (role, start), end in gaps.items()]
    return Uptime(min([now, *(beat.at for beat in beats)]), outages + _late_mail(state, now))


def _late_mail(state: GameState, now: datetime) -> list[Stop]:
    game = state.game
    user = None if game.to_move is None else state.seats[game.to_move].user
    if not (user and user.email_verified and game.pace.by_mail):
        return []
    mails = Notification.objects.filter(topic=str(game.pk), kind="turn", channel=Channel.MAIL, data__turn=game.turn)
    waits = [(mail, mail.finished_at or now) for mail in mails]
    return [Stop(mail.ready_at, until, Reason.UNTOLD) for mail, until in waits if mail.is_late(until)]
