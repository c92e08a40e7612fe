"""Backs up a consistent snapshot of the database, while play continues.

Tables and columns come from introspection, since the schema may be older or newer than the models.
"""

from importlib.metadata import version
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from psycopg import sql

from perudo_api.cli.operations.archive import Manifest, write_manifest, writing
from perudo_api.common.data_folder import LocalError
from perudo_api.common.database.transactions import snapshot

_COLUMNS = """
SELECT attname FROM pg_attribute
WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
"""


def our_tables() -> list[str]:
    """List this project's tables, leaving out those of any other program in the same database."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]


def quote_names(*identifiers: str) -> str:
    return sql.SQL(", ").join(map(sql.Identifier, identifiers)).as_string()


def disable_timeouts() -> None:
    """Turn off, for this transaction, the timeouts that are meant for web requests."""
    with connection.cursor() as cursor:
        for limit in ("statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout"):
            cursor.execute(f"SET LOCAL {limit} = 0")


def back_up(path: Path) -> Manifest:
    tables = [table for table in our_tables() if table != MigrationRecorder.Migration._meta.db_table]
    if not tables:
        raise LocalError("This database has no data of Perudo's. Check --data-dir and PERUDO_DATABASE_URL.")
    with writing(path) as archive, snapshot(), connection.cursor() as cursor:
        disable_timeouts()
        # This blocks migrations, but not moves.
        cursor.execute(f"LOCK TABLE {quote_names(*tables)} IN ACCESS SHARE MODE")
        applied = list(MigrationRecorder(connection).applied_migrations())
        manifest = Manifest(version("perudo-server"), timezone.now(), applied, columns={})
        for table in tables:
            cursor.execute(_COLUMNS, [quote_names(table)])
            columns = manifest.columns[table] = [name for (name,) in cursor.fetchall()]
            with (
                archive.open(table, "w", force_zip64=True) as member,
                cursor.copy(f"COPY {quote_names(table)} ({quote_names(*columns)}) TO STDOUT") as rows,
            ):
                for row in rows:
                    member.write(row)
        write_manifest(archive, manifest)
    return manifest
