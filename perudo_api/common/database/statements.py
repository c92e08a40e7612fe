"""Running a prepared statement in one call to libpq.

psycopg's cursor releases the GIL seven times for each statement, and each time another request's thread takes it.
With psycopg's own prepared statements, a move measured 15% more expensive, which is why this module exists. It uses
psycopg's internals, so pyproject.toml caps psycopg at the minor version that is tested.
"""

import re
from itertools import count
from typing import Any, NamedTuple

import psycopg
from psycopg.adapt import Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus, TransactionStatus
from psycopg.pq.abc import PGresult

Rows = list[tuple[Any, ...]]

MOST_PREPARED = 200


class Query(NamedTuple):
    """Some SQL with its parameters, to be run as part of a larger statement."""

    sql: str
    values: tuple[object, ...] = ()


class PreparedStatements:
    """A minimal replacement for a cursor. Each value is sent as its `str`, and Postgres infers its type."""

    def __init__(self, connection: psycopg.Connection[Any], *, prepare: bool) -> None:
        self._connection, self._pgconn, self._prepare = connection, connection.pgconn, prepare
        self._names: dict[str, bytes] = {}
        self._loader = Transformer(connection)

    def execute(self, sql: str, values: tuple[object, ...]) -> Rows:
        texts: list[Any] = [None if value is None else str(value).encode() for value in values]
        if any(text and 0 in text for text in texts):  # libpq would truncate the text there.
            raise psycopg.DataError("A text for Postgres cannot hold a NUL.")
        if not self._connection.autocommit and self._pgconn.transaction_status == TransactionStatus.IDLE:
            self._checked(self._pgconn.exec_(b"BEGIN"))
        if self._prepare:
            result = self._pgconn.exec_prepared(self._names.get(sql) or self._name(sql), texts)
        else:
            result = self._pgconn.exec_params(_numbered(sql), texts)
        self._loader.set_pgresult(self._checked(result))
        return self._loader.load_rows(0, result.ntuples, tuple)

    def commit(self) -> None:
        if self._pgconn.transaction_status != TransactionStatus.IDLE:
            self._checked(self._pgconn.exec_(b"COMMIT"))

    def _name(self, sql: str) -> bytes:
        if len(self._names) == MOST_PREPARED:
            self._checked(self._pgconn.exec_(b"DEALLOCATE ALL"))
            self._names.clear()
        name = b"statement%d" % len(self._names)
        self._checked(self._pgconn.prepare(name, _numbered(sql)))
        self._names[sql] = name
        return name

    def _checked(self, result: PGresult) -> PGresult:
        if result.status in (ExecStatus.TUPLES_OK, ExecStatus.COMMAND_OK):
            return result
        if self._connection.closed:  # A closed connection is always an OperationalError, whatever error came last.
            raise psycopg.OperationalError(self._pgconn.get_error_message())
        raise error_from_result(result)


def _numbered(sql: str) -> bytes:
    numbers = count(1)
    return re.sub("%s", lambda _: f"${next(numbers)}", sql).encode()
