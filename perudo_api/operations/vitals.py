"""How far behind the server is. Each figure is read from the database by an index, so every machine gives the same."""

from datetime import datetime

from django.db.models import Count, Min
from django.utils import timezone

from games.models import Game, Heartbeat
from perudo_api.outbox.models import Channel, Notification


def age(moment: datetime | None) -> float:
    return max((timezone.now() - moment).total_seconds(), 0) if moment else 0


def sweep_lag() -> float:
    return age(Game.objects.filter(due_at__isnull=False).aggregate(first=Min("due_at"))["first"])


def heartbeat_ages() -> dict[str, float]:
    return {beat.role: age(beat.at) for beat in Heartbeat.objects.all()}


def outbox() -> dict[str, tuple[int, float]]:
    """By channel: how many are pending, and the age of the oldest. One that is held for quiet hours has no age yet."""
    pending = Notification.objects.filter(due_at__isnull=False).values_list("channel")
    found = pending.annotate(count=Count("*"), oldest=Min("ready_at"))
    return dict.fromkeys(Channel.values, (0, 0.0)) | {channel: (count, age(oldest)) for channel, count, oldest in found}
