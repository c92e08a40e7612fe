"""Locks that a frozen process cannot keep.

MERGED: Reading several tables as they were at one moment.

MERGED: What a task does when the database is down.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction

# In the statement that takes a lock, it has Postgres end a transaction that then falls silent, pooler or not.
SET_IDLE_TIMEOUT = "set_config('idle_in_transaction_session_timeout', %s, true)"
FROZEN_SECONDS = 5

logger = logging.getLogger(__name__)


def idle_timeout() -> str:
    """The value for UNLESS_FROZEN. A test, which is one long transaction, turns it off."""
    return f"{_seconds()}s"


def default_idle_timeout_setting() -> str:
    """For SET. It is longer, since a transaction with no game's lock may stop to hash a password."""
    return f"idle_in_transaction_session_timeout = '{3 * _seconds()}s'"


def _seconds() -> float:
    return getattr(settings, "FROZEN_SECONDS", FROZEN_SECONDS)


@contextmanager
def snapshot() -> Iterator[None]:
    """Without it, a move that commits between two queries would show half of itself. It takes no lock."""
    if connection.in_atomic_block:
        yield
        return
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


@contextmanager
def skip_if_database_is_down() -> Iterator[None]:
    """Give up, with one line in the log. The work is a row, and a later sweep finds it."""
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database failed: %s", " ".join(str(error).split()))
        connection.close()
