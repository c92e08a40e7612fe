"""The process that checks the settings and brings the database up to date, before a start.

What an operator can mend is one line. `--shared` is for a database that other machines use too.
"""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, OperationalError, ProgrammingError, connection, connections
from django.db.migrations.executor import MigrationExecutor

PATIENCE_SECONDS = 60
MAX_CLOCK_ERROR_SECONDS = 1.0

_LOCK = int.from_bytes(b"perudo")
# A failure to connect has no SQLSTATE, only words.
_WILL_NOT_PASS = re.compile(r"authentication|password|does not exist|pg_hba|no such (database|user)", re.IGNORECASE)


def main(options: list[str]) -> None:
    try:
        django.setup()
        settings.FROZEN_SECONDS = 0  # A migration may think for long between two statements.
        if "--shared" in options:
            _wait_for_the_database()
            _compare_clocks()
        if _is_behind():
            with _one_at_a_time():
                call_command("migrate", interactive=False, verbosity=0)
    except ImproperlyConfigured as error:
        sys.exit(f"perudo: {error}")
    except (OperationalError, ProgrammingError) as error:
        sys.exit(f"perudo: Cannot use the database: {_one_line(error)}")


def _wait_for_the_database() -> None:
    """After a power cut, machines come back in any order."""
    deadline, told = time.monotonic() + PATIENCE_SECONDS, False
    while True:
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1")  # A pooler lets us in without the database.
            return
        except OperationalError as error:
            if _WILL_NOT_PASS.search(str(error)) or time.monotonic() > deadline:
                raise
            if not told:
                print(
                    f"perudo: Waiting up to {PATIENCE_SECONDS} s for the database: {_one_line(error)}", file=sys.stderr
                )
            told = True
            connection.close()
            time.sleep(0.5)


def _compare_clocks() -> None:
    """One machine sets a deadline and another enforces it, so a wrong clock would take time from players."""
    with connection.cursor() as cursor:
        before = time.time()
        cursor.execute("SELECT extract(epoch FROM clock_timestamp())::float8")
        theirs, after = cursor.fetchone()[0], time.time()
    if (error := max(before - theirs, theirs - after)) > MAX_CLOCK_ERROR_SECONDS:
        raise ImproperlyConfigured(
            f"This machine's clock is {error:.1f} s {'ahead of' if before > theirs else 'behind'} the database's, "
            "which would cut turns short. Set both by NTP."
        )


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """The lock belongs to a transaction on a second connection, so it holds behind a pooler too."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other:
        other.set_autocommit(False)
        with other.cursor() as cursor:
            for limit in ("lock_timeout", "statement_timeout", "idle_in_transaction_session_timeout"):
                cursor.execute(f"SET LOCAL {limit} = 0")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        yield


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())


if __name__ == "__main__":
    main(sys.argv[1:])
