"""Cheap ways to make and empty a test database."""

import os


def is_parallel():
    return "PYTEST_XDIST_WORKER" in os.environ


def template_folder(tmp_path_factory):
    """Return where `copy_migrated_database` keeps its template, which all of this run's workers share."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if is_parallel() else base) / "template"


def empty_tables(style, tables, **options):
    """Stands in for Django's `sql_flush`. Its TRUNCATE makes every table's and index's file anew, which is slow."""
    no_triggers = "SET LOCAL session_replication_role = replica;"  # That includes the checks of foreign keys.
    return [no_triggers + "".join(f'DELETE FROM "{table}";' for table in tables)]
