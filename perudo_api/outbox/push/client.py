"""What a server answered.

MERGED: One POST to addresses that are already chosen, within one deadline and a bounded number of bytes.
"""

import io
import socket
import ssl
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import Any

from perudo_api.outbox.push.target import Address, Target

MAX_RETRY_AFTER = 3600.0

MAX_BODY = 16 * 1024
MAX_RESPONSE = 64 * 1024


@dataclass(frozen=True)
class Reply:
    status: int
    retry_after: float | None
    body: bytes = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def read_retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date, up to `MAX_RETRY_AFTER`."""
    header = header.strip()
    if header.isdecimal():
        return min(float(header), MAX_RETRY_AFTER)
    try:
        moment = parsedate_to_datetime(header)
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0.0), MAX_RETRY_AFTER)


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        """The seconds that remain. Raises TimeoutError when none do."""
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        return seconds


class _Line(io.RawIOBase):
    """Stands in for http.client's socket, whose own timeout would start afresh with every byte that arrives."""

    def __init__(self, sock: socket.socket, deadline: Deadline) -> None:
        self._sock = sock
        self._deadline = deadline
        self._received = 0

    def sendall(self, data: bytes) -> None:
        unsent = memoryview(data)
        while unsent:
            self._sock.settimeout(self._deadline.left())
            unsent = unsent[self._sock.send(unsent) :]

    def makefile(self, mode: str) -> io.BufferedReader:
        # http.client closes its socket before the body is read, so the file needs a life of its own.
        return io.BufferedReader(_Line(self._sock, self._deadline))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._received >= MAX_RESPONSE:
            raise HTTPException("The response is too long.")
        self._sock.settimeout(self._deadline.left())
        count = self._sock.recv_into(buffer, min(len(buffer), MAX_RESPONSE - self._received))
        self._received += count
        return count


@cache
def system_tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def post(
    target: Target,
    addresses: Sequence[Address],
    headers: Mapping[str, str],
    body: bytes,
    *,
    deadline: Deadline,
    tls: ssl.SSLContext | None,
) -> Reply:
    """Raises OSError or HTTPException. No name is looked up, no proxy is used and no redirect is followed."""
    with _connect(addresses, target.port, deadline) as sock:
        if target.scheme == "http":
            return _exchange(_Line(sock, deadline), target, headers, body)
        sock.settimeout(deadline.left())
        with (tls or system_tls()).wrap_socket(sock, server_hostname=target.host) as secured:
            return _exchange(_Line(secured, deadline), target, headers, body)


def _connect(addresses: Sequence[Address], port: int, deadline: Deadline) -> socket.socket:
    *others, last = addresses
    for address in others:
        # A silent address must leave time for the next.
        with suppress(OSError):
            return _dial(address, port, deadline.left() / 2)
    return _dial(last, port, deadline.left())


def _dial(address: Address, port: int, timeout: float) -> socket.socket:
    sock = socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6)
    try:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(timeout)
        sock.connect((str(address), port))
    except BaseException:
        sock.close()
        raise
    return sock


def _exchange(line: _Line, target: Target, headers: Mapping[str, str], body: bytes) -> Reply:
    connection = HTTPConnection(target.host, target.port)
    connection.auto_open = False
    connection.sock = line
    common = {"Host": target.authority, "User-Agent": "perudo-server", "Connection": "close"}
    connection.request("POST", target.path, body, {**common, **headers})
    with closing(connection.getresponse()) as response:
        content = b""
        # The status is the verdict: a body that breaks off must not make a delivered message go out again.
        with suppress(OSError, HTTPException, ValueError):
            content = response.read(MAX_BODY)[:MAX_BODY]
        return Reply(response.status, read_retry_after(response.getheader("Retry-After", "")), content)
