"""Many connections to one port on loopback, which are idle or slow.

It runs as a process, so that it has its own limit on open files. It ends with its standard input, or after a minute.
"""

import resource
import select
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

MOST = 12_000

_FILES = MOST + 100
_SOURCE = "127.0.0.2"  # To the server, another network than the players'.
_MAX_SECONDS = 60


def lacking() -> str | None:
    if sys.platform != "linux":
        return f"it needs the address {_SOURCE}, as on Linux"
    return f"`ulimit -Hn` is below {_FILES}" if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < _FILES else None


@contextmanager
def crowd(port: int, count: int, opening: str = "", drip: str = "") -> Iterator[None]:
    """Each connection sends `opening`, and then `drip` once a second. None ever reads."""
    arguments = [sys.executable, "-I", __file__, str(port), str(count), opening, drip]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        if not process.stdout.readline():
            raise RuntimeError("The crowd could not open its connections.")
        yield


def _hold(port: int, count: int, opening: bytes, drip: bytes) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (_FILES, _FILES))
    unsent = {}
    for number in range(count):
        unsent[_connect(port)] = opening
        if number % 100 == 0:
            time.sleep(0.01)  # Lets the server accept them, instead of the kernel dropping them from a full backlog.
    print("open", flush=True)
    for _ in range(_MAX_SECONDS):
        for connection in unsent if opening else ():
            with suppress(OSError):  # It is not accepted yet, or the server has closed it.
                connection.send(unsent[connection])
                unsent[connection] = drip
        if select.select([sys.stdin], [], [], 1)[0]:
            return


def _connect(port: int) -> socket.socket:
    connection = socket.socket()
    connection.setblocking(False)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)  # So that a short response fills it.
    connection.setsockopt(socket.IPPROTO_IP, 24, 1)  # IP_BIND_ADDRESS_NO_PORT, or several crowds use up the ports.
    connection.bind((_SOURCE, 0))
    connection.connect_ex(("127.0.0.1", port))
    return connection


if __name__ == "__main__":
    _hold(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3].encode(), sys.argv[4].encode())
