"""The daily digest.

A notification that can wait is postponed to the digest's time. The first to be sent then becomes the digest, and ends
the others that it covers. So a digest that is late gives time back, as any late turn notification does.
"""

from datetime import UTC, datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext

from accounts.models import User
from accounts.notifications import unsubscribe_link
from games.mail.compose import base
from games.mail.compose.game_list import MAX_POSITIONS, GameList, awaiting
from games.mail.compose.late_mail import recheck_clock_if_late
from games.mail.reply_addresses import new_reply_address
from games.play.state import GameState
from perudo_api.outbox.messages import Email, NotBefore, block, subject_line
from perudo_api.outbox.models import Channel, DeliveryStatus, Notification

TIME_TO_ANSWER = timedelta(hours=6)  # A turn waits for the digest only if this much of it will then be left.
_TURN_KINDS = ("turn", "nudge")
_RESULT_KINDS = ("out", "game_over")


def is_due(notification: Notification, state: GameState, user: User) -> bool:
    """Return whether to send the digest in this notification's place. Raise NotBefore if it waits for the digest."""
    if user.digest_at is None or notification.channel != Channel.MAIL or not state.game.pace.slow:
        return False
    if notification.kind not in (*_TURN_KINDS, *_RESULT_KINDS):
        return False
    local = notification.created_at.astimezone(ZoneInfo(user.timezone))
    day = local.date() + timedelta(days=local.time() >= user.digest_at)
    moment = datetime.combine(day, user.digest_at, local.tzinfo).astimezone(UTC)
    deadline = state.game.deadline if notification.kind in _TURN_KINDS else None
    if deadline and deadline < moment + TIME_TO_ANSWER:
        return False
    if timezone.now() < moment:
        raise NotBefore(moment, NotBefore.FOR_DIGEST)
    return True


def compose(notification: Notification, user: User) -> Email:
    """What does not fit stays due, and goes out in another digest."""
    pending = user.notifications.filter(channel=Channel.MAIL, fate=DeliveryStatus.PENDING).exclude(pk=notification.pk)
    rows = [notification, *pending.filter(kind__in=(*_TURN_KINDS, *_RESULT_KINDS)).order_by("created_at")]
    untold = {UUID(row.topic) for row in rows if row.kind in _TURN_KINDS}
    first = UUID(notification.topic)
    turns = awaiting(user)
    shown = set(sorted(turns, key=lambda pk: (pk != first, pk not in untold))[:MAX_POSITIONS])
    results = list(dict.fromkeys(UUID(row.topic) for row in rows if row.kind in _RESULT_KINDS))[:MAX_POSITIONS]
    games = GameList(user, [*(pk for pk in turns if pk in shown), *results])
    covered = [row for row in rows[1:] if _covers(games, row)]

    def after_sending() -> None:
        games.mark_sent()
        now = timezone.now()
        ended = {"fate": DeliveryStatus.SENT, "due_at": None, "queue": "", "tried_at": now, "finished_at": now}
        pending.filter(pk__in=[row.pk for row in covered]).update(subject=subject, address=user.email, **ended)
        for row in (notification, *covered):
            recheck_clock_if_late(row)

    subject, reply_to = (
        subject_line(gettext("your daily digest")),
        new_reply_address(None, user, shows_position=False, context=games.context),
    )
    note = gettext("To get a mail for each turn instead, reply “digest off”. For all that you can do, reply “help”.")
    parts = [block("heading", gettext("Your daily digest")), *games.parts, block("note", note)]
    unsubscribe = unsubscribe_link(user.email, user.language)
    return base.email(
        subject, parts, reply_to=reply_to, unsubscribe=unsubscribe, after_sending=after_sending, in_thread=False
    )


def _covers(games: GameList, row: Notification) -> bool:
    game = next((state.game for state in games.states if str(state.game.pk) == row.topic), None)
    if game is None:
        return False
    if row.kind in _TURN_KINDS:
        return bool(row.data["turn"] == game.turn)
    return row.kind == "out" or not game.running
