"""Helpers around transactions: idle timeouts, consistent reads, and background work while the database is down."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction

from perudo_api.common.service_log import database_log

# Select this in the statement that takes a lock. Postgres then ends the transaction if it stays idle, so a frozen
# process cannot keep the lock. The setting is local to the transaction, and so works behind a pooler too.
SET_IDLE_TIMEOUT = "set_config('idle_in_transaction_session_timeout', %s, true)"
FROZEN_SECONDS = 5


class StatementFailed(DatabaseError):
    """Postgres refused one statement, as for a deadlock or a limit, and still works for others.

    Django would raise OperationalError. Here that is kept for failures of the whole database.
    """


def is_database_failure(error: BaseException) -> bool:
    return isinstance(error, OperationalError | InterfaceError)


def idle_timeout() -> str:
    """Return the parameter for SET_IDLE_TIMEOUT. Tests set FROZEN_SECONDS to 0, since each is one long transaction."""
    return f"{_seconds()}s"


def lock_timeout() -> str:
    """Return how long to wait for a game's lock: long enough for Postgres to end a frozen holder's transaction."""
    return f"{2 * _seconds()}s"


def default_idle_timeout_setting() -> str:
    """Return the argument of SET for all other transactions. It is longer, since they may pause to hash a password."""
    return f"idle_in_transaction_session_timeout = '{3 * _seconds()}s'"


def _seconds() -> float:
    return getattr(settings, "FROZEN_SECONDS", FROZEN_SECONDS)


@contextmanager
def snapshot() -> Iterator[None]:
    """Read several tables as of one moment, with no lock. Otherwise a move could commit between two of the queries."""
    if connection.in_atomic_block:
        yield
        return
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


@contextmanager
def skip_if_database_is_down() -> Iterator[None]:
    """Report a database failure and go on. Pending work is stored in rows, so a later run finds it."""
    connection.health_check_done = False  # A connection that was lost while idle is replaced, and is no new failure.
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        database_log.failed(error)
        connection.close()
    else:
        database_log.worked()


def try_advisory_lock(name: str) -> bool:
    """Like `advisory_lock`, but return False at once if another transaction has the name."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(hashtextextended(%s, 0))", [name])
        return bool(cursor.fetchone()[0])


def advisory_lock(name: str) -> None:
    """Wait for every other transaction that has taken this name, and hold it until this one ends."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])
