"""Copying the database as it is at one moment. Play goes on meanwhile."""

from importlib.metadata import version
from pathlib import Path

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from perudo_api.common.snapshot import snapshot
from perudo_api.local.errors import LocalError
from perudo_api.operations.archive import Manifest, write_manifest, writing
from perudo_api.operations.tables import names, our_tables, take_all_the_time_needed

_COLUMNS = """
SELECT attname FROM pg_attribute
WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
"""


def back_up(path: Path) -> Manifest:
    tables = [table for table in our_tables() if table != MigrationRecorder.Migration._meta.db_table]
    if not tables:
        raise LocalError("This database has no data of Perudo's. Check --data-dir and PERUDO_DATABASE_URL.")
    with writing(path) as archive, snapshot(), connection.cursor() as cursor:
        take_all_the_time_needed()
        cursor.execute(f"LOCK TABLE {names(*tables)} IN ACCESS SHARE MODE")  # It holds off a migration, and no move.
        applied = list(MigrationRecorder(connection).applied_migrations())
        manifest = Manifest(version("perudo-server"), timezone.now(), applied, columns={})
        for table in tables:
            cursor.execute(_COLUMNS, [names(table)])
            columns = manifest.columns[table] = [name for (name,) in cursor.fetchall()]
            with (
                archive.open(table, "w", force_zip64=True) as member,
                cursor.copy(f"COPY {names(table)} ({names(*columns)}) TO STDOUT") as rows,
            ):
                for row in rows:
                    member.write(row)
        write_manifest(archive, manifest)
    return manifest
