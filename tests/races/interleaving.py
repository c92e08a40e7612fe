"""Running one function in the middle of another, on a second connection, with no dependence on timing."""

import re
from concurrent.futures import ThreadPoolExecutor, wait
from unittest.mock import patch

from django.db import connection


class Interleaver:
    def __init__(self):
        self._other = ThreadPoolExecutor(1)
        self._other_pid = self._other.submit(_backend_pid).result()
        self._watcher = connection.copy()

    def close(self):
        self._other.submit(lambda: connection.close()).result()
        self._other.shutdown()
        self._watcher.close()

    def run(self, first, second, *, before, only):
        """Stop `first` before its statement number `before`, and run `second` until it ends or waits for a lock.

        Statements that match `only` are counted, and COMMIT is one. Return both results, or None if `first` has
        too few statements, in which case `second` has not run.
        """
        seen, started, commit = [], [], connection.commit

        def reach(sql):
            if re.match(only, sql.lstrip()):
                seen.append(sql)
                if len(seen) == before + 1:
                    started.append(self._other.submit(second))
                    while not (wait(started, 0.005).done or self._other_is_waiting()):
                        pass

        def on_statement(execute, sql, *rest):
            reach(sql)
            return execute(sql, *rest)

        def on_commit():
            reach("COMMIT")
            commit()

        try:
            with connection.execute_wrapper(on_statement), patch.object(connection, "commit", on_commit):
                result = first()
        finally:
            wait(started, 60)
        return (result, started[0].result(0)) if started else None

    def _other_is_waiting(self):
        with self._watcher.cursor() as cursor:
            cursor.execute("SELECT pg_blocking_pids(%s) <> '{}'", [self._other_pid])
            return cursor.fetchone()[0]


def _backend_pid():
    connection.ensure_connection()
    return connection.connection.info.backend_pid
