"""Locks that a frozen process cannot keep."""

from django.conf import settings

# In the statement that takes a lock, it has Postgres end a transaction that then falls silent, pooler or not.
UNLESS_FROZEN = "set_config('idle_in_transaction_session_timeout', %s, true)"
FROZEN_SECONDS = 5


def frozen_after() -> str:
    """The value for UNLESS_FROZEN. A test, which is one long transaction, turns it off."""
    return f"{getattr(settings, 'FROZEN_SECONDS', FROZEN_SECONDS)}s"
