"""The TCP connections that this process has accepted. granian has no API for them, so they are found by descriptor."""

import os
import resource
import socket
import struct
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

Peer = tuple[str, int]

MAX_CONNECTIONS = 32_000  # In one web process.
_OTHER_FILES = 256  # Reserved for database connections, static files and logs.
_DESCRIPTORS = Path("/proc/self/fd")
_LAST_DATA_SENT = struct.Struct("44xI")  # tcpi_last_data_sent in Linux's struct tcp_info, in milliseconds.


class Connection(NamedTuple):
    quiet_seconds: float  # Since we last sent data, or else since it was opened. What the peer sends does not reset it.
    descriptor: int
    peer: Peer


def max_connections() -> int:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    return min(MAX_CONNECTIONS, max(hard - _OTHER_FILES, hard // 2))


def open_files() -> int:
    return _DESCRIPTORS.stat().st_size or len(_descriptors())  # The size is 0 before Linux 6.2.


def _descriptors() -> list[str]:
    return os.listdir(_DESCRIPTORS)  # noqa: PTH208 (a Path for each would take several times as long)


class AcceptedSockets:
    def __init__(self) -> None:
        self.ports: set[int] = set()
        self._peers: dict[int, Peer] = {}

    def all_except(self, skipped: Container[Peer]) -> Iterator[Connection]:
        """Peers are remembered from the last call, so that skipping an open stream takes no system call."""
        known, self._peers = self._peers, {}
        for descriptor in map(int, _descriptors()):
            if (peer := known.get(descriptor)) and peer in skipped:
                self._peers[descriptor] = peer
            elif connection := self._inspect(descriptor):
                self._peers[descriptor] = connection.peer
                if connection.peer not in skipped:
                    yield connection

    def _inspect(self, descriptor: int) -> Connection | None:
        with suppress(OSError), _borrowed(descriptor) as found:  # It may be a file, or closed by now.
            address = found.getsockname()
            port = address[1] if isinstance(address, tuple) else None
            if port and found.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                self.ports.add(port)
            elif port in self.ports:
                return Connection(_quiet_seconds(found), descriptor, found.getpeername()[:2])
        return None


def shut_down(connection: Connection) -> None:
    """End the connection, unless it has had a response since it was inspected. granian then closes the descriptor."""
    # Check and shut down a duplicate, because granian can reuse the descriptor for another connection at any time.
    with suppress(OSError):
        descriptor = os.dup(connection.descriptor)
        try:
            with _borrowed(descriptor) as same:
                if same.getpeername()[:2] == connection.peer and _quiet_seconds(same) >= connection.quiet_seconds:
                    same.shutdown(socket.SHUT_RDWR)
        finally:
            os.close(descriptor)


@contextmanager
def _borrowed(descriptor: int) -> Iterator[socket.SocketType]:
    """The base class is much faster to create. The family only sizes addresses, and IPv6's are the larger."""
    borrowed = socket.SocketType(socket.AF_INET6, socket.SOCK_STREAM, 0, descriptor)
    try:
        yield borrowed
    finally:
        borrowed.detach()


def _quiet_seconds(connection: socket.SocketType) -> float:
    info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_SENT.size)
    return float(_LAST_DATA_SENT.unpack(info)[0] / 1000)
