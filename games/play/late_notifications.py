"""The time for which a player could not know that it was their turn, through our fault."""

from datetime import datetime

from games.engine.clock import Reason, Stop
from games.models import Game
from perudo_api.outbox.models import Channel, Notification


def late_notifications(game: Game, now: datetime) -> list[Stop]:
    """Return the time for which this turn's notifications were late through our fault.

    An email is late until our mail server accepts it. A push is late only until the first attempt, since its
    endpoint is the player's responsibility.
    """
    rows = Notification.objects.filter(topic=str(game.pk), kind="turn", data__turn=game.turn)
    waits = [(row, (row.finished_at if row.channel == Channel.MAIL else row.tried_at) or now) for row in rows]
    return [Stop(row.ready_at, until, Reason.UNTOLD) for row, until in waits if row.is_late(until)]
