"""What `dashboard/evidence.html` shows of some reports: their chat and their games."""

from typing import Any

from django.db.models import QuerySet

from games.admin.timeline import timeline
from games.models import Report


def evidence_of(reports: QuerySet[Report]) -> dict[str, Any]:
    shown = list(reports.select_related("reporter", "moderator", "game", "message").prefetch_related("lines__user"))
    games = dict.fromkeys(report.game for report in shown)
    return {"reports": shown, "timelines": [timeline(game) for game in games if game]}
