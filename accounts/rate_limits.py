"""Rate limits. They are counted in Postgres, in one statement, so they hold across processes."""

import math
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from accounts.models import RateCounter
from perudo_api.common.database.reading import run
from perudo_api.common.database.statements import Query
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.problems import rate_limited
from perudo_api.common.text import digest

# The limit, the window in seconds, and the noun for the error message.
RATES = {
    "write": (600, 60, ErrorText("rate_write", "requests")),
    "anonymous_write": (120, 60, ErrorText("rate_anonymous_write", "requests from your network")),
    "sign_up": (60, 3600, ErrorText("rate_sign_up", "new accounts from your network")),
    "guess": (10, 900, ErrorText("rate_guess", "wrong passwords")),
    "guess_from_anywhere": (100, 3600, ErrorText("rate_guess_from_anywhere", "wrong passwords for this name")),
    "code": (10, 900, ErrorText("rate_code", "wrong codes for this address")),
    "chat": (20, 60, ErrorText("rate_chat", "messages")),
    "report": (20, 86400, ErrorText("rate_report", "reports")),
    "export": (5, 3600, ErrorText("rate_export", "exports")),
}

_COUNT = """
    INSERT INTO accounts_ratecounter AS counter {source}
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN counter.resets_at <= %s THEN 1 ELSE counter.count + 1 END,
        resets_at = CASE WHEN counter.resets_at <= %s THEN excluded.resets_at ELSE counter.resets_at END
    RETURNING count, resets_at
"""
_COUNT_BY_KEY = _COUNT.format(source="VALUES (%s, 1, %s)")
_KEY_OF_A_USER = "encode(sha256(convert_to(%s || ' ' || user_id, 'UTF8')), 'hex')"  # The same as `_key`.
_COUNT_BY_USER = _COUNT.format(source=f"SELECT {_KEY_OF_A_USER}, 1, %s FROM requester")


def count_request(rate: str, who: object) -> None:
    if not settings.RATE_LIMITS:
        return
    [(count, resets_at)] = run(_COUNT_BY_KEY, _key(rate, who), *_window(rate))
    require_within_limit(rate, count, resets_at)


def counting_query(rate: str) -> Query:
    """Count a request as part of a larger statement, for the `user_id` of its table `requester`, if that has a row."""
    return Query(_COUNT_BY_USER, (rate, *_window(rate)))


def require_within_limit(rate: str, count: int, resets_at: datetime) -> None:
    most, _, what = RATES[rate]
    if count > most:
        wait = max(math.ceil((resets_at - timezone.now()).total_seconds()), 1)
        detail = ErrorText("rate_limited", "That is too many {what}. Try again in {wait} s.", what=what, wait=wait)
        raise rate_limited(detail, wait)


def reset(rate: str, who: object) -> None:
    RateCounter.objects.filter(key=_key(rate, who)).delete()


def _window(rate: str) -> tuple[datetime, datetime, datetime]:
    now = timezone.now()
    return now + timedelta(seconds=RATES[rate][1]), now, now


def _key(rate: str, who: object) -> str:
    return digest(f"{rate} {who}")
