"""Replaces the database with a backup. It is one transaction, so an interrupted restore changes nothing."""

import time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from accounts.models import MailedLink
from games.clocks.heartbeat import INTERVAL_SECONDS
from games.mail.inbound.mailbox_poller import PASS_SECONDS
from games.models import Role
from games.restore import restart_games
from perudo_api.cli.embedded.postgres import is_embedded
from perudo_api.cli.operations import backup_history
from perudo_api.cli.operations.backup import Manifest, disable_timeouts, our_tables, quote_names
from perudo_api.common.data_folder import LocalError

_POLLER_SILENCE_SECONDS = PASS_SECONDS + 10  # A running poller has finished another pass by then.
_TRIGGER_FUNCTIONS = """
SELECT DISTINCT tgfoid::regprocedure::text FROM pg_trigger WHERE NOT tgisinternal AND tgrelid::regclass::text = ANY(%s)
"""


def restore(archive: ZipFile, manifest: Manifest, *, replace: bool) -> int:
    """Return how many games were open."""
    known = MigrationExecutor(connection).loader.graph.nodes
    if unknown := [".".join(migration) for migration in manifest.migrations if migration not in known]:
        raise LocalError(
            f"This backup was made by a newer Perudo ({manifest.version}, with the migration {unknown[0]}). "
            "Upgrade, then restore it."
        )
    _require_no_server()
    settings.FROZEN_SECONDS = 0  # Otherwise locking a game would set the idle timeout again.
    with transaction.atomic():
        disable_timeouts()
        if not replace and (accounts := _count_accounts()):
            raise LocalError(
                f"This database is in use: it has {accounts} account{'s' * (accounts != 1)}. To lose all that is in "
                "it, add --replace. To keep it, restore to another --data-dir or database."
            )
        _drop_tables()
        _make_tables(manifest)
        _load(archive, manifest)
        _migrate()
        _revoke_stale_credentials()
        backup_history.record(Path(archive.filename or ""), manifest, restored=True)  # A backup does not list itself.
        games = restart_games(backup_at=manifest.made_at)
        connection.run_on_commit.clear()  # No server is running, so send no tasks or notifications.
    return games


def _require_no_server() -> None:
    """Detect a running server, on any machine, by whether the heartbeats change."""
    heartbeats = "SELECT role, at FROM games_heartbeat ORDER BY role"
    if "games_heartbeat" not in our_tables() or not (before := _query(heartbeats)):
        return

    def watch(times: int, pause: float) -> None:
        for _ in range(times):
            time.sleep(pause)
            if _query(heartbeats) != before:
                raise LocalError("A server is running on this database. Stop it on every machine, then restore.")

    watch(4, INTERVAL_SECONDS)
    if not is_embedded() and (read_at := dict(before).get(Role.MAILBOX)):  # Only then can a poller run alone.
        left = _POLLER_SILENCE_SECONDS - max(int((timezone.now() - read_at).total_seconds()), 0)
        if left > 0:
            print(f"Waiting {left} s, to be sure that no mailbox poller is running.", flush=True)
            watch(left, 1)


def _query(sql: str, *values: int) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def _count_accounts() -> int:
    return int(_query("SELECT count(*) FROM accounts_user")[0][0]) if "accounts_user" in our_tables() else 0


def _drop_tables() -> None:
    if tables := our_tables():
        with connection.cursor() as cursor:
            cursor.execute(_TRIGGER_FUNCTIONS, [tables])
            functions = [name for (name,) in cursor.fetchall()]
            connection.check_constraints()
            cursor.execute(f"DROP TABLE {quote_names(*tables)} CASCADE")
            for function in functions:
                cursor.execute(f"DROP FUNCTION {function}")


def _make_tables(manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    graph, wanted = executor.loader.graph, set(manifest.migrations)
    in_order = dict.fromkeys(step for leaf in graph.leaf_nodes() for step in graph.forwards_plan(leaf))
    executor.migrate([], plan=[(graph.nodes[step], False) for step in in_order if step in wanted])


def _load(archive: ZipFile, manifest: Manifest) -> None:
    tables = [table for table in our_tables() if table in manifest.columns]
    with connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {quote_names(*tables)}")
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for table in tables:
            command = f"COPY {quote_names(table)} ({quote_names(*manifest.columns[table])}) FROM STDIN"
            with archive.open(table) as member, cursor.copy(command) as rows:
                while chunk := member.read(2**20):
                    rows.write(chunk)
        cursor.execute(f"ANALYZE {quote_names(*tables)}")
        connection.check_constraints()
        models = [model for model in apps.get_models(include_auto_created=True) if model._meta.db_table in tables]
        for command in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(command)


def _migrate() -> None:
    """Postgres cannot alter a table that has deferred constraint checks pending, so run them after each migration."""
    executor = MigrationExecutor(connection, lambda *progress: connection.check_constraints())
    executor.migrate(executor.loader.graph.leaf_nodes())
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def _revoke_stale_credentials() -> None:
    """Since the backup, single-use links may have been used, and staff may have signed out."""
    # An undo link stays: if it was used to recover a stolen account, the restore has reverted that recovery.
    MailedLink.objects.exclude(purpose="undo").delete()
    Session.objects.all().delete()
    # A stream ticket names a token by id, so ids that were issued after the backup must never be reused.
    skip = "SELECT setval(pg_get_serial_sequence('accounts_token', 'id'), greatest(max(id), %s)) FROM accounts_token"
    _query(skip, time.time_ns() // 1000)
