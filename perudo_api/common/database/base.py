"""Django's backend for Postgres, with prepared statements, and a health check that costs no round trip."""

import select
from functools import cached_property
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations
from django.db.backends.utils import debug_transaction
from django.db.utils import DatabaseErrorWrapper

from perudo_api.common.database.statements import PreparedStatements, Rows
from perudo_api.common.database.transactions import StatementFailed, default_idle_timeout_setting


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: Any, params: Any) -> Any:
        return sql if isinstance(cursor, PreparedStatements) else super().last_executed_query(cursor, sql, params)


_READ_ONLY = "25006"
# Connection, credentials, missing database, read-only, resources such as disk, shutdown, I/O, configuration file.
_DATABASE_WIDE = ("08", "28", "3D", _READ_ONLY, "53", "57P", "58", "F0")


class _Errors(DatabaseErrorWrapper):
    """Raises OperationalError for a failure of the whole database or of the session, and for nothing else."""

    wrapper: "DatabaseWrapper"

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        if isinstance(error, psycopg.Error):
            connection, state = self.wrapper.connection, error.sqlstate or ""
            ended = error.diag.severity_nonlocalized == "FATAL" or (connection is not None and connection.broken)
            if state == _READ_ONLY:  # It may have become a standby. A new connection finds the primary.
                self.wrapper.close_at = 0
            if ended or state.startswith(_DATABASE_WIDE):
                kind = psycopg.OperationalError
            elif state and isinstance(error, psycopg.OperationalError):
                raise StatementFailed(*error.args).with_traceback(traceback) from error
        super().__exit__(kind, error, traceback)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    _pooled = False

    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _Errors(self)

    def init_connection_state(self) -> None:
        super().init_connection_state()
        connection: psycopg.Connection[Any] = self.connection
        self._pooled = not is_direct_connection(connection)
        self._statements: Any = PreparedStatements(connection, prepare=not self._pooled)
        if not self._pooled:
            # The prepared statements look rows up by key, so one plan suits all their parameters.
            connection.execute(f"SET plan_cache_mode = force_generic_plan; SET {default_idle_timeout_setting()}")

    def _set_autocommit(self, autocommit: bool) -> None:
        with self.wrap_database_errors:
            self.connection.autocommit = autocommit
            if self._pooled and not autocommit:  # A pooler shares the session, so set it for each transaction.
                self.connection.execute(f"SET LOCAL {default_idle_timeout_setting()}")

    def _commit(self) -> None:
        if self.connection is not None:
            with debug_transaction(self, "COMMIT"), self.wrap_database_errors:
                self._statements.commit()

    def run(self, sql: str, values: tuple[object, ...]) -> Rows:
        self.close_if_health_check_failed()
        if self.connection is None:
            self.ensure_connection()
        wrap = self.make_debug_cursor if self.queries_logged else self.make_cursor
        cursor: Any = wrap(self._statements)  # Django's wrapper translates errors and logs queries.
        rows: Rows = cursor.execute(sql, values)
        return rows

    def close_if_health_check_failed(self) -> None:
        """A server that stops closes its sockets, so an idle one with nothing to read needs no `SELECT 1`."""
        if not self.health_check_done and self.connection is not None and not self.connection.closed:
            socket = select.poll()
            socket.register(self.connection.fileno(), select.POLLIN)
            self.health_check_done = not socket.poll(0)
        super().close_if_health_check_failed()


def is_direct_connection(connection: psycopg.Connection[Any]) -> bool:
    """Return False behind a pooler, which reports a fake process id, and may change sessions between transactions."""
    return connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,)
