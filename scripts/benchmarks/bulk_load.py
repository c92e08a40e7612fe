"""Filling a stopped site's tables at the speed of the disk."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection, transaction

from perudo_api.cli.embedded.postgres import RECOVERY_SECONDS, Postgres
from perudo_api.common.data_folder import DataFolder
from scripts.benchmarks.report import progress
from scripts.benchmarks.server import Cluster

# They are flags, so they end with this run of Postgres.
_SETTINGS = (
    *("wal_level=minimal", "max_wal_senders=0", "fsync=off", "full_page_writes=off", "autovacuum=off"),
    *("maintenance_work_mem=1GB", "work_mem=256MB", "max_parallel_maintenance_workers=0", "jit=off"),
)
# Each gives the statements that drop and that create, in the order of creation.
_KEYS = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype IN ('p', 'u', 'f') AND ARRAY[conrelid, confrelid] && %s::regclass[]::oid[]
    ORDER BY contype = 'f'"""
_INDEXES = """
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = ANY(%s::regclass[]) AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)"""


@contextmanager
def loading(folder: DataFolder, tables: Sequence[str]) -> Iterator[Cluster]:
    """Empty `tables`, whose rows move to temporary tables named `original_…`, for the caller to fill them again.

    Their indexes and keys are built afterwards, which checks every new row against them.
    """
    postgres, cluster = Postgres(folder), Cluster(folder)
    postgres.command += [f"--{setting}" for setting in _SETTINGS]
    try:
        postgres.start()
        postgres.wait_until_ready(RECOVERY_SECONDS)
        cluster.use()
        with transaction.atomic():
            for table in tables:
                cluster.sql(f"CREATE TEMPORARY TABLE original_{table} AS TABLE {table}; ANALYZE original_{table}")
            cluster.sql("SET LOCAL session_replication_role = replica")  # It turns triggers off.
            cluster.sql(f"TRUNCATE {', '.join(tables)} CASCADE")
            parts = cluster.sql(_INDEXES, list(tables)) + cluster.sql(_KEYS, list(tables))
            for drop, _ in reversed(parts):
                cluster.sql(drop)
            yield cluster
            for _, create in progress(parts, "indexes and keys"):
                cluster.sql(create)
        cluster.sql("VACUUM (FREEZE, ANALYZE)")
    finally:
        connection.close()
        postgres.stop()
    os.sync()
