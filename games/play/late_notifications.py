"""The time for which a player could not know that it was their turn, through our fault."""

from datetime import datetime

from games.engine.clock import MAX_UNTOLD, Reason, Stop
from games.models import Game
from perudo_api.common.database.reading import build, run_for_json
from perudo_api.outbox import daily_limit, lanes
from perudo_api.outbox.models import LATE_AFTER, Channel, Notification

_OF_A_TURN = """
    SELECT to_json(n)::text FROM outbox_notification n WHERE topic = %s AND kind = 'turn' AND data->'turn' = %s"""


def late_notifications(game: Game, now: datetime) -> list[Stop]:
    """Return the time for which this turn's notifications were late through our fault.

    An email waits until our mail server accepts it, and a push until its first attempt. The wait is ours until the
    outbox gets to that player. After that it is the player's own, except while the whole lane is down.
    """
    stops = set()
    for columns in run_for_json(_OF_A_TURN, game.pk, game.turn):
        row = build(Notification, columns)
        until = (row.finished_at if row.channel == Channel.MAIL else row.tried_at) or now
        own_from = min(row.own_wait_from or until, until)
        if row.is_late(own_from):
            stops.add(Stop(row.ready_at, own_from, Reason.UNTOLD))
        # A wait for the daily limit is sure to end, so it is given back even beyond MAX_UNTOLD.
        if row.data.get(daily_limit.WAS_HELD) and own_from - row.ready_at > MAX_UNTOLD:
            stops.add(Stop(row.ready_at + MAX_UNTOLD, own_from, Reason.OUTAGE))
        if until - own_from > LATE_AFTER:
            for start, end in lanes.outages(row.channel, since=own_from, now=now):
                if start < until:
                    stops.add(Stop(max(start, own_from), min(end, until), Reason.UNTOLD))
    return sorted(stops)
