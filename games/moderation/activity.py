"""Counting a site's activity for the dashboard.

A small site is counted whenever the page is opened. On a large one that would take seconds, so a worker counts it every
few minutes, and the page says when.
"""

from datetime import UTC, datetime, time, timedelta

from django.db.models import Count, F, Max, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from accounts.models import Token, User
from games.models import Activity, Event, Game, PlayerStats, StoredMove
from games.models.game import RUNNING
from games.models.move import MoveStatus, Source
from perudo_api.outbox.models import DeliveryStatus, Notification

DAYS = 14
LARGE_SITE_EVENTS = 100_000
_APPLIED_WITHIN = timedelta(hours=1)  # A queued move counts for the day on which it was received, once it is applied.


def seen_today() -> Q:
    return Q(pk__in=Token.objects.filter(used_at__gt=timezone.now() - timedelta(days=1)).values("user"))


def serial_stallers() -> Q:
    """Match players who have missed at least five turns, and more than a quarter of their turns."""
    missed = PlayerStats.objects.annotate(missed=F("turns") - F("turns_in_time"))
    return Q(pk__in=missed.filter(missed__gte=5, turns__lt=4 * F("missed")).values("user"))


def shown_notifications() -> QuerySet[Notification]:
    """Leave out the notices that a report was handled, since their recipients are the reporters."""
    return Notification.objects.exclude(kind="notice", data__contains={"what": "handled"})


def store_counts() -> None:
    if (Event.objects.aggregate(last=Max("pk"))["last"] or 0) >= LARGE_SITE_EVENTS:
        count(Activity.objects.first()).save()


def count(earlier: Activity | None = None) -> Activity:
    """The days that had ended by the `earlier` count are taken from it."""
    now = timezone.now()
    dates = [now.date() - timedelta(days=back) for back in reversed(range(DAYS))]
    first = max(dates[0], (earlier.counted_at - _APPLIED_WITHIN).date()) if earlier else dates[0]
    moves = StoredMove.objects.filter(status=MoveStatus.APPLIED, received_at__gte=datetime.combine(first, time(), UTC))
    by_day = moves.values_list(TruncDate("received_at", tzinfo=UTC))
    counted = by_day.annotate(moves=Count("*"), timeouts=Count("source", filter=Q(source=Source.TIMEOUT)))
    known = (earlier.days if earlier else {}) | {str(day): numbers for day, *numbers in counted}
    return Activity(
        id=1,
        counted_at=now,
        running_games=Game.objects.filter(status__in=RUNNING).count(),
        seen_today=User.objects.filter(seen_today()).count(),
        serial_stallers=User.objects.filter(serial_stallers()).count(),
        bounces=shown_notifications().filter(fate=DeliveryStatus.BOUNCED).count(),
        days={str(day): known.get(str(day), [0, 0]) for day in dates},
    )
