"""Limits that the web server enforces before a request reaches our code."""

import socket

from tests.limits.caps import capped
from tests.limits.table import row


def status(system, target="/healthz", more_headers=0):
    headers = "Host: localhost\r\n" + "".join(f"X-{number}: 1\r\n" for number in range(more_headers))
    with capped(), socket.create_connection(("127.0.0.1", system.port), timeout=60) as connection:
        connection.sendall(f"GET {target} HTTP/1.1\r\n{headers}\r\n".encode())
        return int(connection.makefile("rb").readline().split()[1])


@row("Path and query")
def test_a_path_and_its_query(system, most):
    assert [status(system, "/healthz?".ljust(size, "x")) for size in (most, most + 1)] == [200, 414]


@row("Headers")
def test_headers(system, most):
    assert [status(system, more_headers=count - 1) for count in (most, most + 1)] == [200, 431]
