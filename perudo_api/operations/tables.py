"""Our tables, as the database has them now. They may be older or newer than the models."""

from django.apps import apps
from django.db import connection
from psycopg import sql


def our_tables() -> list[str]:
    """A table of another program in the same database is left alone."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]


def names(*identifiers: str) -> str:
    return sql.SQL(", ").join(map(sql.Identifier, identifiers)).as_string()


def take_all_the_time_needed() -> None:
    """Lift, for this transaction, the limits that suit a request."""
    with connection.cursor() as cursor:
        for limit in ("statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout"):
            cursor.execute(f"SET LOCAL {limit} = 0")
