"""Locks that a frozen process cannot keep."""

from django.conf import settings

# In the statement that takes a lock, it has Postgres end a transaction that then falls silent, pooler or not.
UNLESS_FROZEN = "set_config('idle_in_transaction_session_timeout', %s, true)"
FROZEN_SECONDS = 5


def frozen_after() -> str:
    """The value for UNLESS_FROZEN. A test, which is one long transaction, turns it off."""
    return f"{_seconds()}s"


def limit_on_any_transaction() -> str:
    """For SET. It is longer, since a transaction with no game's lock may stop to hash a password."""
    return f"idle_in_transaction_session_timeout = '{3 * _seconds()}s'"


def _seconds() -> float:
    return getattr(settings, "FROZEN_SECONDS", FROZEN_SECONDS)
