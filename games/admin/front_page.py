"""The front page: pending moderation work, activity figures, and the health of the background workers."""

import json
from collections.abc import Iterator
from datetime import date
from typing import Any

from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from games.admin.base import staff_of
from games.admin.games import failing, stuck
from games.admin.groups import stuck_tournaments
from games.admin.players import OPEN_APPEALS
from games.admin.reports import UNREVIEWED, queue
from games.models import Activity, Backup, Game, Heartbeat, Role, Sanction, Tournament
from games.moderation import activity, cheating
from games.play.outages import MAX_HEARTBEAT_GAP
from perudo_api.outbox import daily_limit


def front_page(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    now, waiting = timezone.now(), queue(staff_of(request))
    due = Game.objects.filter(due_at__lte=now)
    # The sweep's lag is the age of the oldest overdue game or of the workers' heartbeat, whichever is greater.
    moments = [
        *due.order_by("due_at").values_list("due_at", flat=True)[:1],
        *Heartbeat.objects.filter(role=Role.WORKER).values_list("at", flat=True),
    ]
    lag = int(max(((now - moment).total_seconds() for moment in moments if moment), default=0))
    postponed = Game.objects.filter(failing(), due_at__gt=now)  # Any other game with a queue is due.
    queued = sum(games.aggregate(n=Sum("queued"))["n"] or 0 for games in (due, postponed))
    stored = Activity.objects.first()
    counts = stored or activity.count()
    signs = cheating.visible_to(staff_of(request)).filter(UNREVIEWED).count()
    running = Tournament.objects.filter(status=Tournament.Status.ACTIVE).count()
    overdue = Tournament.objects.filter(stuck_tournaments()).count()
    groups = {
        "For a moderator": [
            _figure("Reported players", waiting.count(), "games_reportedplayer", alarm=0),
            _figure("Open appeals", Sanction.objects.filter(OPEN_APPEALS).count(), "games_sanction", "appeal=open", 0),
            _figure("Signs of cheating", signs, "games_pairevidence"),
            _figure("Serial stallers", counts.serial_stallers, "accounts_user", "who=serial_stallers"),
        ],
        "Play": [
            _figure("Running games", counts.running_games, "games_game", "health=running"),
            _figure("Running tournaments", running, "games_tournament", "status__exact=active"),
            _figure("Players seen today", counts.seen_today, "accounts_user", "who=seen_today"),
        ],
        "Health": [
            _figure("Sweep is late by (s)", lag, "games_game", "health=stuck", 10),
            _figure("Queued moves", queued, "games_game", "health=queued_moves", 100),
            _figure("Failing games", Game.objects.filter(failing()).count(), "games_game", "health=failing", 0),
            _figure("Stuck games", Game.objects.filter(stuck()).count(), "games_game", "health=stuck", 0),
            _figure("Stuck tournaments", overdue, "games_tournament", "attention=stuck", 0),
            _figure(
                "In the outbox",
                activity.shown_notifications().filter(due_at__isnull=False).count(),
                "outbox_notification",
                "fate__exact=pending",
            ),
            _figure("Bounces", counts.bounces, "outbox_notification", "fate__exact=bounced"),
            *_mail_figures(),
        ],
    }
    shown = {"groups": groups, "waiting": waiting[:10], "backup": Backup.newest(), "charts": _charts(counts.days)}
    return context | {"title": "Today", "stored": stored, **shown}


def _mail_figures() -> Iterator[dict[str, Any]]:
    if settings.MAIL_ACCOUNT and (beat := Heartbeat.objects.filter(role=Role.MAILBOX).first()):
        age, most = int((timezone.now() - beat.at).total_seconds()), MAX_HEARTBEAT_GAP[Role.MAILBOX].total_seconds()
        yield _figure("Mailbox is unread for (s)", max(age, 0), "games_game", "health=running", most)
    if limit := settings.MAIL_DAILY_LIMIT:
        outbox = "outbox_notification"
        yield _figure(f"Mails in 24 hours, of {limit:,}", daily_limit.sent().count(), outbox, "", limit - 1)
        yield _figure("Mails over the limit", daily_limit.waiting().count(), outbox, "fate__exact=pending", 0)


def _figure(label: str, value: int, model: str, query: str = "", alarm: float = float("inf")) -> dict[str, Any]:
    return {
        "label": label,
        "value": value,
        "url": f"{reverse(f'admin:{model}_changelist')}?{query}",
        "alarm": value > alarm,
    }


def _charts(days: dict[str, list[int]]) -> dict[str, str]:
    labels = [f"{day.day} {day:%b}" for day in map(date.fromisoformat, sorted(days))]

    def chart(name: str, column: int) -> str:
        data = [days[day][column] for day in sorted(days)]
        bars = {"label": name, "data": data, "backgroundColor": "var(--color-primary-600)", "maxBarThickness": 24}
        return json.dumps({"labels": labels, "datasets": [bars | {"displayYAxis": True}]})

    return {name: chart(name, column) for column, name in enumerate(("Moves", "Timeouts"))}
