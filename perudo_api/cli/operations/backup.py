"""Making a backup, and reading its file: a zip with a manifest, and each table in the text format of Postgres's COPY.

It holds only rows. The schema comes from the migrations that the manifest lists, so a backup needs no `pg_dump`
that matches the server's version, and can be restored on any Postgres.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from psycopg import sql

from perudo_api.common.data_folder import LocalError, private_file
from perudo_api.common.database.transactions import snapshot

FORMAT = "perudo-backup/1"
MAX_MANIFEST_BYTES = 2**20
_MANIFEST = "manifest.json"
_CORRUPTION_ERRORS = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError, OSError)

_COLUMNS = """
SELECT attname FROM pg_attribute
WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
"""


@dataclass(frozen=True)
class Manifest:
    version: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]  # By table.


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """Write the file atomically. Only its owner can read it."""
    try:
        with private_file(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            yield archive
    except OSError as error:
        raise LocalError(f"Cannot write {path}: {error.strerror}.") from None


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, **asdict(manifest)}, default=str))


@contextmanager
def reading(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Open a backup, after verifying every checksum."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise LocalError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        if file.read(2) != b"PK":
            raise LocalError(
                f"{path} is not a file that `perudo backup` made. If it is packed or encrypted, undo that."
            )
        try:
            archive = ZipFile(file)
            manifest = _read_manifest(archive, path)
            if broken := archive.testzip() or next((t for t in manifest.columns if t not in archive.namelist()), None):
                raise BadZipFile(f"its part {broken} is not as it was written")
        except _CORRUPTION_ERRORS as error:
            cause = "its end is missing" if "not a zip file" in str(error) else error
            raise LocalError(f"{path} is damaged ({cause}). Copy it again, or use another backup.") from None
        yield archive, manifest


def _read_manifest(archive: ZipFile, path: Path) -> Manifest:
    if _MANIFEST not in archive.namelist():
        raise LocalError(f"{path} is not a file that `perudo backup` made: it has no {_MANIFEST}.")
    with archive.open(_MANIFEST) as member:
        given = json.loads(member.read(MAX_MANIFEST_BYTES))
    if given["format"] != FORMAT:
        raise LocalError(f"{path} has the format {given['format']!r}, of a newer Perudo. Upgrade, then restore it.")
    return Manifest(
        version=str(given["version"]),
        made_at=datetime.fromisoformat(given["made_at"]),
        migrations=[(str(app), str(name)) for app, name in given["migrations"]],
        columns={table: [str(column) for column in columns] for table, columns in dict(given["columns"]).items()},
    )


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
    """Copy a snapshot while play goes on. It uses introspection, since the schema may differ from the models."""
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
