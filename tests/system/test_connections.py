"""Connections that send no request, against a web server that has few open files, so that a small flood fills it."""

import http.client
import json
import resource
import select
import socket
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

import pytest

from tests.limits.table import row
from tests.support import system as systems
from tests.support.match import Match
from tests.support.system import System, eventually

OPEN_FILES = 600
FLOODER, OTHER, PROXY = "127.0.0.9", "127.0.0.2", "127.0.0.3"
HTTP2 = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0"
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
NO_BODY_YET = b"POST /api/v1/accounts HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(systems, "PERUDO", ["prlimit", f"--nofile={OPEN_FILES}", *systems.PERUDO])
        with System(tmp_path_factory.mktemp("connections") / "data", PERUDO_TRUSTED_PROXIES=PROXY) as running:
            yield running
            # asyncio loses a stop signal that arrives while its wake-up pipe is full, as just after a flood.
            eventually(running.is_ready)
    assert "Traceback" not in running.output()


def connect(system, source, sent=b""):
    connection = socket.create_connection(("127.0.0.1", system.port), timeout=30, source_address=(source, 0))
    with suppress(ConnectionError):
        connection.sendall(sent)
    return connection


def is_closed(connection):
    poll = select.poll()
    poll.register(connection, select.POLLRDHUP)
    return bool(poll.poll(0))


def open_stream(system, match, source):
    headers = f"Host: localhost\r\nAuthorization: Bearer {match.players[0].token}\r\nAccept: text/event-stream"
    stream = connect(system, source, f"GET /api/v1{match.path}/stream HTTP/1.1\r\n{headers}\r\n\r\n".encode())
    assert stream.recv(12) == b"HTTP/1.1 200"
    return stream


@contextmanager
def flood(system, sent):
    """Hold more connections than the server can, and open a new one for each that it closes."""
    held, stopped = [connect(system, FLOODER, sent) for _ in range(2 * OPEN_FILES)], threading.Event()

    def reconnect():
        while not stopped.wait(0.01):
            for index, connection in enumerate(held):
                if is_closed(connection):
                    connection.close()
                    held[index] = connect(system, FLOODER, sent)

    thread = threading.Thread(target=reconnect)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
        for connection in held:
            connection.close()


def move_from(system, match, player, source):
    connection = http.client.HTTPConnection("127.0.0.1", system.port, timeout=20, source_address=(source, 0))
    body = json.dumps({"type": "bid", "quantity": 1, "face": 2, "turn": 0})
    headers = {"Authorization": f"Bearer {player.token}", "Content-Type": "application/json"}
    connection.request("POST", f"/api/v1{match.path}/moves", body, headers)
    with connection.getresponse() as response:
        connection.close()
        return response.status


@pytest.mark.parametrize("sent", [b"", NO_BODY_YET], ids=["silent", "no body"])
def test_moves_are_played_during_a_flood(system, sent):
    match = Match(system.player(), system.player())
    with ExitStack() as stack:
        kept = [open_stream(system, match, FLOODER), connect(system, OTHER)]
        kept += [connect(system, PROXY) for _ in range(20)]
        for connection in kept:
            stack.enter_context(connection)
        mover = match.mover
        with flood(system, sent):
            assert move_from(system, match, mover, OTHER) == 201
        assert not any(map(is_closed, kept))


@row("Time to send the headers, or between requests")
def test_a_connection_without_a_request_is_closed(system, most):
    match = Match(system.player(), system.player())
    with ExitStack() as stack:
        stream = stack.enter_context(open_stream(system, match, OTHER))
        idle = [stack.enter_context(connect(system, OTHER, sent)) for sent in (b"", b"P", HEALTH[:-2], HEALTH, HTTP2)]
        time.sleep(most - 10)
        assert not any(map(is_closed, idle))
        idle[2].sendall(b"X-More: 1\r\n")
        eventually(lambda: all(map(is_closed, idle)), seconds=35)
        assert not is_closed(stream)
