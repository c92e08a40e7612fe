"""The site's pages and its banner."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import SiteText, User
from games.moderation.permissions import audit, require_administrator
from perudo_api.common.json_types import format_time

MAX_PAGE_LENGTH = 20_000
MAX_BANNER_LENGTH = 300


def published() -> QuerySet[SiteText]:
    return SiteText.objects.exclude(texts={}).filter(Q(until=None) | Q(until__gt=timezone.now()))


@transaction.atomic
def write(*, staff: User, name: str, texts: dict[str, str], until: datetime | None = None) -> bool:
    """Replace the text in each language given. An empty one removes it. Return whether anything has changed."""
    require_administrator(staff)
    row = SiteText.objects.select_for_update().get_or_create(name=name)[0]
    written = {language: text for language, text in (row.texts | texts).items() if text}
    until = until if written else None
    if (written, until) == (row.texts, row.until):
        return False
    before = _summary(row)
    row.texts, row.until, row.updated_at = written, until, timezone.now()
    row.save()
    reason = "The text was changed." if written else "The text was removed."
    audit(staff, f"write_{name}", "site", reason, before, dict.fromkeys(before) | _summary(row))
    return True


def _summary(row: SiteText) -> dict[str, object]:
    """The audit log is permanent, and a text may name people, so it gets only the lengths."""
    lengths: dict[str, object] = {f"characters_in_{language}": len(text) for language, text in row.texts.items()}
    return lengths | {"until": format_time(row.until)}
