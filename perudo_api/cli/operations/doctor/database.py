"""Whether Postgres is reachable, has this version's migrations, and commits durably."""

from collections.abc import Iterator

import psycopg
from django.conf import settings
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from perudo_api.cli.embedded.migrate import MAX_CLOCK_ERROR_SECONDS
from perudo_api.cli.embedded.postgres import is_embedded
from perudo_api.cli.operations.doctor.findings import Finding, cause, failure, ok, warning
from perudo_api.common.database.base import is_direct_connection
from perudo_api.server.listener import CHECK_SECONDS, listen_parameters


def check_connection() -> Finding:
    try:
        executor = MigrationExecutor(connection)
    except Error as error:
        if is_embedded():
            fix = f"Start it with `perudo up`. If that is running, read {settings.DATA_DIR / 'postgres/postgres.log'}."
            return failure(f"The Postgres of {settings.DATA_DIR} does not answer.", fix)
        fix = "Start Postgres, or correct the host, port, user, password and name in PERUDO_DATABASE_URL."
        return failure(f"It cannot be used: {cause(error)}.", fix)
    loader = executor.loader
    if missing := executor.migration_plan(loader.graph.leaf_nodes()):
        return failure(f"It lacks {len(missing)} of this version's migrations.", "Run `perudo manage migrate`.")
    if any(app in loader.migrated_apps for app, _ in loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        return failure("A newer Perudo has migrated it.", "Upgrade this machine.")
    return ok(f"Postgres {connection.get_database_version()[0]} answers, and is migrated.")


def check() -> Iterator[Finding]:
    with connection.cursor() as cursor:
        before = timezone.now()
        cursor.execute(
            "SELECT clock_timestamp(), current_setting('transaction_read_only'), current_setting('fsync'), "
            "current_setting('synchronous_commit')"
        )
        database_time, read_only, *durability = cursor.fetchone()
    if (skew := max(before - database_time, database_time - timezone.now()).total_seconds()) > MAX_CLOCK_ERROR_SECONDS:
        yield failure(
            f"Its clock and this machine's differ by {skew:.0f} s, which skews deadlines.", "Run NTP on every machine."
        )
    if read_only == "on":
        yield failure("It is read-only.", "Name the primary in PERUDO_DATABASE_URL, and allow it to write.")
    for name, value in zip(("fsync", "synchronous_commit"), durability, strict=True):
        if value == "off":
            yield failure(f"{name} is off, so a crash can lose acknowledged moves.", f"Set {name} = on in Postgres.")
    yield from _check_listen()


def _check_listen() -> Iterator[Finding]:
    """A web server that cannot LISTEN logs no error, and falls back on polling."""
    late = f"Streams are up to {CHECK_SECONDS} s late"
    fix = "Set PERUDO_DATABASE_LISTEN_URL to a direct connection to the same database."
    try:
        with psycopg.connect(autocommit=True, **listen_parameters()) as listen_connection:
            if not is_direct_connection(listen_connection):
                yield warning(f"{late}, since a pooler is in the way of LISTEN.", fix)
    except psycopg.Error as error:
        yield warning(f"{late}, since LISTEN cannot connect: {cause(error)}.", fix)
