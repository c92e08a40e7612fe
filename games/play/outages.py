"""When a move could not have been made, or a player notified, through our fault."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings

from games.engine.clock import MAX_UNTOLD, Reason, Stop
from games.models import Game, Role
from games.play.late_notifications import late_notifications
from games.play.state import GameState
from perudo_api.common.database.reading import run

# A role with no heartbeat for longer than this was down. Each records one at least every second, and the mailbox's
# poller twice a minute.
MAX_HEARTBEAT_GAP = {
    "web": timedelta(seconds=2),
    "worker": timedelta(seconds=5),
    "listener": timedelta(seconds=5),
    "mailbox": timedelta(seconds=90),
}
# Replies wait in a mailbox unseen, and their senders think that they have moved. So its operator gets time to return
# from a holiday and renew a password. After that the clocks run again, or the games would stall.
MAX_MAILBOX_OUTAGE = timedelta(days=30)
_MAIL_ROLES = (Role.LISTENER, Role.MAILBOX)  # They concern only those who play by mail.

# A row with no end holds the horizon at its start. Only a role's heartbeat also counts as an outage in progress.
_Gap = tuple[str, datetime, datetime | None]
_GAPS = """
    SELECT role, at, NULL::timestamptz FROM games_heartbeat
    UNION ALL SELECT 'process', least(at, (in_flight->>%s)::timestamptz), NULL FROM games_processreport
    UNION ALL SELECT role, started_at, ended_at FROM games_outage WHERE ended_at > %s
    UNION ALL SELECT 'web', started_at, ended_at FROM games_failedturn WHERE game_id = %s AND turn = %s"""
_GAPS_OF_A_GAME = """
    SELECT role, at, NULL::timestamptz FROM games_heartbeat
    UNION ALL SELECT role, started_at, ended_at FROM games_outage WHERE ended_at > %s
    UNION ALL SELECT 'web', started_at, ended_at FROM games_failedturn WHERE game_id = %s"""


@dataclass(frozen=True, slots=True)
class Uptime:
    """Up to `horizon`, every outage is known and every move is answered. Nobody is timed out for later time."""

    horizon: datetime
    outages: list[Stop]


def horizon(now: datetime) -> datetime:
    return _horizon(_read_gaps(since=now), now)


def uptime(state: GameState, *, since: datetime, now: datetime) -> Uptime:
    game = state.game
    user = None if game.to_move is None else state.seats[game.to_move].user
    by_mail = bool(user and user.email_verified and game.pace.by_mail)
    gaps = _read_gaps(since=since, game=game)
    outages = []
    for role, start, end in _downtime(gaps, now):
        if role not in _MAIL_ROLES:
            outages.append(Stop(start, end, Reason.OUTAGE if role == Role.WEB else Reason.UNTOLD))
        elif by_mail and role == Role.MAILBOX and settings.MAIL_ACCOUNT:
            outages.append(Stop(start, end, Reason.UNTOLD))
            if end - start > MAX_UNTOLD:
                outages.append(Stop(start + MAX_UNTOLD, min(end, start + MAX_MAILBOX_OUTAGE), Reason.OUTAGE))
        elif by_mail:  # A mail listener that is down for longer than MAX_UNTOLD is assumed to have been removed.
            outages.append(Stop(start, min(end, start + MAX_UNTOLD), Reason.UNTOLD))
    if by_mail or (user and user.has_endpoints):
        outages += late_notifications(game, now)
    known_until = _horizon(gaps, now)
    return Uptime(min(known_until, _mailbox_horizon(gaps, now)) if by_mail else known_until, outages)


def outages_of_game(game: Game, now: datetime) -> list[tuple[datetime, datetime]]:
    """Return the periods that move a game's end date. Nothing that concerns only one player's notifications does."""
    return [
        (start, end if role == Role.WEB else min(end, start + MAX_UNTOLD))
        for role, start, end in _downtime(run(_GAPS_OF_A_GAME, game.started_at, game.pk), now)
        if role not in _MAIL_ROLES or game.pace.by_mail
    ]


def _downtime(gaps: list[_Gap], now: datetime) -> list[tuple[str, datetime, datetime]]:
    return [(role, start, end or now) for role, start, end in gaps if end or _is_down(role, now - start)]


def _is_down(role: str, silence: timedelta) -> bool:
    return role in MAX_HEARTBEAT_GAP and silence > MAX_HEARTBEAT_GAP[role]


def _read_gaps(*, since: datetime, game: Game | None = None) -> list[_Gap]:
    """Return the outages that have ended, and the last word from each role and process as a gap with no end.

    It is one statement, so a heartbeat that ends a gap is seen together with its outage, or not at all.
    """
    return run(_GAPS, game and game.pk, since, game and game.pk, game and game.turn)


def _horizon(gaps: list[_Gap], now: datetime) -> datetime:
    return min([now, *(start for role, start, end in gaps if not end and role not in _MAIL_ROLES)])


def _mailbox_horizon(gaps: list[_Gap], now: datetime) -> datetime:
    """A reply may be waiting since the mailbox was last read. Once that is an outage, the clock is stopped instead."""
    read_at = (start for role, start, end in gaps if role == Role.MAILBOX and not end)
    return next((moment for moment in read_at if not _is_down(Role.MAILBOX, now - moment)), now)
